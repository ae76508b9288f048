"""Cleaning, the size at each moment, and speeds."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import median_filter

from mmtennis import InputError, Motion, load_motion
from mmtennis.io import find_recordings
from mmtennis.motion.anatomy import BODY
from mmtennis.motion.check import check_body
from mmtennis.motion.clean import clean
from mmtennis.motion.clips import ClipSpec
from mmtennis.motion.filters import smooth
from mmtennis.motion.motion import METRES_PER_UNIT
from mmtennis.motion.physical import peak_speed
from mmtennis.motion.retarget import retarget
from mmtennis.motion.size import body_sizes
from mmtennis.motion.take import RATE, make_take, prepare
from mmtennis.simulation import simulate_rally
from mmtennis.sports import Task


def rally(fps):
    motion, peaks = simulate_rally(["forehand", "serve", "backhand"], fps=fps)
    return retarget(motion, BODY), peaks


RALLIES = {fps: rally(fps) for fps in (30, 100)}
RALLY, PEAKS = RALLIES[30]
IMAGE = RALLY.keypoints[..., 1:] * [0.3, -0.3] + 900
WRIST = BODY.joints.index("right_wrist")
RATES, MOMENTS = st.sampled_from(list(RALLIES)), st.floats(0.5, 8)


def cleaned(motion, points):
    return clean(replace(motion, keypoints=points), BODY).motion.keypoints


def frames(time, seconds, fps):
    return slice(round(time * fps), round(time * fps) + max(round(seconds * fps), 1))


@pytest.mark.parametrize("fps", [15, 30, 100, 240])
@pytest.mark.parametrize("pace", [1, 1.6])
def test_a_clean_recording_keeps_every_value(fps, pace):
    motion = replace(rally(fps / pace)[0], fps=fps)
    np.testing.assert_allclose(cleaned(motion, motion.keypoints), motion.keypoints, atol=1e-3)


@pytest.mark.parametrize(("fps", "dims"), [(25, 2), (30, 2), (60, 2), (30, 3), (60, 3)])
def test_a_spin_of_four_turns_a_second_is_no_swap(fps, dims):
    pose = RALLY.keypoints[round(PEAKS[0] * 30)]
    x, y, z = (pose - pose[BODY.root] * [1, 1, 0]).T
    level = (x + 1j * y) * np.exp(2j * np.pi * 4 * np.arange(3 * fps)[:, None] / fps)
    points = np.dstack([level.real + 3000, z + 0 * level.real, level.imag])[..., :dims]
    np.testing.assert_allclose(cleaned(Motion(points, BODY.joints, fps), points), points, atol=0.01)


@given(RATES, MOMENTS, st.floats(0, 0.07), st.integers(3, 14), st.integers(0, 99))
def test_a_spike_is_put_back_on_the_path(fps, time, seconds, joint, seed):
    motion = RALLIES[fps][0]
    direction, points = np.random.default_rng(seed).normal(size=3), motion.keypoints.copy()
    points[frames(time, seconds, fps), joint] += 700 * direction / np.linalg.norm(direction)
    np.testing.assert_allclose(cleaned(motion, points), motion.keypoints, atol=60)


@given(RATES, MOMENTS, st.floats(0, 0.5), st.sampled_from([slice(None), slice(3, 9), slice(9, 15)]))
def test_a_brief_swap_is_undone_with_its_scores(fps, time, seconds, joints):
    scores = np.broadcast_to(np.linspace(0.5, 1, 15), RALLIES[fps][0].keypoints.shape[:2])
    right = np.dstack([RALLIES[fps][0].keypoints, scores])
    swapped, when = right.copy(), frames(time, seconds, fps)
    swapped[when, joints] = right[when][:, BODY.mirror][:, joints]
    motion = Motion(swapped[..., :3], BODY.joints, fps, confidence=swapped[..., 3])
    mended = clean(motion, BODY).motion
    np.testing.assert_allclose(mended.keypoints[:, 3:], right[:, 3:, :3], atol=0.01)
    np.testing.assert_allclose(mended.confidence[:, 3:], scores[:, 3:])


def test_cleaning_leaves_its_input_alone_and_marks_what_it_mended():
    points = RALLY.keypoints.copy()
    points[40, WRIST] += 1000
    points[80:84, WRIST] = np.nan
    motion = replace(RALLY, keypoints=points.copy())
    assert np.argwhere(prepare(motion, BODY).confidence == 0).tolist() == [
        [frame, WRIST] for frame in (40, 80, 81, 82, 83)
    ]
    np.testing.assert_array_equal(motion.keypoints, points)


def test_a_joint_that_strays_or_freezes_is_lost():
    astray, frozen = RALLY.keypoints.copy(), RALLY.keypoints.copy()
    astray[100:160, WRIST] += 1500
    frozen[100:, WRIST] = frozen[99, WRIST]
    for points, end in ((astray, 160), (frozen, len(frozen))):
        lost = np.argwhere(np.isnan(cleaned(RALLY, points)[..., 0]))
        assert lost.tolist() == [[frame, WRIST] for frame in range(100, end)]


def test_a_trackers_noise_is_untracked():
    points = IMAGE.copy()
    points[100:190] += np.random.default_rng(0).normal(0, 150, (90, 15, 2))
    tracked = prepare(Motion(points, BODY.joints, 30), BODY).tracked
    assert not tracked[110:180].any() and tracked[:90].all() and tracked[200:].all()


@given(st.floats(0.2, 0.6) | st.floats(2, 5))
def test_2d_is_in_the_body_sizes_of_each_moment(factor):
    zoom = np.geomspace(1, factor, 3 * len(IMAGE))
    image = np.concatenate([IMAGE] * 3)
    near, moving = (Motion(p, BODY.joints, 30) for p in (image, image * zoom[:, None, None]))
    np.testing.assert_allclose(body_sizes(moving) / body_sizes(near), zoom, rtol=0.15)
    poses = [
        t.points - t.points[:, [BODY.root]] for t in (prepare(m, BODY) for m in (near, moving))
    ]
    np.testing.assert_allclose(*poses, rtol=0.15, atol=0.01)


def test_a_take_keeps_the_bodys_travel():
    walk = np.linspace(0, 3000, len(IMAGE))[:, None, None] * [1, 0]
    still, moving = (prepare(Motion(IMAGE + way, BODY.joints, 30), BODY) for way in (0, walk))
    travel = (moving.points - still.points)[:, BODY.root, 0]
    assert travel[-1] - travel[0] == pytest.approx(3000 / still.size, rel=1e-3)


@pytest.mark.parametrize("parts", [["ankle"], ["knee", "ankle"]])
def test_legs_that_are_never_seen_hang_down_without_confidence(parts):
    unseen, points = [joint for part in parts for joint in BODY.pair(part)], RALLY.keypoints.copy()
    points[:, unseen] = np.nan
    take, whole = prepare(replace(RALLY, keypoints=points), BODY), prepare(RALLY, BODY)
    assert take.tracked.all() and not take.confidence[:, unseen].any() and take.up == "z"
    assert take.size == pytest.approx(whole.size, rel=0.1)
    assert np.abs(take.points - whole.points).mean() < 0.05


def test_a_hidden_hip_moves_with_the_body_and_no_hips_are_refused():
    points = IMAGE + np.linspace(0, 3000, len(IMAGE))[:, None, None] * [1, 0]
    whole = prepare(Motion(points, BODY.joints, 30), BODY).points
    points[30:, BODY.pair("hip")[0]] = np.nan
    hidden = prepare(Motion(points, BODY.joints, 30), BODY).points
    assert np.abs(np.diff(hidden - whole, axis=1)).max() < 0.4
    points[:, BODY.pair("hip")] = np.nan
    with pytest.raises(InputError, match="never shows the hips"):
        prepare(Motion(points, BODY.joints, 30), BODY)


@given(RATES, st.floats(-0.35, 0.35), st.floats(400, 1500), st.integers(0, 2))
def test_a_jump_that_does_not_return_is_no_speed(fps, delay, size, axis):
    motion, peaks = RALLIES[fps]
    track = motion.keypoints[:, WRIST].copy()
    true = peak_speed(track, fps, peaks[0], "mm")
    track[round((peaks[0] + delay) * fps) :, axis] += size
    speed = peak_speed(track, fps, peaks[0], "mm")
    assert speed is None or 0.8 * true < speed < 1.03 * true


def test_no_speed_is_given_across_a_gap_or_beyond_a_human():
    motion, peaks = RALLIES[100]
    track = motion.keypoints[:, WRIST].copy()
    true = peak_speed(track, 100, peaks[0], "mm")
    assert peak_speed(track, 100, peaks[0], "cm") is None
    track[::2] = np.nan
    assert peak_speed(track, 100, peaks[0], "mm") == pytest.approx(true, rel=0.03)
    track[frames(peaks[0] - 0.1, 0.2, 100)] = np.nan
    assert peak_speed(track, 100, peaks[0], "mm") is None


def real_swings(folder):
    """For each swing, the racket wrist's speed, with its recorded velocities and their rate."""
    for path in find_recordings(folder):
        if path.suffix in (".bvh", ".txt"):
            motion = check_body(load_motion(path))
            assert motion.dims == 3 and "left_handed_axes" not in motion.inferred
            result = clean(motion, BODY)
            take, fps = make_take(result, BODY), motion.fps
            anchors = Task().anchors(take, ClipSpec(BODY))
            wrist = BODY.pair("wrist")[not Task().is_mirrored(take, BODY, anchors)]
            recorded = retarget(motion, BODY).keypoints[:, wrist] * METRES_PER_UNIT[motion.units]
            for time in anchors / RATE:
                speed = peak_speed(result.motion.keypoints[:, wrist], fps, time, motion.units)
                near = recorded[max(round((time - 0.4) * fps), 0) : round((time + 0.4) * fps) + 1]
                yield speed, np.diff(near, axis=0) * fps


def test_real_clean_swings_keep_their_speed_and_marker_jumps_are_none(real):
    swings, smooth_ones = list(real_swings(real("tennis_mocap"))), 0
    for speed, velocity in swings:
        if np.linalg.norm(np.diff(velocity, axis=0), axis=1).max() < 2:  # 20 g
            smooth_ones += 1
            assert speed == pytest.approx(np.linalg.norm(smooth(velocity, 1), axis=1).max(), 0.03)
        assert speed < 1.15 * median_filter(np.linalg.norm(velocity, axis=1), 5).max()
    assert smooth_ones > 0.85 * len(swings) > 750 and max(speed for speed, _ in swings) < 11


def test_no_real_kinect_swing_has_a_lone_step_as_its_speed(real):
    swings = list(real_swings(real("thetis")))
    measured = [(speed, np.linalg.norm(v, axis=1)) for speed, v in swings if speed is not None]
    assert len(measured) > 0.9 * len(swings) > 1000
    for speed, steps in measured:
        assert speed < min(17, 1.8 * np.sort(np.nan_to_num(steps))[-2])
