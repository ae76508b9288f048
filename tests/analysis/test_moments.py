"""The default models, which find strokes themselves."""

from dataclasses import replace

import numpy as np
import pytest

from mmtennis import Motion, load_model, load_motion
from mmtennis.analysis import moments
from mmtennis.analysis.finder import SideTally
from mmtennis.analysis.peaks import Peak, without_gestures
from mmtennis.analysis.subject import Subject
from mmtennis.datasets import PennActionDataset, UTDMHADDataset
from mmtennis.motion.filters import interpolate
from mmtennis.motion.retarget import retarget
from mmtennis.runtime import predictor
from mmtennis.simulation import simulate_rally
from mmtennis.skeletons import LAYOUTS

FOREHANDS = [2.07, 4.07, 6.07, 8.00, 9.93, 13.37, 15.20]


@pytest.fixture(scope="module")
def model():
    return load_model()


@pytest.fixture(scope="module")
def take(real):
    """Seven real forehands at 100 Hz."""
    return retarget(load_motion(real("cases") / "signal/base.csv"), "body15")


def filmed(motion):
    return replace(motion, keypoints=motion.keypoints[..., :2] * [1, -1], units=None, up=None)


def peaks(analysis):
    return [stroke.peak for stroke in analysis.strokes]


@pytest.mark.parametrize("view", [lambda motion: motion, filmed], ids=["3D", "2D"])
def test_a_left_hander_costs_nothing(model, take, view):
    twins = LAYOUTS["body15"].mirror
    right = model.analyze(view(take))
    left = model.analyze(view(replace(take, keypoints=take.keypoints[:, twins] * [-1, 1, 1])))
    assert (right.hand, left.hand) == ("right", "left")
    assert peaks(right) == peaks(left) == pytest.approx(FOREHANDS, abs=0.2)
    for first, second in zip(right.strokes, left.strokes, strict=True):
        assert first.label == "forehand" and first.scores == pytest.approx(second.scores, abs=1e-3)


@pytest.mark.parametrize("view", [lambda motion: motion, filmed], ids=["3D", "2D"])
def test_strokes_six_tenths_of_a_second_apart_are_two(model, take, view):
    first, second = (take.keypoints[round(100 * t) - 150 :][:300] for t in FOREHANDS[1:3])
    first, second = (part - part[:, [2]] for part in (first, second))
    share = np.clip((np.arange(360) - 168) / 24, 0, 1)[:, None, None]
    edges = ((0, 60), (0, 0), (0, 0)), ((60, 0), (0, 0), (0, 0))
    joined = (1 - share) * np.pad(first, edges[0], "edge") + share * np.pad(
        second, edges[1], "edge"
    )
    found = model.analyze(view(replace(take, keypoints=joined + 500)))
    assert peaks(found) == pytest.approx([1.5, 2.1], abs=0.15)


@pytest.mark.parametrize("view", [lambda motion: motion, filmed], ids=["3D", "2D"])
@pytest.mark.parametrize("slowed", [2, 3, 4, 8])
def test_slow_motion_gives_its_strokes_and_no_speed(model, take, slowed, view):
    take = view(take)
    within = 0.1 if take.dims == 3 else 0.2  # from this side, a swing's speed has two tops
    analysis = model.analyze(replace(take, fps=100 / slowed))
    assert np.divide(peaks(analysis), slowed) == pytest.approx(FOREHANDS, abs=within)
    assert "slow_motion" in analysis.inferred and "--fps" in analysis.describe()
    for stroke in analysis.strokes:
        assert stroke.label == "forehand" and stroke.wrist_speed is None
        assert stroke.start < stroke.contact < stroke.end
        assert take.dims == 2 or stroke.empty["wrist_speed"] == "slowed"
    assert "slow_motion" not in model.analyze(take).inferred


def test_slow_motion_near_the_highest_rate_is_measured(model, take):
    points = interpolate(take.keypoints, np.arange(0, 700, 1 / 80))  # 8,000 Hz, played at 2,000
    strokes = model.analyze(replace(take, keypoints=points, fps=2000)).strokes
    real = model.analyze(take).strokes[:3]
    assert [s.contact / 4 for s in strokes] == pytest.approx([s.contact for s in real], abs=0.03)


