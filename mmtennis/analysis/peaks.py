"""From a model's scores for every moment to its likely moments."""

from dataclasses import dataclass
from functools import cache
from statistics import median

import numpy as np

from mmtennis.analysis.finder import rule_of
from mmtennis.motion.moments import CLEAR, STEP
from mmtennis.motion.take import RATE, Take
from mmtennis.runtime.predictor import Predictor

SPACING = 0.4
"""Seconds on either side in which a peak must be the likeliest."""
CROWDED = 0.9
"""Within these seconds of a likelier peak, a peak must be clear: a backswing makes a weak one."""
POOLED, SNAP = 0.14, 0.14
"""Seconds around a peak: whose answers are averaged, and in which it moves to the curve's top."""
FIDGET_OF_KIND, FIDGET = 0.65, 0.5
"""A weak peak is a fidget under these shares of the clear ones' usual height on the curve: of those
of its own class, or without them, of all."""
UNSEEN_START = 0.2
"""Seconds. Before that, a recording does not show how a movement began, so a peak must be clear."""


@dataclass(frozen=True, eq=False)
class Peak:
    """A likely moment, with the probabilities ``joint`` (2, K) of its side and class.

    ``pace`` is how fast it seems to run against real time.
    """

    start: float
    frame: float
    end: float
    likelihood: float
    joint: np.ndarray
    pace: float = 1.0
    slowed: bool = False


def maxima(values: np.ndarray, reach: int) -> np.ndarray:
    from scipy.ndimage import maximum_filter1d  # slow to import, and readers do not need it

    return maximum_filter1d(values, 2 * reach + 1)


def scan(model: Predictor, take: Take, curve: np.ndarray, least: float) -> list[Peak]:
    """The peaks that are at ``least`` so likely, and the likeliest one in any case."""
    logits, joint, pace = model.score_moments(take)
    logits = np.where((take.tracked & ~take.cuts)[::STEP], logits, -30)
    likelihood, per_second = 1 / (1 + np.exp(-logits)), RATE / STEP
    is_top = logits == maxima(logits, round(SPACING * per_second))
    is_top &= (likelihood >= CLEAR) | (logits == maxima(logits, round(CROWDED * per_second)))
    steps = np.flatnonzero(is_top & (likelihood >= min(least, likelihood.max())))
    steps = steps[np.diff(steps, prepend=-2) > 1]  # the first of equally likely moments
    rule, peaks = rule_of(model), []
    pooled, snap = round(POOLED * per_second), round(SNAP * RATE)
    for step in steps.tolist():
        near = slice(max(step - pooled, 0), step + pooled + 1)
        weights = likelihood[near] / likelihood[near].sum()
        first = max(STEP * step - snap, 0)
        frame = first + int(curve[first : STEP * step + STEP + snap].argmax())
        start, end = rule.extent(curve, frame)
        scores = model.probabilities(weights[None] @ joint[near].reshape(len(weights), -1))
        seeming = float(np.exp(weights @ pace[near]))
        peaks.append(
            Peak(start, frame, end, float(likelihood[step]), scores.reshape(2, -1), seeming)
        )
    return peaks


def events_among(model: Predictor, peaks: list[Peak], least: float) -> list[Peak]:
    """Those that are at ``least`` so likely, and are not of the background class."""
    is_event = np.array(model.info.labels) != model.task.sport.background
    return [p for p in peaks if p.likelihood >= least and p.joint[:, is_event].sum() > 0.5]


def without_gestures(peaks: list[Peak], curve: np.ndarray, plain: float) -> list[Peak]:
    """A weak peak must be about as vigorous as the clear ones, or else ``plain``ly of one class."""
    heights = {peak: float(curve[min(int(peak.frame), len(curve) - 1)]) for peak in peaks}
    kinds = {peak: int(peak.joint.sum(0).argmax()) for peak in peaks}
    clear = {peak for peak in peaks if peak.likelihood >= CLEAR and not peak.slowed}

    @cache
    def lowest(kind: int) -> float:
        if len(alike := [heights[peak] for peak in clear if kinds[peak] == kind]) > 1:
            return FIDGET_OF_KIND * median(alike)
        return FIDGET * median(heights[peak] for peak in clear)

    def counts(peak: Peak) -> bool:
        if peak.frame < UNSEEN_START * RATE and peak.likelihood < CLEAR:
            return False
        if len(clear) < 2 or peak.slowed:
            return peak.joint.sum(0).max() >= plain
        return heights[peak] >= lowest(kinds[peak])

    return [peak for peak in peaks if peak in clear or counts(peak)]
