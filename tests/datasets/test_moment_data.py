"""The marks and the augmentation that train a model to find events."""

import numpy as np
import pytest

from mmtennis import InputError
from mmtennis.datasets import (
    MoveNetDataset,
    OwnDataset,
    RandomBuild,
    RandomExtent,
    RandomMirror,
    RandomNonEvent,
    RandomPivot,
    RandomTracker,
    RandomView,
)
from mmtennis.datasets.base import Origin
from mmtennis.datasets.mixture import balance
from mmtennis.datasets.moments import MomentCutter
from mmtennis.io import save_motion
from mmtennis.motion.anatomy import segment_lengths
from mmtennis.simulation import simulate_rally
from mmtennis.skeletons import LAYOUTS

LABELS = ["forehand", "serve", "forehand", "backhand"]
RALLY, PEAKS = simulate_rally(LABELS)
CLIP = dict(layout="body14", follow=True, window=(1.6, 1.07))
CLASSES = ["forehand", "backhand", "backhand/slice", "serve", "no_stroke"]
BODY = LAYOUTS["body14"]


def table(folder, header="time", times=PEAKS, labels=LABELS):
    save_motion(RALLY, folder / "rally.npz")
    rows = [f"rally.npz,{label},ann,{time}" for label, time in zip(labels, times, strict=True)]
    (folder / "hits.csv").write_text("\n".join([f"file,label,player,{header}", *rows]))
    return folder / "hits.csv"


def dataset(root, **settings):
    return OwnDataset(root, **{"clip": CLIP, "classes": CLASSES, "every_class": False, **settings})


@pytest.fixture(scope="module")
def hits(tmp_path_factory):
    return dataset(table(tmp_path_factory.mktemp("hits")))


def cut(data, count=64, label="serve", **settings):
    sample = next(s for s in data.data_list if s["allowed"][0] == label)
    cutter = MomentCutter(data.spec, data.classes, "no_stroke", **settings)
    return cutter.cut([sample] * count, np.random.default_rng(0))


def test_a_table_of_hit_times_gives_its_strokes_and_the_pauses_between(hits):
    strokes = [s for s in hits.data_list if s["allowed"] != ("no_stroke",)]
    assert [s["origin"].time for s in strokes] == pytest.approx(PEAKS)
    assert strokes[3]["allowed"] == ("backhand", "backhand/slice")
    pauses = [s["origin"].time for s in hits.data_list if s["allowed"] == ("no_stroke",)]
    assert pauses and np.abs(np.subtract.outer(pauses, PEAKS)).min() > 0.8


@pytest.mark.parametrize(
    ("header", "times"),
    [("Contact (ms)", [1000 * t for t in PEAKS]), ("hit", [f"0:{t:06.3f}" for t in PEAKS])],
)
def test_hit_times_may_be_spelled_otherwise(tmp_path, header, times):
    data = dataset(table(tmp_path, header, times, [label.upper() for label in LABELS]))
    assert data.data_list[0]["marks"].events / 30 == pytest.approx(PEAKS, abs=1e-3)
    assert [labels[0] for labels in data.data_list[0]["marks"].labels] == LABELS


@pytest.mark.parametrize(
    ("header", "times", "message"),
    [
        ("time", [120, 450, 780, 1100], "so has no hit at 120. Give the times in seconds"),
        ("hit_frame", [120, 450, 780, 1100], "'hit_frame' looks like a time"),
        ("time", [1, 2, "", 4], "some rows have the time of a hit"),
    ],
)
def test_unclear_hit_times_are_refused(tmp_path, header, times, message):
    with pytest.raises(InputError, match=message):
        dataset(table(tmp_path, header, times))


def test_the_anchor_follows_the_stroke_through_any_shift_and_pace(hits):
    still = cut(hits, 1)["keypoint"][0, 48]
    batch = cut(hits, shift=1.2, speed=0.45, slow_motion=0.2)
    anchors = batch["marks"]["anchor"]
    assert anchors.min() < 25 and anchors.max() > 60
    at_anchor = batch["keypoint"][np.arange(64), np.rint(anchors).astype(int)]
    assert np.abs(at_anchor - still).max() < 0.15


def test_a_spliced_stroke_is_close_by_and_does_not_count_as_a_pause(hits):
    assert cut(hits)["marks"]["counted"].all()
    counted = cut(hits, splice=1)["marks"]["counted"]
    nearest = np.where(counted, 99, np.abs(np.arange(80) - 48)).min(1)
    assert (nearest > 2).all() and (nearest < 30).all()


def test_mirroring_turns_the_side_that_is_taught(hits):
    batch = cut(hits)
    wrist, usual = batch["keypoint"][:, 48, BODY.joints.index("right_wrist"), 1].copy(), 0.99
    batch = RandomMirror()(batch)
    same = batch["keypoint"][:, 48, BODY.joints.index("right_wrist"), 1] == wrist
    assert 0 < same.sum() < 64
    assert batch["marks"]["usual"] == pytest.approx(np.where(same, usual, 1 - usual), abs=1e-6)