def test_small_strokes_at_their_true_pace_are_no_slow_motion(model, take):
    pose = take.keypoints - take.keypoints[:, [2]]
    far = filmed(
        replace(take, keypoints=take.keypoints[:, [2]] + pose.mean(0) + (pose - pose.mean(0)) * 0.6)
    )
    analysis = model.analyze(far)
    assert peaks(analysis) == pytest.approx(FOREHANDS, abs=0.2)
    assert "slow_motion" not in analysis.inferred


@pytest.mark.parametrize(
    ("start", "end", "slowed"), [(3.07, 11.65, 4), (3.07, 9, 2), (5.07, 7.03, 4), (11.65, 14.3, 8)]
)
def test_only_the_slowed_part_of_a_recording_loses_its_speeds(model, take, start, end, slowed):
    times = np.r_[0:start:0.01, start : end : 0.01 / slowed, end : take.duration : 0.01]
    points = interpolate(take.keypoints, times * take.fps)
    strokes = model.analyze(replace(take, keypoints=points)).strokes
    assert [times[round(100 * s.peak)] for s in strokes] == pytest.approx(FOREHANDS, abs=0.1)
    for stroke, time in zip(strokes, FOREHANDS, strict=True):
        assert bool(stroke.slowed) == (start < time < end) == (stroke.wrist_speed is None)


@pytest.mark.parametrize("slowed", [2, 3, 4, 8])
def test_slow_motion_changes_no_contact_and_no_explanation(model, take, slowed):
    slow = replace(take, fps=100 / slowed)
    strokes = model.analyze(slow).strokes
    for stroke, real in zip(strokes, model.analyze(take).strokes, strict=True):
        assert stroke.contact / slowed == pytest.approx(real.contact, abs=0.03)
    explanation = model.explain(slow, at=strokes[2].peak)
    assert explanation.scores["forehand"] > 0.9
    assert explanation.replay.times[[0, -1]] / slowed == pytest.approx(
        FOREHANDS[2] + np.array([-1.6, 1.07]), abs=0.3
    )


@pytest.mark.parametrize("joint", ["torso", "left_hip", "neck"])
def test_a_trunk_joint_that_is_lost_in_each_swing_costs_no_stroke(model, take, joint):
    points = take.keypoints.copy()
    for time in FOREHANDS:
        points[round(100 * time) - 25 :][:50, take.joint_names.index(joint)] = np.nan
    assert peaks(model.analyze(replace(take, keypoints=points))) == pytest.approx(
        FOREHANDS, abs=0.1
    )


def test_a_childs_build_and_pace_change_no_stroke(model, take):
    points = take.keypoints.copy()
    for child, parent in LAYOUTS["body15"].bones:  # a child's legs are short for its trunk
        is_leg = LAYOUTS["body15"].joints[child].endswith(("knee", "ankle"))
        bone = take.keypoints[:, child] - take.keypoints[:, parent]
        points[:, child] = points[:, parent] + bone * (0.55 if is_leg else 0.68)
    strokes = model.analyze(replace(take, keypoints=points, fps=80)).strokes
    assert [stroke.label for stroke in strokes] == ["forehand"] * 7


def test_nobody_hits_a_ball_while_gliding(model, take):
    travel = np.arange(len(take.keypoints))[:, None, None] * [5.0, 0, 0]  # cm a frame, or 5 m/s
    assert model.analyze(replace(take, keypoints=take.keypoints + travel)).strokes == []


@pytest.mark.parametrize(
    ("dataset", "folder", "actions"),
    [
        (UTDMHADDataset, "utd_mhad", ("a3_s1", "a4_s1", "a6_s1", "a19_s1", "a22_s1", "a27_s1")),
        (PennActionDataset, "penn_action", ("jumping_jacks", "jump_rope")),
    ],
)
def test_everyday_movement_is_no_stroke(model, real, dataset, folder, actions):
    data = dataset.__new__(dataset)
    data.root = real("poses") / folder
    clips = [r for r in data.find_recordings() if r.name.startswith(actions)][::3][:25]
    assert len(clips) >= 8
    assert not any(model.analyze(data.read(clip)).strokes for clip in clips)


def test_a_long_recording_is_scored_in_pieces_without_seams(model, take, monkeypatch):
    whole = model.score_moments(Subject(model, take).take)
    monkeypatch.setattr(predictor, "CHUNK", 100)
    for pieces, expected in zip(model.score_moments(Subject(model, take).take), whole, strict=True):
        np.testing.assert_allclose(pieces, expected, atol=1e-4)


