"""The formulas behind ``measures.MEASURES``, for many strokes at once.

Lengths are in the recording's unit and angles in degrees. A value is NaN if its joints were lost.
"""

import numpy as np

from mmtennis.motion.anatomy import length
from mmtennis.skeletons.layouts import SIDES
from mmtennis.sports.tennis.measures import SEQUENCE
from mmtennis.sports.tennis.timing import Timing
from mmtennis.sports.windows import Windows, median, nonzero

SMOOTHING = 0.025
"""Seconds, before taking an angle's extreme or a rate of change."""
WIND_UP = 0.8
"""Seconds before contact in which the body coils. It may start before the arm goes back."""
BACKSWING, FINISH = (-0.7, -0.2), (0, 0.5)
"""Seconds from contact. Fixed times, since a picture does not show well where phases end."""
CLEAR_PEAK = 1.1
"""How many times the speed at either end of ``SEQUENCE`` a peak must be."""
STILL = 0.01
"""Radians, or trunk lengths, per second. Less than this is rounding, not movement."""


def inner_angle(first: np.ndarray, corner: np.ndarray, last: np.ndarray) -> np.ndarray:
    """The angle at ``corner``: 180 where the three points lie in a line."""
    a, b = first - corner, last - corner
    cosine = np.einsum("...d,...d->...", a, b) / nonzero(length(a) * length(b))
    return np.degrees(np.arccos(cosine.clip(-1, 1)))


def _across(windows: Windows, part: str) -> np.ndarray:
    """The unit vector from the right ``part`` to the left one."""
    line = windows.joint(f"left_{part}") - windows.joint(f"right_{part}")
    return line / nonzero(length(line))[..., None]


def _bearing(vectors: np.ndarray) -> np.ndarray:
    """Where ``vectors`` point, in degrees, anticlockwise as seen from above."""
    return np.degrees(np.arctan2(vectors[..., 0], vectors[..., 2]))


def _wrap(degrees: np.ndarray) -> np.ndarray:
    return degrees - 360 * np.rint(degrees / 360)


def _unwrap(degrees: np.ndarray) -> np.ndarray:
    """``np.unwrap`` along frames, which a lost frame does not spoil from there on."""
    frames = np.where(np.isnan(degrees), 0, np.arange(degrees.shape[1]))
    held = np.take_along_axis(degrees, np.maximum.accumulate(frames, axis=1), 1)
    steps = np.nan_to_num(np.diff(held, axis=1, prepend=held[:, :1]))
    return degrees - 360 * np.rint(steps / 360).cumsum(1)


def _limb(windows: Windows, side: str, *parts: str) -> list[np.ndarray]:
    return [windows.joint(f"{side}_{part}") for part in parts]


def _peak_time(timing: Timing, speed: np.ndarray) -> np.ndarray:
    """Seconds from contact to the top of ``speed``, or infinity if it has no peak there."""
    windows, contact = timing.windows, timing.contact
    start, end = (contact + seconds for seconds in SEQUENCE)
    top = windows.top(speed, start, end)
    at_ends = np.maximum(windows.at(speed, start), windows.at(speed, end))
    time = windows.time_of_top(speed, start, end) - contact
    return np.where(top <= CLEAR_PEAK * at_ends + STILL, np.inf, time)


