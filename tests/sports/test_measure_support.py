"""A measure is given only where the input supports it, and says why where it is not."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from puppet import PEAK, forehand, measured, ramp, serve
from pytest import approx
from support import ROOT

from mmtennis import load_model, load_motion
from mmtennis.simulation import simulate_rally, write_c3d
from mmtennis.sports.measures import REASONS
from mmtennis.sports.tennis import TENNIS
from mmtennis.sports.tennis.labels import STROKES
from mmtennis.sports.tennis.support import conditions

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

KEYS = [measure.key for measure in TENNIS.measures]
USUAL = {"racket_speed": "absent", "toss_time": "inapplicable"}


def given_keys(stroke):
    return {key for key, value in stroke.measures.items() if value is not None}


def losing(motion, *joints, start=0.0, end=9.0):
    points = motion.keypoints.copy()
    frames = slice(round(start * motion.fps), round(end * motion.fps))
    points[frames, [motion.joint_names.index(joint) for joint in joints]] = np.nan
    return replace(motion, keypoints=points)


def filmed(motion):
    """From the side, in pixels."""
    pixels = 500 + 200 * motion.keypoints[..., [2, 1]] * [1, -1]
    return replace(motion, keypoints=pixels, units=None, up="-y")


def noisy(motion, **changes):
    noise = np.random.default_rng(0).normal(0, 0.015, motion.keypoints.shape)
    return replace(motion, keypoints=motion.keypoints + noise, **changes)


def test_a_lab_capture_gives_everything_that_applies():
    stroke = measured(forehand())
    assert list(stroke.measures) == KEYS
    assert stroke.empty == USUAL


def test_without_units_only_lengths_and_speeds_are_empty():
    stroke, whole = measured(replace(forehand(), units=None)), measured(forehand())
    metric = {m.key for m in TENNIS.measures if m.unit in ("m", "m/s")}
    assert stroke.empty == dict.fromkeys(metric, "units") | USUAL
    assert stroke.wrist_speed is None
    assert all(stroke.measures[key] == whole.measures[key] for key in given_keys(stroke))


def test_without_a_hand_there_is_contact_and_no_measure():
    stroke = measured(forehand(), hand=None)
    assert stroke.empty == dict.fromkeys(KEYS, "side") | USUAL
    assert (stroke.hand, stroke.contact) == (None, measured(forehand()).contact)


def test_the_toss_is_not_taken_for_contact_with_the_wrong_hand():
    toss = ramp(-60, 70, 1.5) + ramp(0, -130, PEAK - 0.4)
    assert measured(serve(free_rise=toss), "serve", hand="left").contact is None


@pytest.mark.parametrize("hand", ["right", None])
@pytest.mark.parametrize("view", [lambda motion: motion, filmed])
def test_a_lost_racket_wrist_leaves_nothing(hand, view):
    stroke = measured(view(losing(forehand(), "right_wrist", start=2.3, end=2.7)), hand=hand)
    assert (stroke.contact, stroke.phases, given_keys(stroke)) == (None, {}, set())


@pytest.mark.parametrize(
    ("joints", "start", "end", "lost"),
    [
        (["left_knee"], 2.0, 2.4, {"knee_bend"}),
        (["left_knee"], 2.3, 2.33, set()),
        (["left_ankle", "right_ankle"], 0, 9, {"knee_bend", "stance_width", "contact_height"}),
        (["right_elbow"], 2.45, 2.6, {"elbow_angle"}),
        (["left_wrist", "left_elbow"], 0, 9, set()),
        (["left_hip", "left_shoulder", "right_wrist"], 0.4, 0.9, set()),
    ],
)
def test_a_lost_joint_empties_only_what_needs_it(joints, start, end, lost):
    stroke, whole = (
        measured(losing(forehand(), *joints, start=start, end=end)),
        measured(forehand()),
    )
    assert stroke.empty == dict.fromkeys(lost, "lost") | USUAL
    for key in given_keys(stroke):
        assert stroke.measures[key] == approx(whole.measures[key], rel=0.01, abs=0.002), key


@pytest.mark.parametrize("view", [lambda motion: motion, filmed])
def test_a_player_who_is_lost_after_the_swing_keeps_its_contact(view):
    motion = serve()
    stroke = measured(view(losing(motion, *motion.joint_names, start=PEAK + 0.14)), "serve")
    assert stroke.contact == approx(PEAK, abs=0.01)
    assert "forward_swing" in stroke.phases and "follow_through" not in stroke.phases


def test_what_the_recording_cuts_off_is_not_guessed():
    motion = forehand()
    stroke = measured(replace(motion, keypoints=motion.keypoints[235:266]), peak=PEAK - 2.35)
    assert stroke.contact == approx(measured(motion).contact - 2.35, abs=0.02)
    assert stroke.phases == {}
    for key in ("swing_duration", "shoulder_turn", "knee_bend", "backswing_level", "finish_level"):
        assert stroke.empty[key] == "lost"


def test_an_inhuman_value_is_left_out():
    motion = forehand()
    motion.keypoints[:, motion.joint_names.index("left_ankle"), 0] += 3
    assert measured(motion).empty["stance_width"] == "implausible"


def test_each_kind_of_input_is_recognised():
    slow = forehand(fps=30)
    scores = np.full(slow.keypoints.shape[:2], 0.9)
    assert conditions(forehand()) == conditions(noisy(forehand())) == []
    assert conditions(slow) == conditions(replace(slow, confidence=scores)) == ["30 Hz"]
    assert conditions(forehand(fps=15)) == ["15 Hz"]
    assert conditions(noisy(slow)) == ["depth camera", "30 Hz"]
    assert conditions(noisy(slow, confidence=scores)) == ["2D", "30 Hz"]
    assert conditions(filmed(forehand(fps=60))) == ["2D"]


@pytest.mark.parametrize(("build", "label"), [(forehand, "forehand"), (serve, "serve")])
def test_a_picture_gives_contact_phases_and_heights_but_no_angle_or_length(build, label):
    stroke, whole = measured(filmed(build(fps=30)), label), measured(build(), label)
    assert stroke.contact == approx(whole.contact, abs=0.07)
    assert stroke.phases.keys() == whole.phases.keys()
    assert stroke.measures["backswing_level"] == approx(whole.measures["backswing_level"], abs=5)
    assert {stroke.empty[m.key] for m in TENNIS.measures if m.unit in ("m", "°")} == {"flat"}
    assert TENNIS.curve(filmed(build()), "right").unit == "trunk lengths/s"


def test_estimated_joints_and_low_rates_give_less():
    stroke = measured(noisy(forehand(fps=30)))
    assert stroke.empty["pelvis_peak_time"] == "estimated"
    assert stroke.measures["knee_bend"] == approx(50, abs=8)
    assert given_keys(measured(forehand(fps=30))) >= given_keys(measured(forehand())) - {
        "wrist_peak_time"
    }
    assert measured(forehand(fps=10)).empty == dict.fromkeys(KEYS, "rate") | USUAL


@given(st.integers(0, 999), st.sampled_from([2, 3]), st.sampled_from([5, 30, 100, 1000]))
def test_any_input_gives_a_value_or_a_reason(seed, dims, fps):
    rng, motion = np.random.default_rng(seed), serve()
    points = motion.keypoints[: rng.choice([2, 20, 400]), :, :dims]
    points = (points + rng.normal(0, rng.choice([0, 0.01, 1]), points.shape)) * (seed % 10 > 0)
    points[rng.random(points.shape[:2]) < rng.choice([0, 0.1, 1])] = np.nan
    motion = replace(motion, keypoints=points, fps=fps)
    hand = rng.choice(["left", "right", None])
    stroke = measured(motion, rng.choice(STROKES), hand, rng.uniform(0, motion.duration))
    json.dumps(stroke.to_dict(), allow_nan=False)
    assert set(stroke.empty) == set(KEYS) - given_keys(stroke)
    assert set(stroke.empty.values()) <= set(REASONS)
    times = [stroke.contact or 0, *np.ravel(list(stroke.phases.values()))]
    assert all(0 <= time <= motion.duration + 0.001 for time in times)
    assert all(start <= end for start, end in stroke.phases.values())
    assert TENNIS.curve(motion, hand).values.shape == (len(points),)


def test_analyze_measures_a_tracked_racket(tmp_path):
    write_c3d(tmp_path / "rally.c3d", simulate_rally(["forehand", "serve"])[0])
    strokes = load_model().analyze(load_motion(tmp_path / "rally.c3d"), hand="right").strokes
    assert len(strokes) == 2
    assert all(1.3 < s.measures["racket_speed"] / s.wrist_speed < 4 for s in strokes)


@pytest.mark.parametrize(("take", "label"), [("Servicio", "serve"), ("Reves", "backhand")])
def test_a_real_player_lies_in_the_shipped_ranges(real, take, label):
    motion = load_motion(next(real("tennis_mocap").rglob(f"astrejos_{take}.bvh")))
    strokes = [s for s in load_model().analyze(motion, hand="right").strokes if s.label == label]
    assert len(strokes) >= 4
    for key, span in TENNIS.reference().ranges[label].items():
        typical = np.median([s.measures[key] for s in strokes if key not in s.empty])
        slack = 0.1 * (span.high - span.low)
        assert span.low - slack <= typical <= span.high + slack, key
    if label == "serve":
        height = motion.keypoints[:, motion.joint_names.index("RightWrist"), 1]
        for stroke in strokes:
            first = round((stroke.peak - 0.5) * motion.fps)
            top = (first + height[first : first + 100].argmax()) / motion.fps
            assert stroke.contact == approx(top, abs=0.03)


def test_the_reference_is_credited_and_covers_every_stroke():
    reference = TENNIS.reference()
    assert "Pulgarin-Giraldo" in reference.credit and "CC BY-SA" in reference.credit
    for label in STROKES:
        ranges = reference.ranges[label]
        assert set(KEYS) - set(ranges) <= {"racket_speed", "toss_time", "finish_level"}
        assert all(r.low < r.typical < r.high and r.athletes >= 10 for r in ranges.values())


def test_the_docs_use_the_same_words():
    page = (ROOT / "docs/technique.md").read_text(encoding="utf-8")
    for m in TENNIS.measures:
        assert f"| `{m.key}` | {m.title} | {m.unit} | {m.sentence} |" in page
    for phase in TENNIS.phases:
        assert f"| `{phase.key}` | {phase.sentence} |" in page
    for key, sentence in REASONS.items():
        assert f"| `{key}` | {sentence} |" in page