def test_another_build_scales_a_limb_and_its_twin_alike_in_every_frame(hits):
    before = segment_lengths(cut(hits)["keypoint"][0, :, :, :3], BODY)[:, 1:]
    clips = RandomBuild(hips=0, shoulders=0)(cut(hits))["keypoint"]
    scales = np.array([segment_lengths(clip[..., :3], BODY)[:, 1:] / before for clip in clips])
    assert np.ptp(scales, axis=(1, 3)).max() < 1e-3
    assert 0.83 <= scales.min() < 0.9 and 1.1 < scales.max() <= 1.17


def test_a_whirl_is_no_stroke_and_a_flail_keeps_its_limbs(hits):
    batch = RandomNonEvent(whirl=1)(cut(hits, label="forehand"))
    left, right = np.moveaxis(batch["keypoint"][:, :, BODY.pair("hip")], 2, 0)
    heading = np.unwrap(np.arctan2((right - left)[..., 2], (right - left)[..., 0]))
    assert not batch["marks"]["is_event"].any() and np.median(np.ptp(heading, axis=1)) > 2 * np.pi

    plain = cut(hits, label="no_stroke")["keypoint"][..., :3].reshape(-1, 14, 3)
    flailed = RandomNonEvent(flail=1)(cut(hits, label="no_stroke"))["keypoint"][..., :3]
    flailed = flailed.reshape(-1, 14, 3)
    np.testing.assert_allclose(*(segment_lengths(p, BODY) for p in (plain, flailed)), atol=1e-4)
    assert np.abs(plain - flailed)[:, BODY.pair("wrist")].mean() > 0.1


@pytest.mark.parametrize("moving", [0, 1])
def test_a_pivot_turns_keeps_its_limbs_and_is_no_stroke(hits, moving):
    plain, batch = cut(hits), cut(hits)
    batch["flat"][:8] = True
    batch = RandomPivot(prob=1, moving=moving)(batch)
    np.testing.assert_array_equal(batch["keypoint"][:8], plain["keypoint"][:8])
    assert batch["marks"]["is_event"].tolist() == [1] * 8 + [0] * 56

    points = batch["keypoint"][8:, ..., :3]
    left, right = np.moveaxis(points[:, :, BODY.pair("hip")], 2, 0)
    heading = np.unwrap(np.arctan2((right - left)[..., 2], (right - left)[..., 0]))
    assert np.pi / 2 < np.median(np.ptp(heading, axis=1)) < 2 * np.pi
    for part in ("elbow", "wrist", "knee", "ankle"):
        joints = BODY.pair(part)
        parents = [BODY.parents[joint] for joint in joints]
        before, after = (
            np.linalg.norm(p[:, :, joints] - p[:, :, parents], axis=3)
            for p in (plain["keypoint"][..., :3], points)
        )
        assert before.min() - 1e-3 < after.min() and after.max() < before.max() + 1e-3


def test_what_is_filmed_has_no_depth_and_what_is_hidden_is_zero_and_uncounted(hits):
    cutter, batch = MomentCutter(hits.spec, hits.classes, "no_stroke"), cut(hits)
    for transform in (RandomExtent(prob=1), RandomView(filmed=0.5), RandomTracker(cropped=1)):
        batch = transform(batch)
    clips, marks = cutter.finish(batch)
    assert 0 < batch["flat"].sum() < 64
    assert (clips[..., 2].any((1, 2)) != batch["flat"]).all()
    assert not clips[:, :, BODY.pair("ankle")].any() and not clips[:, 0].any()
    assert all(row["counted"][48] and not row["counted"][0] for row in marks)


def test_the_mixture_gives_a_dataset_its_share_and_a_scene_the_root_of_its_size():
    def samples(count, part, share, player):
        return [dict(part=part, share=share, label=0, origin=Origin("", player))] * count

    chances = balance(samples(9, 0, 3, "a") + samples(1, 0, 3, "b") + samples(500, 1, 1, "c"))
    assert np.add.reduceat(chances, [0, 9, 10]) == pytest.approx([0.5625, 0.1875, 0.25])


def test_the_real_movenet_clips_have_their_labels_and_hands(real):
    data = MoveNetDataset(root=real("movenet"), clip=CLIP, exclude=["[df]*", "nadal/*_*[1-9].csv"])
    assert data.classes == ("backhand", "forehand", "no_stroke", "serve")
    hands = {s["origin"].player: s["marks"].usual for s in data.data_list}
    assert hands == pytest.approx({"movenet/nadal": 0.01, "movenet/roland": 0.99})


def test_a_missing_set_says_where_to_get_it(tmp_path):
    with pytest.raises(InputError, match=r"Get movenet from https://github.com/antoinekeller"):
        MoveNetDataset(root=tmp_path)
