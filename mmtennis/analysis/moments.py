"""Find events with a model that scores every moment of a recording."""

import numpy as np

from mmtennis.analysis.finder import SideTally, rule_of
from mmtennis.analysis.peaks import SPACING, Peak, events_among, scan, without_gestures
from mmtennis.analysis.slow_motion import slowed_by, with_second_look, with_slow_stretches
from mmtennis.analysis.subject import Subject
from mmtennis.motion.moments import CLEAR, STEP
from mmtennis.motion.take import RATE
from mmtennis.sports import Event
from mmtennis.sports.events import split_style

LIKELY, LIKELY_ALONE = 0.5, 0.4
"""The probability of a peak that makes an event: as a rule, and if it is alone."""
CUT_OFF = 0.3
"""Seconds. A peak nearer to the recording's end may not have happened, and counts only alone."""
DOUBT = 0.02
"""Added to each side's probability, so that no single event outvotes several others."""
SURE = np.log(4)
"""The evidence, in log odds, from which a side is named."""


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
        found = scan(self.model, take, self.curve, likely)
        if whole:
            found = with_second_look(self.model, take, found, likely)
        self.likeliest = max(found, key=lambda peak: peak.likelihood)
        ended = [peak for peak in found if peak.frame < len(self.curve) - CUT_OFF * RATE]
        found = events_among(self.model, ended, likely)
        if whole and not (found or self.rule.likely):
            found = events_among(self.model, [self.likeliest], LIKELY_ALONE)
        if whole:
            found = with_slow_stretches(self.model, take, self.curve, found)
        if self.rule.plain:
            found = without_gestures(found, self.curve, self.rule.plain)
        self.slowed_by = slowed_by(found)
        self.found = {peak.frame: peak for peak in sorted(found, key=lambda peak: peak.frame)}
        self.peaks = np.array(list(self.found), float)
        if self.rule.possible and found:
            self.peaks = self.peaks[self.rule.possible(take, layout, self.peaks)]

    def repeats(self) -> list[Peak]:
        """The events of a recording that is said to hold some, or else its likeliest moment."""
        return [self.found[frame] for frame in self.peaks.tolist()] or [self.likeliest]

    def scores_at(self, frame: float) -> np.ndarray:
        """The probability of each label at any frame, shaped (1, labels)."""
        joint = self.model.score_moments(self.subject.take).joint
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
            slowed=self.slowed_by * peak.slowed,
        )
