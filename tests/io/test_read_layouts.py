import json

import numpy as np
import pytest
from layouts import (
    BODY,
    COCO,
    EXAMPLES,
    H36M,
    Example,
    metres,
    millimetres,
    pixels,
    scored,
    shares,
    summary,
    table,
)
from test_read_c3d import write as write_c3d

from mmtennis import InputError, load_motion
from mmtennis.io import find_recordings
from mmtennis.motion.retarget import retarget


def limbs(motion):
    body = retarget(motion, "body14")
    return body.keypoints[:, [body.joint_names.index(joint) for joint in BODY]]


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_layout_gives_the_joints_that_went_in(tmp_path, name):
    example = EXAMPLES[name]
    path = example.write(tmp_path)
    assert find_recordings(tmp_path) == [path]
    motion = load_motion(path, default_fps=50)
    np.testing.assert_allclose(limbs(motion), example.positions(BODY), atol=2e-3)
    assert motion.fps == (30 if example.stores_rate else 50)
    assert (motion.units, set(motion.inferred)) == (example.units, set(example.inferred))


def test_theia_keeps_its_joints_in_the_poses_of_segments(tmp_path):
    import ezc3d

    names = [
        f"{s}_{part}_4X4"
        for part in ("uarm", "larm", "hand", "thigh", "shank", "foot")
        for s in "lr"
    ]
    points = millimetres(BODY)
    poses = np.tile(np.eye(4)[..., None, None], (1, 1, 12, len(points)))
    poses[:3, 3] = points.T
    file = ezc3d.c3d()
    file["parameters"]["POINT"]["RATE"]["value"] = [30]
    file["data"]["points"] = np.zeros((4, 0, len(points)))
    file.add_parameter("ROTATION", "RATE", [30.0])
    file.add_parameter("ROTATION", "LABELS", names)
    file["data"]["rotations"] = poses
    file.write(str(tmp_path / "a.c3d"))
    motion = load_motion(tmp_path / "a.c3d")
    np.testing.assert_allclose(limbs(motion), points, atol=1e-3)
    assert (motion.fps, motion.units) == (30, "mm")


def test_dims_2_drops_the_depth_of_any_file(tmp_path):
    path = write_c3d(tmp_path / "a.c3d", millimetres(BODY), BODY)
    np.testing.assert_allclose(load_motion(path, dims=2).keypoints, millimetres(BODY)[..., :2])


def test_a_stated_order_is_not_second_guessed(tmp_path):
    path = Example("a.npy", metres(H36M), None).write(tmp_path)
    motion = load_motion(path, fps=30, dims=3, layout="coco17")
    assert (list(motion.joint_names), motion.inferred) == (COCO, ())
    assert load_motion(path, fps=30, dims=3, layout="h36m17").joint_names[16] == "right_wrist"


@pytest.mark.parametrize("lost", [0, -1])
def test_a_trackers_mark_for_a_lost_point_is_missing_whatever_its_score(tmp_path, lost):
    poses = scored(pixels(COCO), 0.45)
    poses[5:9, 10, :2] = poses[:, 3, :2] = lost
    path = Example("a.json", [[summary(pose)] for pose in poses], None).write(tmp_path)
    np.testing.assert_array_equal(
        np.isnan(load_motion(path, fps=30).keypoints), poses[..., :2] == lost
    )


def test_feet_out_of_frame_are_no_error_but_hips_are_needed(tmp_path):
    poses = scored(pixels(COCO))
    poses[:, 13:, 2] = 0.05
    path = Example("a.npy", poses, None).write(tmp_path)
    found = limbs(load_motion(path, fps=30))
    assert np.isnan(found[:, 8:]).all() and not np.isnan(found[:, :8]).any()
    path = write_c3d(tmp_path / "a.c3d", millimetres(BODY[:6]), BODY[:6])
    with pytest.raises(InputError, match=r"no marker for left_hip, right_hip .*hips are needed"):
        limbs(load_motion(path))


def test_a_second_run_of_save_txt_replaces_the_first(tmp_path):
    def label(pose):
        return [0, 0.5, 0.5, 0.1, 0.4, *pose.ravel(), 7]

    poses = scored(shares(COCO))
    files = {f"a_{n + 31}.txt": table([label(p / 2)], [label(p)], " ") for n, p in enumerate(poses)}
    motion = load_motion(Example("labels", None, None, folder=files).write(tmp_path), fps=30)
    assert (
        motion.person == "7" and np.isnan(motion.keypoints[:30]).all()
    )  # nobody in the first second
    np.testing.assert_allclose(motion.keypoints[30:], poses[..., :2], rtol=1e-6)
    with pytest.raises(InputError, match="single frame"):
        load_motion(tmp_path / "labels/a_31.txt", fps=30)


def test_json_is_read_across_its_chunks_and_with_nan(tmp_path, monkeypatch):
    monkeypatch.setattr("mmtennis.io.documents._CHUNK", 7)
    poses = scored(pixels(COCO))[:4]
    poses[1, 2] = np.nan
    text = json.dumps(dict(fps=29.97002997, frames=poses.tolist(), more=[1, {}]), indent=1)
    (tmp_path / "a.json").write_text(text, encoding="utf-16")
    motion = load_motion(tmp_path / "a.json")
    np.testing.assert_allclose(motion.keypoints, poses[..., :2], rtol=1e-6)
    assert motion.fps == 29.97002997


def test_a_damaged_first_row_is_not_taken_for_the_header(tmp_path):
    lines = EXAMPLES["qualisys.tsv"].content.splitlines(keepends=True)
    (tmp_path / "a.tsv").write_text("".join([*lines[:6], "about ", *lines[6:]]))
    with pytest.raises(InputError, match="line 7: 'about"):
        load_motion(tmp_path / "a.tsv")


def test_motive_in_local_coordinates_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text(EXAMPLES["motive.csv"].content.replace("Global", "Local"))
    with pytest.raises(InputError, match="global coordinates"):
        load_motion(tmp_path / "a.csv")
