"""The geometry of each augmentation, of the streams, and of several test windows."""

import numpy as np
import pytest
import torch
from scipy.spatial.transform import Rotation
from support import runner

from mmtennis import InputError
from mmtennis.datasets import (
    OwnDataset,
    RandomCamera,
    RandomMirror,
    RandomNoise,
    RandomPose,
    Tennis3DDataset,
)
from mmtennis.evaluation import Predictions
from mmtennis.motion.clips import ClipSpec, normalise_image
from mmtennis.motion.streams import to_stream
from mmtennis.motion.take import RATE
from mmtennis.skeletons import LAYOUTS
from mmtennis.sports.tennis.labels import PAPER_STROKES

BODY = LAYOUTS["body15"]
CLEAN = dict(jitter=0, hidden=0, swap=0, stray=0)


def apply(transform, dims=3, count=200):
    """Copies of a random clip before and after ``transform``, which must keep their confidence."""
    clip = np.random.default_rng(1).normal(0, 0.3, (6, 15, dims + 1)).astype("f4")
    clip[:, 1, :dims] = clip[:, BODY.pair("shoulder"), :dims].mean(1)
    clip[:, 2, :dims] = clip[:, BODY.pair("shoulder") + BODY.pair("hip"), :dims].mean(1)
    clip[..., :dims] -= clip[:, 2:3, :dims].copy()
    clip[..., dims] = 0.5
    before, spec = np.stack([clip] * count), ClipSpec(BODY, dims, 6, confidence=True)
    after = transform(dict(keypoint=before.copy(), spec=spec, rng=np.random.default_rng(0)))
    assert (after["keypoint"][..., -1] == 0.5).all()
    return before[..., :-1], after["keypoint"][..., :-1]


def linear_maps(before, after):
    """The matrix that takes each clip's points, as rows, to the new ones. It must be exact."""
    a, b = (x.reshape(len(x), -1, x.shape[-1]) for x in (before, after))
    maps = np.linalg.pinv(a) @ b
    np.testing.assert_allclose(a @ maps, b, atol=1e-5)
    return maps


def assert_fills(values, limit):
    assert -limit - 1e-3 <= values.min() < -0.9 * limit < 0.9 * limit < values.max() <= limit + 1e-3


def test_a_mirror_swaps_the_sides_and_x_of_its_share_of_the_clips():
    before, after = apply(RandomMirror(prob=0.25))
    changed = (before != after).any((1, 2, 3))
    assert changed.mean() == pytest.approx(0.25, abs=0.07)
    for ours, theirs in (
        ("left_wrist", "right_wrist"),
        ("right_hip", "left_hip"),
        ("head", "head"),
    ):
        expected = before[changed][:, :, BODY.joints.index(theirs)] * [-1, 1, 1]
        np.testing.assert_array_equal(after[changed][:, :, BODY.joints.index(ours)], expected)


@pytest.mark.parametrize(("turn", "tilt"), [(30, 0), (0, 10)])
def test_a_turn_is_about_the_vertical_and_a_tilt_about_the_other_axes(turn, tilt):
    maps = linear_maps(*apply(RandomPose(turn, tilt, stretch=0)))
    np.testing.assert_allclose(maps @ maps.mT, np.broadcast_to(np.eye(3), maps.shape), atol=1e-4)
    degrees = Rotation.from_matrix(maps).as_rotvec(degrees=True)
    for angles, limit in zip(degrees.T, (tilt, turn, tilt), strict=True):
        assert_fills(angles, limit) if limit else np.testing.assert_allclose(angles, 0, atol=1e-3)


def test_in_2d_a_pose_only_tilts_and_stretches_each_axis_alone():
    maps = linear_maps(*apply(RandomPose(turn=90, tilt=10, stretch=0), dims=2))
    assert_fills(np.degrees(np.arcsin(maps[:, 1, 0])), 10)
    maps = linear_maps(*apply(RandomPose(0, 0, stretch=0.2), dims=2))
    np.testing.assert_allclose(maps[:, [0, 1], [1, 0]], 0, atol=1e-5)
    assert_fills(maps[:, 0, 0] - 1, 0.2)
    assert abs(np.corrcoef(maps[:, 0, 0], maps[:, 1, 1])[0, 1]) < 0.25


def test_an_offset_lasts_a_clip_and_jitter_a_frame():
    offsets = np.subtract(*apply(RandomNoise(offset=0.02, jitter=0)))
    assert np.ptp(offsets, axis=1).max() < 1e-6
    assert offsets.std(2).mean() == pytest.approx(0.02, rel=0.1)
    jitter = np.subtract(*apply(RandomNoise(offset=0, jitter=0.03)))
    assert_fills(jitter, 0.03)
    assert np.ptp(jitter, axis=1).min() > 0


