"""Find events with a model that scores every moment of a recording."""

from dataclasses import dataclass, replace

import numpy as np

from mmtennis.analysis.finder import SideTally, rule_of
from mmtennis.analysis.subject import Subject
from mmtennis.motion.moments import CLEAR, STEP
from mmtennis.motion.take import RATE, Take, resample
from mmtennis.runtime.predictor import Predictor
from mmtennis.sports import Event
from mmtennis.sports.events import SLOW_PACE, split_style

LIKELY, LIKELY_ALONE, LIKELY_SLOWED = 0.5, 0.4, 0.6
"""The probability of a peak that makes an event: as a rule, if it is alone, in slow motion."""
SPACING = 0.4
"""Seconds on either side in which a peak must be the likeliest."""
CROWDED = 0.9
"""Within these seconds of a likelier peak, a peak must be clear: a backswing makes a weak one."""
POOLED, SNAP = 0.14, 0.14
"""Seconds around a peak: whose answers are averaged, and in which it moves to the curve's top."""
SHORTEST_SLOWED, SLOWED_REACH = 3.0, 1.5
"""Seconds: of a recording that can hold a slowed event, and on either side of such an event."""
STILL_SLOW = 1.5
"""Beside an event that is plainly slowed, the rule's limit for slow motion is this much higher."""
CUT_OFF = 0.3
"""Seconds. A peak nearer to the recording's end may not have happened, and counts only alone."""
DOUBT = 0.02
"""Added to each side's probability, so that no single event outvotes several others."""
SURE = np.log(4)
"""The evidence, in log odds, from which a side is named."""


@dataclass(frozen=True, eq=False)
class Peak:
    """A likely moment, with the probabilities ``joint`` (2, K) of its side and class."""

    start: float
    frame: float
    end: float
    likelihood: float
    joint: np.ndarray
    slowed: bool = False


def _maxima(values: np.ndarray, reach: int) -> np.ndarray:
    from scipy.ndimage import maximum_filter1d  # slow to import, and readers do not need it

    return maximum_filter1d(values, 2 * reach + 1)


def _scan(model: Predictor, take: Take, curve: np.ndarray, least: float) -> list[Peak]:
    """The peaks that are at ``least`` so likely, and the likeliest one in any case."""
    logits, joint = model.score_moments(take)
    logits = np.where(take.tracked[::STEP], logits, -30)
    likelihood, per_second = 1 / (1 + np.exp(-logits)), RATE / STEP
    is_top = logits == _maxima(logits, round(SPACING * per_second))
    is_top &= (likelihood >= CLEAR) | (logits == _maxima(logits, round(CROWDED * per_second)))
    steps = np.flatnonzero(is_top & (likelihood >= min(least, likelihood.max())))
    steps = steps[np.diff(steps, prepend=-2) > 1]  # the first of equally likely moments
    rule, peaks = rule_of(model), []
    pooled, snap = round(POOLED * per_second), round(SNAP * RATE)
    for step in steps.tolist():
        near = slice(max(step - pooled, 0), step + pooled + 1)
        mean = np.tensordot(likelihood[near] / likelihood[near].sum(), joint[near], 1)
        first = max(STEP * step - snap, 0)
        frame = first + int(curve[first : STEP * step + STEP + snap].argmax())
        start, end = rule.extent(curve, frame)
        scores = model.probabilities(mean.reshape(1, -1)).reshape(mean.shape)
        peaks.append(Peak(start, frame, end, float(likelihood[step]), scores))
    return peaks


def _sped_up(take: Take) -> Take:
    points = resample(take.points, SLOW_PACE * RATE)
    frames = np.minimum(np.arange(len(points)) * SLOW_PACE, len(take.points) - 1)
    flags = {key: getattr(take, key)[frames] for key in ("confidence", "tracked", "cuts")}
    return replace(take, points=points, **flags)


