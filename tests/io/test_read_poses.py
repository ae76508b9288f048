import json

import numpy as np
import pytest

from mmtennis import InputError, load_motion
from mmtennis.io import find_recordings
from mmtennis.skeletons import LAYOUTS

BODY = np.random.default_rng(0).uniform(0, 1, (17, 2)) * [0.4, 1]


def pose(x, size=200):
    return np.column_stack([BODY * size + [x, 50], np.full(17, 0.9)])


def openpose(people):
    return {"people": [{"pose_keypoints_2d": p.ravel().tolist()} for p in people]}


def mmpose(people):
    return [{"keypoints": p[:, :2].tolist(), "keypoint_scores": p[:, 2].tolist()} for p in people]


def ultralytics(people):
    return [
        {"keypoints": dict(zip(("x", "y", "visible"), p.T.tolist(), strict=True))} for p in people
    ]


def instances(frames):
    return [{"frame_id": n, "instances": mmpose(people)} for n, people in enumerate(frames)]


def write_folder(folder, frames, style=openpose):
    folder.mkdir(parents=True)
    for number, people in enumerate(frames):
        (folder / f"clip2_{number}_keypoints.json").write_text(json.dumps(style(people)))
    return folder


def write(folder, data):
    (folder / "a.json").write_text(json.dumps(data))
    return folder / "a.json"


WRITERS = {
    "openpose": lambda to, frames: write_folder(to / "a", frames),
    "ultralytics folder": lambda to, frames: write_folder(to / "a", frames, ultralytics),
    "ultralytics": lambda to, frames: write(to, list(map(ultralytics, frames))),
    "mmpose": lambda to, frames: write(to, instances(frames)),
    "mmpose demo": lambda to, frames: write(
        to, {"meta_info": {}, "instance_info": instances(frames)}
    ),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_follows_a_player_past_another_and_through_an_absence(tmp_path, writer):
    near = np.array([pose(10 * n) for n in range(60)])
    far = np.array([pose(600 - 10 * n, size=80) for n in range(60)])
    near[5, 3, 2] = 0.1
    frames = [[far[n]] if 25 <= n < 35 else [near[n], far[n]][:: (-1) ** n] for n in range(60)]
    frames[40].append(pose(2000))
    path = WRITERS[writer](tmp_path, frames)
    with pytest.raises(InputError, match=r"holds 2 people.*--person: 0 \(0.0-2.0 s"):
        load_motion(path, fps=30)
    near[5, 3] = near[25:35] = np.nan
    for person, expected in enumerate([near, far]):
        motion = load_motion(path, fps=30, person=person)
        np.testing.assert_allclose(motion.keypoints, expected[..., :2], rtol=1e-6)
    assert motion.joint_names == LAYOUTS["coco17"].joints


def test_a_false_detection_is_nobody_and_a_lost_file_is_a_gap(tmp_path):
    folder = write_folder(tmp_path / "a", [[pose(900, 400), pose(0)], []] + [[pose(0)]] * 10)
    (folder / "clip2_4_keypoints.json").unlink()
    motion = load_motion(folder, fps=30)
    assert np.flatnonzero(np.isnan(motion.keypoints[:, 0, 0])).tolist() == [1, 4]
    with pytest.raises(InputError, match="--fps"):
        load_motion(folder)
    with pytest.raises(InputError, match=r"single frame.*folder"):
        load_motion(folder / "clip2_0_keypoints.json", fps=30)
    (folder / "clip2_5_keypoints.json").write_text('{"people": [')
    with pytest.raises(InputError, match=r"clip2_5_keypoints.json: is cut off"):
        load_motion(folder, fps=30)


def test_someone_else_entering_is_another_person_unless_a_tracker_says_otherwise(tmp_path):
    frames = [ultralytics([pose(0 if n < 10 else 900)]) for n in range(20)]
    with pytest.raises(InputError, match="holds 2 people"):
        load_motion(write(tmp_path, frames), fps=30)
    for (person,) in frames:
        person["track_id"] = 4
    assert not np.isnan(load_motion(write(tmp_path, frames), fps=30).keypoints).any()


def test_3d_poses_that_are_no_body_need_names(tmp_path):
    frames = [[{"keypoints": [[1, 2, 3]] * 16 + [[4, 5, 6]], "keypoint_scores": [1] * 17}]] * 2
    with pytest.raises(InputError, match="does not name its 17 joints"):
        load_motion(write(tmp_path, frames), fps=30)
    meta = {"keypoint_id2name": {n: f"j{n}" for n in range(17)}}
    motion = load_motion(write(tmp_path, {"meta_info": meta, "instance_info": frames}), fps=30)
    assert (motion.dims, motion.joint_names[10]) == (3, "j10")


def test_find_recordings(tmp_path):
    frames = write_folder(tmp_path / "b" / "frames", [[pose(0)]] * 2)
    for name in ("z.BVH", "b/a.c3d", "b/._a.c3d", ".git/a.bvh", "__MACOSX/a.bvh", "a.pdf"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    video = write(tmp_path, instances([[pose(0)]] * 2)).rename(tmp_path / "take1.json")
    assert find_recordings(tmp_path) == [tmp_path / "b/a.c3d", frames, video, tmp_path / "z.BVH"]
    assert find_recordings(frames) == [frames]