def _peak(model, frame, **chances):
    """A peak with those probabilities, as ``right_forehand=0.6``."""
    joint = np.zeros((2, len(model.info.labels)))
    for key, chance in chances.items():
        side, label = key.split("_", 1)
        joint[int(side == "left"), model.info.labels.index(label.replace("__", "/"))] = chance
    return Peak(frame - 9, frame, frame + 9, 0.9, joint)


def _events(model, *found, hand=None):
    finder = moments.Moments(Subject(model, simulate_rally(["serve"] * 3)[0]), whole=False)
    finder.found = {peak.frame: peak for peak in found}
    return finder.events(np.array(list(finder.found)), SideTally(hand))


def test_the_hand_is_pooled_and_then_settles_a_doubtful_stroke(model):
    doubtful = _peak(model, 30, right_forehand=0.45, left_backhand=0.55)
    (alone,), side = _events(model, doubtful)
    assert (alone.label, side) == ("backhand", None)
    (pooled, _), side = _events(model, doubtful, _peak(model, 90, right_serve=1))
    assert (pooled.label, side) == ("forehand", "right") and pooled.confidence > 0.95
    (told,), side = _events(model, doubtful, hand="right")
    assert (told.label, side) == ("forehand", "right")


@pytest.mark.parametrize(
    ("chances", "height", "beside", "counts"),
    [
        (dict(right_forehand=1), 0.6, 2, False),
        (dict(right_forehand=1), 0.7, 2, True),
        (dict(right_forehand_volley=1), 0.6, 2, True),
        (dict(right_forehand_volley=1), 0.4, 2, False),
        (dict(right_forehand=1), 0.4, 1, True),
        (dict(right_forehand=0.35, right_smash=0.35, right_serve=0.3), 1, 1, False),
        (dict(right_forehand=0.35, right_smash=0.35, right_serve=0.3), 1, 2, True),
    ],
)
def test_a_weak_peak_is_judged_beside_the_clear_forehands(model, chances, height, beside, counts):
    weak = replace(_peak(model, 30, **chances), likelihood=0.6)
    clear = [_peak(model, frame, right_forehand=1) for frame in (60, 90)[:beside]]
    kept = without_gestures([weak, *clear], np.repeat([height, 1], 50), plain=0.4)
    assert kept == [weak] * counts + clear


@pytest.mark.parametrize(("likelihood", "counts"), [(0.6, False), (0.8, True)])
def test_a_peak_whose_backswing_is_not_recorded_must_be_clear(model, likelihood, counts):
    peak = replace(_peak(model, 2, right_forehand=1), likelihood=likelihood)
    assert without_gestures([peak], np.ones(60), plain=0.4) == [peak] * counts


def test_a_slice_is_a_backhand_with_a_style(model):
    chances = dict(right_backhand=0.25, right_backhand__slice=0.35, right_backhand_volley=0.4)
    (stroke,), _ = _events(model, _peak(model, 30, **chances))
    assert (stroke.label, stroke.style) == ("backhand", "slice")
    assert stroke.confidence == pytest.approx(0.6) and list(stroke.scores) == list(model.labels)
    (plain,), _ = _events(model, _peak(model, 30, right_backhand=0.6, right_backhand__slice=0.4))
    assert plain.style is None and "backhand/slice" not in model.labels


def test_an_explanation_points_at_the_racket_arm_around_the_stroke(model, take):
    explanation = model.explain(take, at=FOREHANDS[2])
    importance, joints = explanation.importance, explanation.replay.layout.joints
    frame, joint = np.unravel_index(importance.argmax(), importance.shape)
    assert explanation.label == "forehand" and joints[joint] in ("right_wrist", "right_elbow")
    assert abs(explanation.replay.times[frame] - FOREHANDS[2]) < 0.6
    assert model.explain(take, at=11.7).label == "no_stroke"


def test_two_frames_are_no_stroke(model):
    motion = simulate_rally(["serve"])[0]
    brief = Motion(motion.keypoints[:2], motion.joint_names, 100)
    assert model.analyze(brief).strokes == [] and model.classify(brief).label == "no_stroke"
