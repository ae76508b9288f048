"""The measures of a figure whose flight is known exactly, and of real jumps."""

from dataclasses import replace

import numpy as np
import pytest
from puppet import FPS, PEAK, TIMES, puppet

from mmtennis import Motion, load_motion
from mmtennis.motion.check import check_body
from mmtennis.motion.clean import clean
from mmtennis.motion.clips import ClipSpec
from mmtennis.motion.take import RATE, make_take, prepare
from mmtennis.skeletons import LAYOUTS
from mmtennis.sports import Event
from mmtennis.sports.skating import SKATING
from mmtennis.sports.skating.rotation import ROTATION

G, PUSH, BODY = 9.81, 0.25, LAYOUTS["body14"]


def leap(air_time=0.6, speed=4.0, whirl=1.0, gravity=G, fps=60):
    """It is pushed up, flies, and is braked. It turns at ``speed`` for ``whirl`` seconds."""
    away = np.abs(TIMES - PEAK) - air_time / 2
    pull = np.select([away < 0, away < PUSH], [-gravity, gravity * air_time / 2 / PUSH])
    turn = 360 * speed * np.clip(TIMES - PEAK, -whirl / 2, whirl / 2)
    motion = puppet(turn - 30, -60, pelvis=turn, trunk=turn, knees=20, fps=fps)
    motion.keypoints[..., 1] += (pull.cumsum().cumsum() / FPS**2)[:: FPS // fps, None]
    return motion


def take_of(motion):
    return make_take(clean(motion, BODY), BODY)


def measure(motion, peak=PEAK + 0.1, offset=0.0):
    event = Event(0, offset + peak, 4, "loop", 1, {})
    return SKATING.measure([event], motion, offset, "anticlockwise")[0]


@pytest.mark.parametrize(("air_time", "speed"), [(0.35, 2.5), (0.7, 5.0), (0.5, -4.0)])
@pytest.mark.parametrize("fps", [30, 60, 300])
def test_a_known_flight_is_measured(air_time, speed, fps):
    jump = measure(leap(air_time, speed, fps=fps), offset=10)
    assert jump.take_off == pytest.approx(10 + PEAK - air_time / 2, abs=0.01 + 1 / min(fps, 60))
    assert jump.landing == pytest.approx(10 + PEAK + air_time / 2, abs=0.01 + 1 / min(fps, 60))
    assert jump.phases["flight"] == (jump.take_off, jump.landing) and not jump.empty
    measured = jump.measures["air_time"]
    assert jump.measures["height"] == pytest.approx(G * measured**2 / 8, abs=0.015)
    assert jump.measures["turns"] == pytest.approx(abs(speed) * measured, abs=0.03)
    assert jump.measures["turning_speed"] == pytest.approx(abs(speed), rel=0.01)
    assert np.nanmax(SKATING.curve(leap(air_time, speed), None).values) == pytest.approx(
        abs(speed), rel=0.01
    )


def test_a_tilted_rink_and_another_unit_leave_the_height():
    motion = leap()
    points = 1000 * (motion.keypoints + np.arange(240)[:, None, None] / 60 * [5, 0.2, 0])
    tilted = measure(replace(motion, keypoints=points, units="mm"))
    assert tilted.measures == pytest.approx(measure(motion).measures, abs=0.005)


def test_2d_gives_the_times_and_nothing_else():
    motion = leap()
    jump = measure(Motion(motion.keypoints[..., :2] * [200, -200], motion.joint_names, 60, up="-y"))
    assert jump.measures["air_time"] == pytest.approx(0.6, abs=0.08)
    assert jump.empty == dict.fromkeys(("height", "turns", "turning_speed"), "flat")


@pytest.mark.parametrize("gravity", [0, 2])
def test_without_a_free_fall_only_the_turning_speed_is_given(gravity):
    jump = measure(leap(gravity=gravity))
    assert jump.empty == dict.fromkeys(("air_time", "height", "turns"), "grounded")
    assert jump.take_off is None and jump.measures["turning_speed"] == pytest.approx(4, rel=0.01)


def test_a_wrist_that_is_lost_in_the_air_leaves_the_measures():
    motion = leap()
    motion.keypoints[140:160, motion.joint_names.index("left_wrist")] = np.nan
    assert measure(motion).measures == pytest.approx(measure(leap()).measures, abs=0.002)


def test_a_flight_that_is_lost_or_cut_off_is_not_measured():
    lost = leap()
    lost.keypoints[145:160] = np.nan
    for motion in (lost, leap().part(slice(160))):
        jump = measure(motion)
        assert jump.landing is None and {"air_time", "height", "turns"} <= jump.empty.keys()


@pytest.mark.parametrize(("speed", "whirl", "count"), [(4, 0.6, 1), (-4, 0.6, 1), (4, 2.8, 0)])
def test_the_rule_finds_a_jump_and_its_direction_and_no_spin(speed, whirl, count):
    take = take_of(leap(speed=speed, whirl=whirl))
    peaks = ROTATION.candidates(ROTATION.curve(take, BODY))
    assert peaks.tolist() == pytest.approx([PEAK * RATE] * count, abs=1)
    assert ROTATION.possible(take, BODY, np.array([PEAK * RATE])).tolist() == [bool(count)]
    assert (ROTATION.side_evidence(take, BODY, peaks) * speed > 0).all()


@pytest.mark.parametrize("follow", [False, True])
def test_a_spin_clip_holds_the_pose_still_and_gives_the_speed(follow):
    spec = ClipSpec.from_dict(dict(layout="body14", follow=follow, spin=True, mirror=False))
    fast, slow = (
        spec.cut(take_of(leap(speed=speed, whirl=3)), np.array([PEAK * RATE]), False)[0]
        for speed in (2, -0.5)
    )
    assert fast[:, BODY.pair("hip"), 2] == pytest.approx(0, abs=1e-3)
    assert (fast[:, BODY.root, 0] > -2 * slow[:, BODY.root, 0]).all()
    assert (slow[:, BODY.root, 0] < 0).all()


def test_the_authors_json_and_the_array_give_one_jump(real):
    jumps = []
    for name, options in (
        ("json/*A/Axel/Axel_1.json", {}),
        ("npy/*A/Axel/Axel_1.npy", {"fps": 60}),
    ):
        motion = load_motion(next(real("fs_jump3d").rglob(name)), **options)
        motion = clean(check_body(motion), BODY).motion
        jumps.append(measure(motion, ROTATION.curve(prepare(motion, BODY), BODY).argmax() / RATE))
    assert jumps[0].measures == pytest.approx(jumps[1].measures, rel=0.07)
    air_time, height = (jumps[0].measures[key] for key in ("air_time", "height"))
    assert 0.45 < air_time < 0.7 and height == pytest.approx(G * air_time**2 / 8, abs=0.05)