def test_a_far_level_camera_sees_up_as_minus_y_from_all_round():
    camera = RandomCamera(behind=0, elevation=(0, 0), distance=(1e7, 1e7), **CLEAN)
    x, y = linear_maps(*apply(camera)).transpose(2, 0, 1)
    np.testing.assert_allclose(np.c_[x[:, 1], y[:, [0, 2]]], 0, atol=1e-4)
    assert (y[:, 1] < 0).all()
    assert_fills(np.degrees(np.arctan2(x[:, 2], x[:, 0])), 180)
    camera.behind = 1  # from behind, the player's right is the picture's right
    x, _ = linear_maps(*apply(camera)).transpose(2, 0, 1)
    assert_fills(np.degrees(np.arctan2(x[:, 2], x[:, 0])), 75)


def test_a_camera_above_and_behind_sees_what_is_near_it_larger_and_lower():
    class Behind:
        """Draws the middle of every range."""

        def uniform(self, low, high, size):
            return np.full(size, (low + high) / 2)

        def __getattr__(self, name):
            return getattr(np.random.default_rng(0), name)

    camera = RandomCamera(elevation=(30, 30), distance=(4, 4), **CLEAN)
    points = apply(RandomMirror(0), count=1)[0]
    batch = dict(keypoint=points.copy(), spec=ClipSpec(BODY, 2, 6), rng=Behind())
    x, y, z = np.moveaxis(points, 3, 0)  # z points backwards, to the camera
    up, near = y * np.cos(np.pi / 6) - z / 2, y / 2 + z * np.cos(np.pi / 6)
    image = np.stack([x, -up], axis=3) / (4 - near[..., None])
    image[:, :, 1] = image[:, :, BODY.pair("shoulder")].mean(2)
    image[:, :, 2] = image[:, :, BODY.pair("shoulder") + BODY.pair("hip")].mean(2)
    np.testing.assert_allclose(camera(batch)["keypoint"], normalise_image(image, BODY), atol=1e-4)


def test_the_streams_are_differences_over_the_skeleton_and_over_time():
    clips = np.random.default_rng(0).normal(size=(1, 4, 15, 3))
    wrist, elbow = (BODY.joints.index(f"left_{part}") for part in ("wrist", "elbow"))
    bone, motion, both = (to_stream(clips, s, BODY, 2) for s in ("bone", "motion", "bone_motion"))
    forearm = clips[0, :, wrist, :2] - clips[0, :, elbow, :2]
    np.testing.assert_array_equal(bone[0, :, wrist, :2], forearm)
    np.testing.assert_array_equal(motion[0, 1, :, :2], (clips[0, 2] - clips[0, 1])[:, :2])
    np.testing.assert_array_equal(both[0, :3, wrist, :2], np.diff(forearm, axis=0))
    assert not bone[:, :, BODY.root, :2].any() and not motion[:, -1, :, :2].any()
    np.testing.assert_array_equal(both[..., 2], clips[..., 2])  # the confidence


def test_training_moves_and_stretches_a_window_within_its_limits(simulated):
    class Clock(Tennis3DDataset):
        def source(self, sample):  # the confidence channel holds the frame's number
            frames = np.arange(301, dtype="f4")[:, None, None]
            return np.broadcast_to(frames, (301, 15, 4)), 150.0, False

    settings = dict(classes=PAPER_STROKES, clip=dict(confidence=True, window=(1, 1), frames=3))
    seen = Clock(shift=0.3, speed=0.2, **settings).clips([0] * 200, np.random.default_rng(0))
    first, middle, last = (seen[:, :, 0, 3].T - 150) / RATE
    assert_fills(middle, 0.3)
    assert_fills((last - first) / 2 - 1, 0.2)
    windows = Clock(shift=0.2, windows=3, test_mode=True, **settings)[0]["inputs"]
    assert ((windows[:, 0, 1, 0, 3] - 150) / RATE).tolist() == pytest.approx([-0.2, 0, 0.2])
    assert Clock(windows=3, **settings)[0]["inputs"].shape[0] == 1
    with pytest.raises(InputError, match="windows must be"):
        Clock(windows=0, **settings)


def test_several_test_windows_average_their_probabilities(trained, tmp_path):
    run = runner(tmp_path, "dataset.windows=3", load_from=str(trained / "best.pth"))
    run.test()
    windows = run.test_dataloader.dataset[0]["inputs"]
    with torch.no_grad():
        each = run.model.eval()(windows[:, None], stage="head").softmax(1).numpy()
    three, one = (Predictions.load(f / "test_predictions.npz") for f in (tmp_path, trained))
    np.testing.assert_allclose([three.scores[0], one.scores[0]], [each.mean(0), each[1]], atol=1e-5)
    assert not np.allclose(each[0], each[1], atol=1e-5)


def test_a_users_whole_recordings_belong_to_no_sport():
    whole, windows = (ClipSpec.from_dict(dict(window=window)) for window in (None, (1, 1)))
    assert OwnDataset.task_from(None, whole).to_dict() == dict(sport="none", finder=None)
    assert OwnDataset.task_from(None, windows).sport.name == "tennis"
    assert Tennis3DDataset.task_from(None, whole).sport.name == "tennis"
