"""A figure of rigid limbs whose every angle is given, so that its measures are known exactly.

It is a right-hander in metres with Y up, who faces +Z at a turn of 0. Angles are in degrees, and
are numbers or curves over ``TIMES``.
"""

import numpy as np
from scipy.special import ndtr

from mmtennis import Motion
from mmtennis.sports import Event
from mmtennis.sports.tennis import TENNIS

FPS = 300
TIMES = np.arange(0, 4, 1 / FPS)
PEAK = 2.5
THIGH, TRUNK, UPPER_ARM, HALF_SHOULDERS, HALF_HIPS = 0.42, 0.5, 0.3, 0.2, 0.1
"""The shin is as long as the thigh, and the forearm as the upper arm."""
UP = np.array([0, 1, 0])


def ramp(first, last, at=PEAK, width=0.08):
    """From ``first`` to ``last``, at a speed that is a Gaussian around ``at``."""
    return first + (last - first) * ndtr((TIMES - at) / width)


def bump(height, at, width=0.15):
    return height * np.exp(-0.5 * ((TIMES - at) / width) ** 2)


def towards(bearing, rise=0):
    """Unit vectors. The bearing runs from +Z to the figure's left, which is +X."""
    bearing, rise = np.radians(np.broadcast_arrays(bearing, rise, TIMES)[:2])
    flat = np.cos(rise)
    return np.stack([flat * np.sin(bearing), np.sin(rise), flat * np.cos(bearing)], 1)


def puppet(arm, rise=0, elbow=180, pelvis=0, trunk=0, knees=0, free_rise=-80, racket=None, fps=100):
    """``arm`` and ``rise`` aim the line from shoulder to wrist. The feet are under the hips."""
    half_bend = np.radians(knees + 0 * TIMES)[:, None] / 2
    joints = {}
    for side, turn in (("left", 90), ("right", -90)):
        ankle = HALF_HIPS * towards(pelvis + turn)
        shin = THIGH * np.cos(half_bend) * UP
        joints[f"{side}_ankle"] = ankle
        joints[f"{side}_knee"] = ankle + shin + THIGH * np.sin(half_bend) * towards(pelvis)
        joints[f"{side}_hip"] = ankle + 2 * shin
        joints[f"{side}_shoulder"] = 2 * shin + TRUNK * UP + HALF_SHOULDERS * towards(trunk + turn)
    for side, aim, lift, angle in (("right", arm, rise, elbow), ("left", 0, free_rise, 180)):
        half = np.radians(angle + 0 * TIMES)[:, None] / 2
        along = UPPER_ARM * np.sin(half) * towards(aim, lift)
        out = UPPER_ARM * np.cos(half) * towards(aim, lift - 90)
        joints[f"{side}_elbow"] = joints[f"{side}_shoulder"] + along + out
        joints[f"{side}_wrist"] = joints[f"{side}_shoulder"] + 2 * along
    if racket:
        joints["racket"] = joints["right_wrist"] + racket * towards(arm, rise)
    points = np.stack(list(joints.values()), 1)[:: FPS // fps]
    return Motion(points, list(joints), fps, "m", "y")


def forehand(**changes):
    """A whole stroke: back around 1.9 s, then pelvis, trunk and arm in turn."""
    pose = dict(
        arm=ramp(-30, -160, 1.9, 0.12) + ramp(0, 180),
        rise=ramp(-10, -40, 2.3) + ramp(0, 60, 2.7),
        elbow=ramp(150, 110, 2.7),
        pelvis=ramp(0, -50, 1.9, 0.12) + ramp(0, 70, PEAK - 0.12, 0.05),
        trunk=ramp(0, -80, 1.9, 0.12) + ramp(0, 120, PEAK - 0.05, 0.05),
        knees=10 + bump(40, 2.2),
    )
    return puppet(**pose | changes)


def serve(**changes):
    """Half of the toss is at 1.6 s, the loaded position at 2.1 s, and the top at PEAK."""
    pose = dict(
        arm=0,
        rise=ramp(270, 180, 1.6, 0.12) + ramp(0, -180),
        free_rise=ramp(-60, 60, 1.6, 0.1) + ramp(0, -120, 2.35),
        knees=bump(60, 2.1, 0.1),
    )
    return puppet(**pose | changes)


def events(peaks, label="forehand"):
    return [Event(peak - 0.3, peak, peak + 0.3, label, 1.0, {}) for peak in peaks]


def measured(motion, label="forehand", hand="right", peak=PEAK):
    return TENNIS.measure(events([peak], label), motion, 0, hand)[0]