def _in_any_view(timing: Timing, hand: str, coiling: np.ndarray) -> dict[str, np.ndarray]:
    windows, contact = timing.windows, timing.contact
    legs = [_limb(windows, side, "hip", "knee", "ankle") for side in SIDES]
    knees = np.mean([180 - inner_angle(*leg) for leg in legs], axis=0)
    elbow = inner_angle(*_limb(windows, hand, "shoulder", "elbow", "wrist"))

    # No floor is recorded. The lower ankle stands on it for most of the time before contact.
    lower_ankle = np.minimum(*(ankle[..., 1] for _, _, ankle in legs))
    floor = median(lower_ankle, windows.between(contact - WIND_UP, contact))
    height = windows.at(windows.joint(f"{hand}_wrist")[..., 1], contact) - floor

    feet = windows.joint("left_ankle") - windows.joint("right_ankle")
    wrist_speed = length(windows.rate_of(windows.joint(f"{hand}_wrist"), SMOOTHING))
    return {
        "swing_duration": timing.phases["follow_through"][1] - timing.phases["forward_swing"][0],
        "contact_height": height,
        "toss_time": contact - timing.release,
        "elbow_angle": windows.at(elbow, contact),
        "knee_bend": windows.top(windows.smooth(knees, SMOOTHING), coiling, contact),
        "stance_width": windows.at(length(feet[..., ::2]), contact),
        "wrist_peak_time": _peak_time(timing, wrist_speed / timing.trunk),
    }


def _levels(timing: Timing) -> dict[str, np.ndarray]:
    """Heights in trunk lengths need no unit, no feet and no depth, so a picture shows them best."""
    windows, contact = timing.windows, timing.contact
    level = 100 * timing.wrist[..., 1] / timing.trunk
    smoothed = windows.smooth(level, SMOOTHING)

    def highest(start: float, end: float) -> np.ndarray:
        """Between these seconds from contact, if the recording holds the middle of them."""
        middle = contact + (start + end) / 2
        is_held = (windows.first <= middle) & (middle <= windows.last)
        return np.where(is_held, windows.top(smoothed, contact + start, contact + end), np.nan)

    return {
        "backswing_level": highest(*BACKSWING),
        "contact_level": windows.at(level, contact),
        "finish_level": np.where(timing.overhead, np.nan, highest(*FINISH)),
    }


def _in_depth(timing: Timing, coiling: np.ndarray) -> dict[str, np.ndarray]:
    windows, contact = timing.windows, timing.contact
    hips, shoulders = _across(windows, "hip"), _across(windows, "shoulder")
    pelvis, trunk = _bearing(hips), _bearing(shoulders)
    x, _, z = np.moveaxis(timing.wrist, 2, 0)
    # The pelvis faces a right angle clockwise of its line from right to left.
    ahead = z * np.sin(np.radians(pelvis)) - x * np.cos(np.radians(pelvis))

    # The body unwinds the way that the wrist circles it: +1 for a right-hander's forehand.
    circling = z * np.gradient(x, axis=1) - x * np.gradient(z, axis=1)
    swinging = windows.between(contact - 0.2, contact + 0.1)
    way = np.sign(np.nansum(circling * swinging, axis=1))
    # Overhead it passes above the body, which then turns as for a forehand.
    way = np.where(timing.overhead, -1 if timing.hand == "left" else 1, way)[:, None]
    turned = way * windows.smooth(_unwrap(trunk), SMOOTHING)
    twist = way * windows.smooth(_wrap(pelvis - trunk), SMOOTHING)
    return {
        "contact_distance": windows.at(ahead, contact),
        "shoulder_turn": np.maximum(
            windows.at(turned, contact) + windows.top(-turned, coiling, contact), 0
        ),
        "separation": windows.top(twist, coiling, contact),
        "pelvis_peak_time": _peak_time(timing, length(windows.rate_of(hips, SMOOTHING))),
        "trunk_peak_time": _peak_time(timing, length(windows.rate_of(shoulders, SMOOTHING))),
    }


def kinematics(timing: Timing, hand: str) -> dict[str, np.ndarray]:
    """Each stroke's value by measure, but for top speeds and, in 2D, for what needs depth."""
    coiling = timing.contact - WIND_UP
    # A recording that starts in the swing does not show how far the body had coiled.
    coiling[timing.contact - timing.windows.first < WIND_UP / 2] = np.nan
    values = _in_any_view(timing, hand, coiling) | _levels(timing)
    return values | _in_depth(timing, coiling) if timing.windows.motion.dims == 3 else values
