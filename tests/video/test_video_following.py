"""Finding and following real players, and keeping their poses."""

import shutil

import cv2
import numpy as np
import pytest
from filming import film, pictures

from mmtennis import InputError, load_motion, load_people
from mmtennis.video import cache
from mmtennis.video.blazepose import JOINTS, BlazePose
from mmtennis.video.follow import Follower

HIPS = [JOINTS.index("left_hip"), JOINTS.index("right_hip")]
BODY = slice(JOINTS.index("left_shoulder"), JOINTS.index("right_ankle") + 1)


def hips(motion):
    return motion.keypoints[:, HIPS].mean(axis=1)


def followed(motion):
    return np.isfinite(hips(motion)[:, 0])


def distance(one, other):
    """The usual distance between the same joints, in pixels."""
    return np.nanmedian(np.linalg.norm(one[:, BODY] - other[:, BODY], axis=-1))


@pytest.fixture(scope="module")
def forehand(videos):
    """The first 48 frames of a clip, and their poses."""
    path = videos / "court_clips/forehand/forehand16.mp4"
    return pictures(path)[:48], load_motion(path).keypoints[:48]


@pytest.mark.parametrize(
    ("clip", "x"),  # where the hitter is halfway through, as a share of the width (model-labelled)
    [
        ("f_volley/f_volley47", 0.42),  # slow motion, and someone walks by
        ("b_volley/b_volley24", 0.48),  # before a crowd
        ("b_volley/b_volley48", 0.54),  # a net before the legs, beside a coach
        ("b_slice/b_slice3", 0.83),  # from behind, without legs
        ("serve/serve36", 0.49),  # a pan, and a nearer bystander
    ],
)
def test_the_main_player_is_the_hitter_from_the_first_frame(clip, x, videos):
    motion = load_motion(videos / f"court_clips/{clip}.mp4")
    assert followed(motion)[:58].all()
    assert hips(motion)[30, 0] / motion.footage.width == pytest.approx(x, abs=0.06)


def test_singles_gives_both_players_or_says_that_one_is_too_small(videos):
    near, far = load_people(videos / "broadcast/rally2.mp4")
    assert followed(near).all() and followed(far).mean() > 0.9 and not near.footage.note
    assert hips(near)[:, 1].min() > 400 > np.nanmax(hips(far)[:, 1])
    (alone,) = load_people(videos / "broadcast/rally4.mp4")
    assert followed(alone).all() and "too small" in alone.footage.note


def shrunk(images, scale, size=(1280, 720), corner=(900, 150)):
    x, y = corner
    small = (cv2.resize(i, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) for i in images)
    move = np.float32([[1, 0, x], [0, 1, y]])
    return [cv2.warpAffine(image, move, size, borderValue=(90, 90, 90)) for image in small]


def test_a_player_a_tenth_of_the_picture_tall_is_followed(forehand, tmp_path):
    images, poses = forehand
    tall = np.median(np.nanmax(poses[..., 1], axis=1) - np.nanmin(poses[..., 1], axis=1)) * 1.08
    motion = load_motion(film(tmp_path / "a.mp4", shrunk(images, 72 / tall)))
    assert followed(motion).all()
    assert distance(motion.keypoints, poses * 72 / tall + (900, 150)) < 3
    with pytest.raises(InputError, match="too small"):
        load_motion(film(tmp_path / "b.mp4", shrunk(images, 50 / tall)))


def test_a_turned_ten_bit_video_at_an_uneven_rate_gives_the_same_poses(forehand, tmp_path):
    images, poses = forehand
    kept = [number for number in range(48) if number > 20 or number % 2 == 0]
    path = film(
        tmp_path / "phone.MOV",
        [np.rot90(images[number]) for number in kept],
        times=np.divide(kept, 30),
        codec="libx265",
        pixels="yuv420p10le",
        prepare=lambda stream: stream.set_display_rotation(-90),
    )
    motion = load_motion(path)
    assert (motion.fps, motion.footage.width, motion.footage.height) == (30, 852, 480)
    assert distance(motion.keypoints[kept], poses[kept]) < 6


def test_240_fps_keeps_its_rate_and_costs_no_more_than_60(forehand, tmp_path, monkeypatch):
    images, poses = forehand
    calls, estimate = [], BlazePose.estimate
    monkeypatch.setattr(BlazePose, "estimate", lambda *a: calls.append(1) or estimate(*a))
    small = [cv2.resize(image, (426, 240)) for image in images[:30]]
    motion = load_motion(film(tmp_path / "a.mp4", np.repeat(small, 8, axis=0), fps=240))
    assert motion.fps == 240 and followed(motion)[:236].all() and len(calls) < 100
    assert distance(motion.keypoints[4::8] * 2, poses[:30]) < 8


def test_a_player_is_found_again_after_cuts_and_after_leaving(practice_video, tmp_path):
    (motion,) = load_people(practice_video)
    assert followed(motion).mean() > 0.97
    images = pictures(practice_video)[:60]
    # The camera turns away and back.
    shifts = np.interp(range(100), [20, 35, 55, 70], [0, 700, 700, 0]).astype(int)
    away = [
        np.pad(images[abs(59 - n)], ((0, 0), (0, shift), (0, 0)), mode="edge")[:, shift:]
        for n, shift in enumerate(shifts)
    ]
    (motion,) = load_people(film(tmp_path / "away.mp4", away))
    seen = followed(motion)
    assert seen[:20].all() and not seen[38:52].any() and seen[70:].all()


def test_the_estimate_in_metres_is_a_body(videos):
    motion = load_motion(videos / "court_clips/forehand/forehand16.mp4", dims=3)
    nose, ankle = (motion.keypoints[:50, JOINTS.index(name)] for name in ("nose", "left_ankle"))
    assert motion.units == "m" and 0.9 < np.median((ankle - nose)[:, 1]) < 1.7


def test_poses_are_kept_by_content_and_a_broken_run_continues(
    practice_video, tmp_path, monkeypatch
):
    path = film(tmp_path / "a.mp4", pictures(practice_video)[:50])
    monkeypatch.setattr(cache, "SEGMENT_SECONDS", 0.5)
    monkeypatch.setenv("MMTENNIS_CACHE", str(tmp_path / "unbroken"))
    expected = load_motion(path)
    assert followed(expected).all()

    seen, push, stop = [], Follower.push, [1.2]

    def watched(follower, frame):
        if frame.time > stop[0]:
            raise KeyboardInterrupt
        seen.append(frame.time)
        push(follower, frame)

    monkeypatch.setattr(Follower, "push", watched)
    monkeypatch.setenv("MMTENNIS_CACHE", str(tmp_path / "broken"))
    with pytest.raises(KeyboardInterrupt):
        load_motion(path)
    seen[:], stop[0] = [], np.inf
    np.testing.assert_array_equal(load_motion(path).keypoints, expected.keypoints)
    assert seen[0] == 1

    seen.clear()
    copy = shutil.copy(path, tmp_path / "renamed.mp4")
    np.testing.assert_array_equal(load_motion(copy).keypoints, expected.keypoints)
    assert not seen
    next((tmp_path / "broken").glob("poses/*/00002.npz")).write_bytes(b"")
    np.testing.assert_array_equal(load_motion(path).keypoints, expected.keypoints)
    film(path, pictures(practice_video)[:20])
    assert len(load_motion(path).keypoints) == 20