class Moments:
    """The model's own peaks. A ``whole`` recording is also searched for slow motion."""

    spacing = SPACING

    def __init__(self, subject: Subject, *, whole: bool) -> None:
        self.subject, self.model, self.sport = subject, subject.model, subject.sport
        self.rule, layout, take = rule_of(self.model), self.model.clip.layout, subject.take
        self.wait = (self.model.clip.window or (0, 0))[1]
        self.is_event = np.array(self.model.info.labels) != self.sport.background
        self.curve = self.rule.curve(take, layout)
        likely = self.rule.likely.get(take.dims, LIKELY)
        found = _scan(self.model, take, self.curve, likely)
        self.likeliest = max(found, key=lambda peak: peak.likelihood)
        ended = [peak for peak in found if peak.frame < len(self.curve) - CUT_OFF * RATE]
        found = self._events_among(ended, likely)
        if whole and not (found or self.rule.likely):
            found = self._events_among([self.likeliest], LIKELY_ALONE)
        if whole and len(self.curve) >= SHORTEST_SLOWED * RATE:
            found = self._with_slowed(found)
        found = list(filter(self._is_plain, found))
        self.found = {peak.frame: peak for peak in sorted(found, key=lambda peak: peak.frame)}
        self.peaks = np.array(list(self.found), float)
        if self.rule.possible and found:
            self.peaks = self.peaks[self.rule.possible(take, layout, self.peaks)]

    def _events_among(self, peaks: list[Peak], least: float) -> list[Peak]:
        return [p for p in peaks if p.likelihood >= least and p.joint[:, self.is_event].sum() > 0.5]

    def _is_plain(self, peak: Peak) -> bool:
        is_clear = peak.likelihood >= CLEAR and not peak.slowed
        return is_clear or peak.joint.sum(0).max() >= self.rule.plain

    def _with_slowed(self, found: list[Peak]) -> list[Peak]:
        """Where a stretch is slow, an event of the sped-up take replaces those around it."""
        reach, limit = round(SLOWED_REACH * RATE), self.rule.slow_below
        if (fastest := _maxima(self.curve, reach)).min() >= limit:
            return found
        take = _sped_up(self.subject.take)
        faster = _scan(self.model, take, self.rule.curve(take, self.model.clip.layout), LIKELY)
        speeds = {}
        for peak in self._events_among(faster, LIKELY_SLOWED):
            start, frame, end = (SLOW_PACE * at for at in (peak.start, peak.frame, peak.end))
            slowed = replace(peak, start=start, frame=frame, end=end, slowed=True)
            speeds[slowed] = fastest[min(int(frame), len(fastest) - 1)]
        if min(speeds.values(), default=limit) >= limit:
            return found
        slow = [peak for peak, speed in speeds.items() if speed < STILL_SLOW * limit]
        others = [p for p in found if all(abs(p.frame - s.frame) > reach for s in slow)]
        if 2 * len(slow) < len(others):  # a few soft events among quick ones
            return found
        return others + slow

    def repeats(self) -> list[Peak]:
        """The events of a recording that is said to hold some, or else its likeliest moment."""
        return [self.found[frame] for frame in self.peaks.tolist()] or [self.likeliest]

    def scores_at(self, frame: float) -> np.ndarray:
        """The probability of each label at any frame, shaped (1, labels)."""
        _, joint = self.model.score_moments(self.subject.take)
        logits = joint[min(int(frame / STEP), len(joint) - 1)].reshape(1, -1)
        return self.model.probabilities(logits).reshape(1, 2, -1).sum(1) @ self.model.class_labels

    def events(self, peaks: np.ndarray, tally: SideTally) -> tuple[list[Event], str | None]:
        found = [self.found[frame] for frame in peaks.tolist()]
        scores, side = self.name(found, tally)
        return [self._event(peak, row) for peak, row in zip(found, scores, strict=True)], side

    def name(self, found: list[Peak], tally: SideTally) -> tuple[np.ndarray, str | None]:
        """Each peak's probabilities (N, K), given all that is known of the side, and that side."""
        joint = np.array([peak.joint for peak in found]).reshape(-1, 2, len(self.is_event))
        sides = joint[..., self.is_event].sum(2)
        sides = sides / (sides.sum(1, keepdims=True) + 1e-12) + DOUBT
        evidence, frames = np.log(sides[:, 0] / sides[:, 1]), np.array([p.frame for p in found])
        telling = np.where(
            evidence > 0, *(self.subject.shows_side(frames, s) for s in self.sport.sides)
        )
        tally.evidence += float(evidence[telling].sum())
        usual, other = self.sport.sides
        odds = np.clip(tally.evidence or evidence.sum(), -20, 20)
        belief = float(tally.given == usual) if tally.given else 1 / (1 + np.exp(-odds))
        # Each peak's own view of the side gives way to the one pooled over the player's events.
        scores = (joint / sides[..., None] * np.array([[belief], [1 - belief]])).sum(1)
        side = (usual if odds > 0 else other) if abs(tally.evidence) >= SURE else None
        return scores / scores.sum(1, keepdims=True), tally.given or side

    def _event(self, peak: Peak, classes: np.ndarray) -> Event:
        best = int(((classes * self.is_event) @ self.model.class_labels).argmax())
        trust = min(peak.likelihood / CLEAR, 1)
        scores = trust * classes @ self.model.class_labels + (1 - trust) / len(self.model.labels)
        kind = self.model.info.labels[int((classes * self.model.class_labels[:, best]).argmax())]
        offset, last = self.subject.offset, len(self.curve) - 1
        return Event(
            start=offset + float(peak.start) / RATE,
            peak=offset + min(peak.frame, last) / RATE,
            end=offset + min(peak.end, last) / RATE,
            label=self.model.labels[best],
            confidence=float(scores[best]),
            scores=dict(zip(self.model.labels, scores.tolist(), strict=True)),
            style=split_style(kind)[1],
            slowed=peak.slowed,
        )
