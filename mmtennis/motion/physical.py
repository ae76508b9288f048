"""Measures in metres and seconds."""

import numpy as np

from mmtennis.motion.motion import METRES_PER_UNIT
from mmtennis.motion.take import smooth

BODY_METRES = (0.9, 1.7)
"""Body sizes from a child's to a very tall adult's."""
SMOOTHING, REACH = 0.01, 0.4
"""Seconds: against marker noise, and around the peak in which the wrist is fastest."""


def infer_units(body_size: float) -> str | None:
    """The common unit in which ``body_size`` is a human's. Rigs of arbitrary scale have none."""
    for units in ("mm", "cm", "in", "m"):
        if BODY_METRES[0] <= body_size * METRES_PER_UNIT[units] <= BODY_METRES[1]:
            return units
    return None


def peak_speed(track: np.ndarray, fps: float, time: float, units: str | None) -> float | None:
    """The top speed of ``track`` (T, 3) near ``time``, in m/s, at the recording's own rate."""
    part = track[max(round((time - REACH) * fps), 0) : round((time + REACH) * fps) + 1]
    speed = np.linalg.norm(np.diff(smooth(part, SMOOTHING * fps), axis=0), axis=1)
    if units is None or np.isnan(speed).all():
        return None
    return float(np.nanmax(speed) * fps * METRES_PER_UNIT[units])
