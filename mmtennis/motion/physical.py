"""Measures in metres and seconds."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mmtennis.motion.anatomy import length
from mmtennis.motion.filters import smooth
from mmtennis.motion.gaps import bridge, long_runs
from mmtennis.motion.motion import METRES_PER_UNIT

BODY_METRES = (0.45, 1.9)
"""Body sizes that a stated unit may give: from a toddler's to a giant's."""
LIKELY_METRES = {"mm": (0.575, 1.7), "cm": (0.575, 1.7), "in": (0.9, 1.7), "m": (0.9, 1.7)}
"""Those that an unstated one is taken to give. Rigs of arbitrary scale and coordinates from 0 to 1
would pass for a child in inches or metres."""
FASTEST_WRIST = 20.0
"""Metres per second. A professional's serve reaches about two thirds of it."""
SMOOTHING, REACH = 0.01, 0.4
"""Seconds: against marker noise, and around the peak in which the wrist is fastest."""
SWING = 0.15
"""Seconds on either side of the peak that must be tracked for a top speed."""
MOMENTUM = 0.06
"""Seconds in which a swinging hand's velocity can fall to 1/e of itself, or turn away as far."""
LONGEST_GUESS = 0.05
"""Seconds of a gap that cannot hide the top of a swing."""


def fitting_units(body_size: float) -> list[str]:
    """The units in which ``body_size`` could be a human's."""
    low, high = BODY_METRES
    return [unit for unit, metres in METRES_PER_UNIT.items() if low <= body_size * metres <= high]


def infer_units(body_size: float) -> str | None:
    """The common unit in which ``body_size`` is a human's, if there is just one.

    63 may be a child in centimetres or a tall adult in inches.
    """
    likely = [
        unit
        for unit, (low, high) in LIKELY_METRES.items()
        if low <= body_size * METRES_PER_UNIT[unit] <= high
    ]
    return likely[0] if len(likely) == 1 else None


def _neighbours(steps: np.ndarray, fps: float) -> np.ndarray:
    """The median step in the 1/30 s before and after each of ``steps``, shaped (2, N, D)."""
    count = max(round(fps / 30), 1)
    padded = np.pad(steps, ((count, count), (0, 0)))
    usual = np.median(sliding_window_view(padded, count, axis=0), axis=2)
    return np.stack([usual[: len(steps)], usual[count + 1 :]])


def _jumps(steps: np.ndarray, fps: float) -> np.ndarray:
    """Which ``steps`` (N, D) the joint does not both build up to and follow through on."""
    sizes, kept = length(steps), np.exp(-1 / min(fps, 35) / MOMENTUM)

    def unsupported(sides: np.ndarray) -> np.ndarray:
        return (sides * steps).sum(2).max(0) < kept * np.square(sizes)

    # A tracker may take two steps to catch up. They bear each other out, but start from rest or
    # end in it, and what only a jump bears out is one too.
    sides = _neighbours(steps, fps)
    jumps = unsupported(sides) | (length(sides).min(0) < kept**2.5 * sizes)
    return jumps | unsupported(_neighbours(steps * ~jumps[:, None], fps))


def frame_speeds(track: np.ndarray, fps: float) -> np.ndarray:
    """The speed of ``track`` (T, D) from each frame to the next (T - 1,), in its units a second.

    A tracking jump is no movement: it is slowed to the velocity around it. The speed is NaN
    where the joint is lost for longer than a moment.
    """
    missing = np.isnan(track[:, 0])
    gaps = long_runs(missing, max(LONGEST_GUESS * fps, 2))
    steps, lost = np.diff(bridge(track, ~missing), axis=0), gaps[1:] | gaps[:-1]
    steps[lost] = 0
    real = bridge(steps, ~(lost | _jumps(steps, fps)))
    steps = np.where((length(real) < length(steps))[:, None], real, steps)
    speed = length(smooth(steps, SMOOTHING * fps)) * fps
    speed[lost] = np.nan
    return speed


def peak_speed(
    track: np.ndarray, fps: float, time: float, units: str | None, fastest: float = FASTEST_WRIST
) -> float | None:
    """The top speed of ``track`` (T, 3) near ``time``, in m/s, if it is seen and possible."""
    first, end = max(round((time - REACH) * fps), 0), round((time + REACH) * fps) + 1
    part, context = track[first:end], round(SWING * fps)  # a jump is told by what surrounds it
    if units is None or len(part) < 2:
        return None
    lead = min(first, context)
    speed = frame_speeds(track[first - lead : end + context], fps)[lead : lead + len(part) - 1]
    speed *= METRES_PER_UNIT[units]
    top = int(np.nan_to_num(speed).argmax())
    middle, reach = round(min(time, REACH) * fps), round(SWING * fps)
    swing = slice(max(middle - reach, 0), middle + reach)
    # A gap may hide a faster step, and so may a jump that covers most of the swing.
    hidden = np.isnan(speed[max(top - 1, 0) : top + 2]).any() or np.isnan(speed[swing]).any()
    travelled = length(np.nansum(np.diff(part, axis=0)[swing], axis=0)) * METRES_PER_UNIT[units]
    jumped = speed[swing].sum() / fps < travelled / 2
    return None if hidden or jumped or not 0 < speed[top] <= fastest else float(speed[top])
