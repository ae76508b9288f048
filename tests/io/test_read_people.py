import json
import tracemalloc

import numpy as np
import pytest
from layouts import COCO, Example, pixels, scored, summary, table

from mmtennis import InputError, load_motion, load_people
from mmtennis.io import save_motion


def player(shift=0, scale=1):
    """Ten seconds of one player, who is about 400 pixels tall."""
    poses = scored(pixels(COCO, shift, scale))
    return np.resize(np.concatenate([poses, poses[::-1]]), (300, 17, 3))


NEAR, BESIDE, FAR = player(), player(shift=550), player(shift=-100, scale=0.4)


def as_json(seen, frames):
    listed = [[] for _ in range(frames)]
    for frame, id_, pose in seen:
        listed[frame].append(summary(pose) if id_ is None else summary(pose, track_id=id_))
    return Example("a.json", listed, None)


def as_table(seen, frames):
    header = ["frame", "track_id", *(f"{j}_{axis}" for j in COCO for axis in ("x", "y", "conf"))]
    rows = ([frame, "" if id_ is None else id_, *pose.ravel()] for frame, id_, pose in seen)
    return Example("a.csv", table([header], rows), None)


@pytest.fixture(params=[as_json, as_table])
def scene(request, tmp_path):
    """Writes stretches of (id, poses, first frame, end), in an order that changes each frame."""

    def write(*stretches):
        seen = [(n, id_, poses[n]) for id_, poses, *span in stretches for n in range(*span)]
        shuffled = [seen[i] for i in np.random.default_rng(0).permutation(len(seen))]
        return request.param(sorted(shuffled, key=lambda item: item[0]), 300).write(tmp_path)

    return write


def holds(motion, poses, *spans):
    expected = np.full((300, 17, 2), np.nan)
    for span in spans:
        expected[slice(*span)] = poses[slice(*span), :, :2]
    np.testing.assert_allclose(motion.keypoints, expected, rtol=1e-6)


@pytest.mark.parametrize("ids", [(None, None, None), (1, 1, 1), (1, 2, 5), (4, None, 4)])
def test_one_player_who_leaves_and_returns_is_one(scene, ids):
    spans = [(0, 60), (60, 100), (200, 300)]
    [motion] = load_people(
        scene(*((id_, NEAR, *span) for id_, span in zip(ids, spans, strict=True))), fps=30
    )
    holds(motion, NEAR, *spans)


@pytest.mark.parametrize("other", [BESIDE, FAR])
def test_another_id_in_another_place_is_another_person(scene, other):
    first, second = load_people(scene((1, NEAR, 0, 150), (2, other, 180, 300)), fps=30)
    assert (first.person, second.person) == ("1", "2")
    holds(first, NEAR, (0, 150))
    holds(second, other, (180, 300))


def test_ids_at_the_same_time_are_two_people_even_in_one_place(scene):
    path = scene((1, NEAR, 0, 100), (2, player(shift=30), 100, 300), (1, NEAR, 200, 300))
    assert sorted(motion.person for motion in load_people(path, fps=30)) == ["1", "2"]


@pytest.mark.parametrize("ids", [(7, 3, 8, 9), (None,) * 4])
def test_two_who_leave_together_return_as_themselves(scene, ids):
    stretches = [(NEAR, 0, 100), (FAR, 0, 100), (FAR, 200, 300), (NEAR, 200, 300)]
    path = scene(*((id_, *stretch) for id_, stretch in zip(ids, stretches, strict=True)))
    near, far = load_people(path, fps=30)
    holds(near, NEAR, (0, 100), (200, 300))
    holds(far, FAR, (0, 100), (200, 300))


def test_people_are_listed_and_picked_by_their_ids(scene):
    path = scene((2, NEAR, 0, 300), (1, FAR, 30, 100), (5, FAR, 100, 300))
    with pytest.raises(InputError, match=r"holds 2 people.*--person: 2 \(0.0-10.0 s.*; 1 \(1.0-"):
        load_motion(path, fps=30)
    picked = [load_motion(path, fps=30, person=wanted).person for wanted in (0, 1, "2", 5)]
    assert picked == ["2", "1", "2", "1"]
    assert [motion.person for motion in load_people(path, fps=30, person=1)] == ["1"]


def test_ids_that_only_count_the_detections_are_not_believed(scene):
    turns = [(n, n + 30) for n in range(0, 300, 30)]
    stretches = [
        ((k + i) % 2, p, *span) for k, span in enumerate(turns) for i, p in enumerate([NEAR, FAR])
    ]
    near, far = load_people(scene(*stretches), fps=30)
    holds(near, NEAR, (0, 300))
    holds(far, FAR, (0, 300))


def test_the_cheapest_pair_is_not_taken_at_the_others_expense(tmp_path):
    """Two run side by side, and each step takes one nearer to where the other was."""
    run = np.arange(30)[:, None, None] * [100, 0, 0]
    poses = np.stack([NEAR[0] + run, NEAR[0] + run + [160, 0, 0]], axis=1)
    poses[1::2] = poses[1::2, ::-1]
    people = load_people(Example("a.npy", poses, None).write(tmp_path), fps=30)
    assert len(people) == 2
    for motion in people:
        np.testing.assert_allclose(np.diff(motion.keypoints[:, 0, 0]), 100, atol=0.01)


def test_people_are_saved_and_read_again_with_their_ids(tmp_path):
    seen = [(n, id_, poses[n]) for n in range(300) for id_, poses in ((9, NEAR), (4, FAR))]
    people = load_people(as_json(seen[:-99], 300).write(tmp_path), fps=25)
    save_motion(people, tmp_path / "a.npz")
    for saved, read in zip(people, load_people(tmp_path / "a.npz"), strict=True):
        np.testing.assert_array_equal(read.keypoints, saved.keypoints)
        assert (read.person, read.fps) == (saved.person, 25)


def test_json_takes_less_memory_than_its_size(tmp_path, monkeypatch):
    monkeypatch.setattr("mmtennis.io.documents._CHUNK", 1 << 16)
    frame = json.dumps(
        [summary(NEAR[0] / 3 + [400 * n, 0, 0], track_id=n) for n in range(6)], indent=1
    )
    (path := tmp_path / "a.json").write_text(f"[{','.join([frame] * 600)}]")
    tracemalloc.start()
    people = load_people(path, fps=30)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(people) == 6 and peak < path.stat().st_size
