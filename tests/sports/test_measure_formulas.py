"""Contact, each phase and each measure, on constructed motion whose answer is known."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from puppet import (
    HALF_HIPS,
    HALF_SHOULDERS,
    PEAK,
    THIGH,
    TRUNK,
    UPPER_ARM,
    bump,
    events,
    forehand,
    measured,
    puppet,
    ramp,
    serve,
)
from pytest import approx
from scipy.spatial.transform import Rotation
from scipy.special import ndtr, ndtri

from mmtennis.motion.motion import METRES_PER_UNIT
from mmtennis.sports.tennis import TENNIS
from mmtennis.sports.tennis.timing import NOISY_SMOOTHING, RACKET_LAG, SLOW

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

SWING = ramp(-160, 20)
CONTACT = PEAK + RACKET_LAG
ARM = 2 * UPPER_ARM
SHOULDER_HEIGHT = 2 * THIGH + TRUNK


@pytest.mark.parametrize("fps", [30, 100, 300])
@pytest.mark.parametrize("error", [-0.2, 0, 0.2])
def test_contact_follows_the_swing_and_not_the_finder(fps, error):
    at = PEAK + 0.013  # between frames
    swing = puppet(ramp(-160, 20, at), fps=fps)
    assert measured(swing, peak=PEAK + error).contact == approx(at + RACKET_LAG, abs=0.004)


@pytest.mark.parametrize("label", ["serve", "smash", "a_label_of_my_own"])
@pytest.mark.parametrize("error", [-0.35, 0, 0.35])
def test_an_overhead_stroke_is_hit_at_its_top(label, error):
    stroke = measured(serve(), label, peak=PEAK + error)
    assert stroke.contact == approx(PEAK, abs=0.004)
    assert stroke.measures["contact_height"] == approx(SHOULDER_HEIGHT + ARM, abs=0.005)
    assert ("toss" in stroke.phases) == ("loaded" in stroke.phases) == (label == "serve")


def test_an_underarm_serve_is_timed_as_a_swing():
    stroke = measured(puppet(SWING, rise=-40), "serve")
    assert stroke.contact == approx(CONTACT, abs=0.004)
    assert stroke.empty["toss_time"] == "inapplicable"


def test_a_high_finish_is_not_contact():
    whip = puppet(SWING, rise=ramp(-30, 85, PEAK + 0.3, 0.06))
    assert measured(whip).contact == approx(CONTACT, abs=0.01)


def test_the_phases_of_a_groundstroke():
    stroke = measured(puppet(ramp(-100, -160, 1.75, 0.08) + ramp(0, 120, width=0.1)))
    # The smoothed speed is a Gaussian, and the take-back's distance an error function.
    half = np.hypot(0.1, NOISY_SMOOTHING) * np.sqrt(-2 * np.log(SLOW))
    assert stroke.phases == {
        "preparation": approx((1.75 + 0.1 * ndtri(0.1), PEAK - half), abs=0.015),
        "forward_swing": approx((PEAK - half, CONTACT), abs=0.01),
        "follow_through": approx((CONTACT, PEAK + half), abs=0.01),
    }
    assert stroke.measures["swing_duration"] == approx(2 * half, abs=0.02)


def test_the_toss_and_the_loaded_position():
    stroke = measured(serve(), "serve")
    rise = np.degrees(np.arcsin(0.8 * np.sin(np.radians(60))))  # at nine tenths of the height
    half = np.hypot(0.1, 0.04) * ndtri(0.5 + rise / 120)
    assert stroke.phases["toss"] == approx((1.6 - half, 1.6 + half), abs=0.01)
    assert stroke.phases["loaded"] == approx((2.1, 2.1), abs=0.004)
    assert stroke.measures["toss_time"] == approx(PEAK - 1.6, abs=0.005)
    assert "toss" not in measured(serve(free_rise=-60), "serve").phases


def test_the_speeds_of_wrist_and_racket():
    turning = np.pi / (0.08 * np.sqrt(2 * np.pi))  # radians per second, at the Gaussian's top
    motion = puppet(SWING, racket=0.5)
    stroke = measured(motion)
    assert stroke.wrist_speed == stroke.measures["wrist_speed"] == approx(ARM * turning, rel=0.025)
    assert stroke.measures["racket_speed"] == approx((ARM + 0.5) * turning, rel=0.025)
    curve = TENNIS.curve(motion, "right")
    assert (curve.unit, curve.values.max()) == ("m/s", approx(stroke.wrist_speed, abs=0.001))


@pytest.mark.parametrize(("rise", "elbow", "pelvis"), [(0, 180, 0), (-30, 120, -40), (15, 75, 25)])
def test_the_pose_at_contact(rise, elbow, pelvis):
    measures = measured(puppet(SWING, rise, elbow, pelvis=pelvis, knees=40)).measures
    reach = ARM * np.sin(np.radians(elbow / 2))
    up, out = reach * np.sin(np.radians(rise)), reach * np.cos(np.radians(rise))
    bearing = -160 + 180 * ndtr(RACKET_LAG / 0.08)
    ahead = out * np.cos(np.radians(bearing - pelvis)) - HALF_SHOULDERS * np.sin(np.radians(pelvis))
    hips = 2 * THIGH * np.cos(np.radians(20))
    assert measures["elbow_angle"] == approx(elbow, abs=0.1)
    assert measures["contact_height"] == approx(hips + TRUNK + up, abs=0.002)
    assert measures["contact_level"] == approx(100 * (TRUNK + up) / TRUNK, abs=0.1)
    assert measures["contact_distance"] == approx(ahead, abs=0.01)


def test_the_stance_is_measured_along_the_ground():
    motion = puppet(SWING)
    motion.keypoints[:, motion.joint_names.index("left_ankle")] += [0.2, 0.15, 0.3]
    stroke = measured(motion)
    assert stroke.measures["stance_width"] == approx(np.hypot(2 * HALF_HIPS + 0.2, 0.3), abs=0.001)
    assert stroke.measures["contact_height"] == approx(SHOULDER_HEIGHT, abs=0.001)


def test_the_knee_bend_is_the_deepest_before_contact():
    landing = bump(80, PEAK + 0.5, 0.08)
    stroke = measured(forehand(knees=bump(55, 2.2) + landing))
    assert stroke.measures["knee_bend"] == approx(55, abs=1)


def test_the_levels_of_backswing_and_finish():
    rise = bump(30, 2.1) + bump(50, PEAK + 0.35, 0.12)
    measures = measured(puppet(SWING, rise)).measures
    for key, angle in (("backswing_level", 30), ("finish_level", 50)):
        assert measures[key] == approx(100 + 100 * ARM * np.sin(np.radians(angle)) / TRUNK, abs=2)


@pytest.mark.parametrize(("way", "label"), [(1, "forehand"), (-1, "backhand"), (-1, "my_own")])
def test_shoulder_turn_and_separation(way, label):
    def coil(back, forward):
        return way * (ramp(0, -back, 1.8) + ramp(0, forward, 2.3, 0.04))

    # After the turn the shoulders lead the hips by more than they trailed, which must not count.
    motion = puppet(way * ramp(-160, 60), pelvis=coil(60, 40), trunk=coil(95, 120))
    measures = measured(motion, label).measures
    assert (measures["shoulder_turn"], measures["separation"]) == approx((120, 35), abs=0.5)


def test_when_pelvis_trunk_and_wrist_are_fastest():
    pelvis, trunk = ramp(-40, 20, PEAK - 0.214, 0.04), ramp(-20, 0, PEAK - 0.127, 0.04)
    stroke = measured(puppet(SWING, pelvis=pelvis, trunk=trunk))
    times = [
        stroke.contact + stroke.measures[f"{p}_peak_time"] for p in ("pelvis", "trunk", "wrist")
    ]
    assert times == approx([PEAK - 0.214, PEAK - 0.127, PEAK], abs=0.004)
    assert measured(puppet(SWING)).empty["pelvis_peak_time"] == "unclear"


@given(
    st.sampled_from([(forehand, "forehand"), (serve, "serve")]),
    st.floats(0, 360),
    st.sampled_from(list(METRES_PER_UNIT)),
    st.sampled_from([("y", "x", 0), ("-y", "x", 180), ("z", "x", 90), ("-x", "z", 90)]),
    st.sampled_from(["left", "right"]),
)
def test_hand_heading_unit_and_up_axis_change_nothing(stroke, heading, units, upright, hand):
    (build, label), (up, axis, tilt) = stroke, upright
    motion = build(racket=0.5)
    points, names = motion.keypoints, motion.joint_names
    if hand == "left":
        other = dict(left="right", right="left")
        points = points * [-1, 1, 1]
        names = ["_".join(other.get(word, word) for word in name.split("_")) for name in names]
    turn = Rotation.from_euler(f"y{axis}", [heading, tilt], degrees=True).as_matrix()
    points = (points @ turn.T + [3, -2, 5]) / METRES_PER_UNIT[units]
    moved = replace(motion, keypoints=points, joint_names=names, units=units, up=up)
    now, before = measured(moved, label, hand), measured(motion, label)
    assert (now.contact, now.empty) == (approx(before.contact, abs=0.002), before.empty)
    for key in now.measures.keys() - now.empty:
        assert now.measures[key] == approx(before.measures[key], abs=0.002, rel=0.002), key
    assert now.phases == {key: approx(span, abs=0.002) for key, span in before.phases.items()}


def test_a_relabelled_stroke_is_measured_afresh():
    smash = measured(serve(), "smash")
    (again,) = TENNIS.measure([replace(smash, label="serve")], serve(), 0, "right")
    assert again == measured(serve(), "serve") != smash


def test_a_stroke_measures_the_same_among_many_and_in_a_stream():
    motion, repeats = forehand(), 130
    long = replace(motion, keypoints=np.tile(motion.keypoints, (repeats, 1, 1)))
    starts = 1000 + 4 * np.arange(repeats)
    strokes, alone = TENNIS.measure(events(starts + PEAK), long, 1000, "right"), measured(motion)
    assert [stroke.contact for stroke in strokes] == approx(starts + alone.contact, abs=0.002)
    assert all(stroke.measures == approx(alone.measures, abs=0.002) for stroke in strokes)
