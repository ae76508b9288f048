"""Measures in metres and seconds."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mmtennis.motion.anatomy import length
from mmtennis.motion.filters import smooth
from mmtennis.motion.gaps import bridge, long_runs
from mmtennis.motion.motion import METRES_PER_UNIT

BODY_METRES = (0.45, 1.9)
"""Body sizes that a stated unit may give: from a toddler's to a giant's."""
LIKELY_METRES = {"mm": (0.55, 1.7), "cm": (0.55, 1.7), "in": (0.9, 1.7), "m": (0.9, 1.7)}
"""Those that an unstated one is taken to give. Rigs of arbitrary scale and coordinates from 0 to 1
would pass for a child in inches or metres."""
FASTEST_WRIST = 20.0
"""Metres per second. A professional's serve reaches about two thirds of it."""
SMOOTHING, REACH = 0.01, 0.4
"""Seconds: against marker noise, and around the peak in which the wrist is fastest."""
MOMENTUM = 0.06
"""Seconds in which a swinging hand's velocity can fall to 1/e of itself, or turn away as far."""
LONGEST_GUESS = 0.05
"""Seconds of jumps or gaps over which a velocity is bridged."""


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


def _is_jump(steps: np.ndarray, fps: float) -> np.ndarray:
    """Which ``steps`` (N, D) the joint neither builds up to nor follows through on."""
    count = max(round(fps / 30), 1)
    padded = np.pad(np.nan_to_num(steps), ((count, count), (0, 0)))
    usual = np.median(sliding_window_view(padded, count, axis=0), axis=2)
    before, after = ((steps * side).sum(1) for side in (usual[: len(steps)], usual[count + 1 :]))
    apart = (count + 1) / 2 / fps
    return np.maximum(before, after) < np.exp(-apart / MOMENTUM) * np.square(steps).sum(1)


def speeds(track: np.ndarray, fps: float) -> np.ndarray:
    """The speed of ``track`` (T, D) from each frame to the next (T - 1,), in its units a second.

    A tracking jump is no movement: it takes the velocity on either side of it. The speed is NaN
    where the joint is lost, or jumps about, for longer than a moment.
    """
    steps = np.diff(track, axis=0)
    lost = np.isnan(steps[:, 0])
    steps = bridge(steps, ~(lost | _is_jump(steps, fps)))
    speed = length(smooth(steps, SMOOTHING * fps)) * fps
    speed[long_runs(lost, LONGEST_GUESS * fps + 1)] = np.nan
    return speed


def peak_speed(track: np.ndarray, fps: float, time: float, units: str | None) -> float | None:
    """The top speed of a wrist's ``track`` (T, 3) near ``time``, in m/s, if it can be told."""
    part = track[max(round((time - REACH) * fps), 0) : round((time + REACH) * fps) + 1]
    if units is None or len(part) < 2:
        return None
    speed = speeds(part, fps) * METRES_PER_UNIT[units]
    top = int(np.nan_to_num(speed).argmax())
    # A gap next to the fastest step, or where the event peaks, may hide a faster one.
    middle = round(min(time, REACH) * fps)
    near = [speed[max(frame - 1, 0) : frame + 2] for frame in (top, middle)]
    if np.isnan(np.concatenate(near)).any() or not 0 < speed[top] <= FASTEST_WRIST:
        return None
    return float(speed[top])
