from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from mmtennis import InputError, Motion
from mmtennis.motion.clips import ClipSpec
from mmtennis.motion.gaps import fill_gaps
from mmtennis.motion.physical import infer_units, peak_speed
from mmtennis.motion.take import RATE, prepare, resample, turn_upright
from mmtennis.simulation import simulate_rally
from mmtennis.skeletons import LAYOUTS, get_layout
from mmtennis.sports import Task
from mmtennis.sports.tennis.labels import STROKES
from mmtennis.sports.tennis.swings import swing_speed

BODY = LAYOUTS["body15"]
RALLY, PEAKS = simulate_rally(STROKES)
AXIS_TURNS = Rotation.create_group("O").as_matrix().round()


def clips(motion, spec=None):
    spec = spec or ClipSpec(BODY, motion.dims)
    take = prepare(motion, spec.layout)
    anchors = Task().anchors(take, spec)
    return spec.cut(take, anchors, Task().is_mirrored(take, spec.layout, anchors))


@given(
    heading=st.floats(0, 360),
    axes=st.sampled_from(range(24)),
    scale=st.sampled_from([0.001, 0.1, 1, 1 / 25.4]),
    shift=st.floats(-5000, 5000),
    left_handed=st.booleans(),
)
def test_clips_ignore_heading_axes_unit_place_and_hand(heading, axes, scale, shift, left_handed):
    points = RALLY.keypoints[:, BODY.mirror] * [-1, 1, 1] if left_handed else RALLY.keypoints
    points = points @ Rotation.from_euler("z", heading, degrees=True).as_matrix() @ AXIS_TURNS[axes]
    changed = replace(RALLY, keypoints=(points + shift) * scale, units=None)
    np.testing.assert_allclose(clips(changed), clips(RALLY), atol=1e-4)


@given(st.floats(0.3, 3), st.floats(0.01, 1000), st.floats(-500, 500), st.booleans())
def test_2d_clips_ignore_image_size_position_and_aspect(aspect, scale, shift, y_up):
    image = simulate_rally(["forehand"], fps=30)[0].keypoints[20:50, :, 1:] * [1, -1]
    spec = ClipSpec(BODY, 2, 16, (0.5, 0.5))

    def cut(points):
        take = prepare(Motion(points, BODY.joints, 30), BODY)
        return spec.cut(take, Task().anchors(take, spec), False)

    changed = (image * [aspect, 1] * (-1 if y_up else 1) + shift) * scale
    np.testing.assert_allclose(cut(changed), cut(image), atol=1e-4)


@pytest.mark.parametrize("fps", [25, 29.97, 60, 240])
def test_strokes_are_found_at_any_frame_rate(fps):
    take = prepare(simulate_rally(STROKES, fps=fps)[0], BODY)
    np.testing.assert_allclose(Task().anchors(take, ClipSpec(BODY)) / RATE, PEAKS, atol=0.15)


def test_a_swing_right_after_tracking_starts_is_no_sample():
    points = RALLY.keypoints.copy()
    points[: round(100 * PEAKS[0]) - 30] = np.nan
    anchors = Task().anchors(prepare(replace(RALLY, keypoints=points), BODY), ClipSpec(BODY))
    np.testing.assert_allclose(anchors / RATE, PEAKS[1:], atol=0.15)


@given(st.integers(0, 2**16))
def test_filling_keeps_what_was_seen_and_follows_a_rigid_body(seed):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(1, 15, 3)) + rng.normal(size=(40, 1, 3))
    lost = rng.random((40, 15)) < 0.3
    lost[:, BODY.root] = lost[0] = False
    filled = fill_gaps(np.where(lost[..., None], np.nan, points), BODY)
    np.testing.assert_allclose(filled, points, atol=1e-6)


def test_resampling_keeps_time_and_removes_what_would_alias():
    times = np.arange(1201) / 240
    resampled = resample(np.sin(times) + 0.5 * np.cos(2 * np.pi * 30 * times), 240)
    np.testing.assert_allclose(resampled[3:-3], np.sin(np.arange(151) / 30)[3:-3], atol=0.03)


@pytest.mark.parametrize("up", ["x", "y", "z", "-x", "-y", "-z"])
def test_turning_upright_never_reflects(up):
    for dims in (3,) if "z" in up else (2, 3):
        matrix = turn_upright(np.eye(dims)[None], up)[0]
        assert np.linalg.det(matrix) == pytest.approx(1)
        assert matrix["xyz".index(up[-1]), 1] == (-1 if "-" in up else 1) * (1 if dims == 3 else -1)


@pytest.mark.parametrize(("fill", "message"), [(0, "all zero"), (np.nan, "missing")])
def test_a_recording_without_a_body_is_refused(fill, message):
    with pytest.raises(InputError, match=f"empty.bvh.*{message}"):
        prepare(Motion(np.full((9, 15, 3), fill), BODY.joints, 30, source="empty.bvh"), BODY)


def test_units_and_wrist_speed():
    assert [infer_units(size) for size in (1350, 135, 53, 1.35, 24)] == [
        "mm",
        "cm",
        "in",
        "m",
        None,
    ]
    track = np.arange(200)[:, None] * np.array([30.0, 40, 0])
    assert peak_speed(track, 100, 1, "mm") == pytest.approx(5)
    assert peak_speed(track, 100, 1, None) is None


def test_bones_and_mirroring_follow_from_a_layouts_names():
    layout = get_layout(dict(left_oar="seat", seat=None, right_oar="seat"))
    assert (layout.bones, layout.mirror, layout.root) == ([(0, 1), (2, 1)], [2, 1, 0], 1)


@pytest.mark.parametrize(
    "parents", [dict(a=None, b=None), dict(a=None, b="c"), dict(a=None, b="c", c="b"), "body99"]
)
def test_a_broken_layout_is_refused(parents):
    with pytest.raises(InputError, match="layout"):
        get_layout(parents)


@pytest.mark.parametrize("fps", [30, 100])
def test_a_cut_between_two_takes_is_no_swing(fps):
    points = simulate_rally(["serve"], fps=fps)[0].keypoints
    poses = np.repeat([points[0], points[round(1.1 * fps)] + 500], 2 * fps, axis=0)
    assert swing_speed(prepare(Motion(poses, BODY.joints, fps), BODY), BODY).max() < 0.1
