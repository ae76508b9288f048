"""Where a take may hold jumps: short bursts of fast turning.

Height plays no part, since sensor suits and pose estimators do not record it.
"""

import numpy as np

from mmtennis.motion.filters import smooth
from mmtennis.motion.take import RATE, Take
from mmtennis.motion.turning import rightwards, turning_speed
from mmtennis.skeletons import Layout
from mmtennis.sports.sport import Rule

SMOOTHING = 0.15
"""Seconds. A flight then has one top, near its middle."""
TRUNK_WIDTHS = 0.42
"""The shoulders' and the hips' widths together, in body sizes."""
SLOWEST, FAST = 0.7, 1.6
"""Turns per second, after smoothing: the least in any jump, and what marks one without a model."""
SPACING, LONGEST_HALF = 0.6, 0.9
"""Seconds: between two jumps, and from a jump's top until it turns half as fast. A spin goes on."""
CLEAR = 1.2
"""Seconds from a jump at which the skater is only gliding."""


def _signed_speed(take: Take, layout: Layout) -> np.ndarray:
    speed = turning_speed(take.points, layout, RATE) * (take.tracked & ~take.cuts)
    return smooth(speed, SMOOTHING * RATE)


def turning_curve(take: Take, layout: Layout) -> np.ndarray:
    """Turns per second (T,). In 2D it is a rough guess, from how the trunk widens and narrows."""
    if take.dims == 3:
        return np.abs(_signed_speed(take, layout))
    width = rightwards(take.points, layout)[:, 0]
    steps = np.abs(np.diff(width, prepend=width[0])) * (take.tracked & ~take.cuts)
    # In one turn the width goes from full to nothing, or back, four times.
    return smooth(steps * RATE / (4 * TRUNK_WIDTHS), SMOOTHING * RATE)


def _is_brief(curve: np.ndarray, peaks: np.ndarray) -> np.ndarray:
    reach = round(LONGEST_HALF * RATE)
    around = np.pad(curve, reach)[peaks[:, None] + np.arange(2 * reach + 1)]
    slowest = np.maximum(around[:, :reach].min(1), around[:, reach:].min(1))
    return slowest < curve[peaks] / 2


def candidates(curve: np.ndarray) -> np.ndarray:
    from scipy.signal import find_peaks  # slow to import, and readers do not need it

    peaks, _ = find_peaks(curve, height=FAST, distance=SPACING * RATE, prominence=FAST / 2)
    return peaks[_is_brief(curve, peaks)]


def repeats(curve: np.ndarray, tracked: np.ndarray) -> np.ndarray:
    peaks = candidates(curve)
    return peaks if len(peaks) else (curve * tracked).argmax(0, keepdims=True)


def pauses(curve: np.ndarray, tracked: np.ndarray, peaks: np.ndarray) -> np.ndarray:
    """The fastest turn that is clear of ``peaks``, such as the step into a jump."""
    away = np.abs(np.arange(len(curve))[:, None] - peaks).min(1, initial=len(curve))
    frames = np.flatnonzero(tracked & (away > CLEAR * RATE))
    return frames[np.argsort(curve[frames])[-1:]]


def extent(curve: np.ndarray, peak: int) -> tuple[int, int]:
    """From where the turning starts to where it has been checked."""
    reach = round(LONGEST_HALF * RATE)
    before, after = curve[peak::-1][: reach + 1], curve[peak:][: reach + 1]
    back, on = (int(np.maximum(side, curve[peak] / 4).argmin()) for side in (before, after))
    least = round(SPACING / 2 * RATE)
    return max(peak - max(back, least), 0), min(peak + max(on, least), len(curve) - 1)


def anticlockwise_evidence(take: Take, layout: Layout, peaks: np.ndarray) -> np.ndarray:
    """A picture does not show which way a body turns. Only a model can tell, by the legs."""
    if take.dims == 2:
        return np.zeros(len(peaks))
    return _signed_speed(take, layout)[peaks.astype(np.intp)]


def possible(take: Take, layout: Layout, peaks: np.ndarray) -> np.ndarray:
    """Whether the body turns there as in a jump. In 2D the curve is too rough to rule one out."""
    if take.dims == 2:
        return np.ones(len(peaks), bool)
    curve, frames = turning_curve(take, layout), peaks.astype(np.intp)
    return (curve[frames] >= SLOWEST) & _is_brief(curve, frames)


ROTATION = Rule(
    curve=turning_curve,
    candidates=candidates,
    repeats=repeats,
    pauses=pauses,
    extent=extent,
    side_evidence=anticlockwise_evidence,
    reach=LONGEST_HALF,
    possible=possible,
    # Models learn from doubles and triples, and doubt a single. In 3D, ``possible`` backs them up.
    likely={3: 0.1, 2: 0.35},
)
