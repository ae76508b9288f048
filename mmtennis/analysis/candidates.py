"""Find events by a sport's rule: every candidate that a window model does not reject."""

import numpy as np

from mmtennis.analysis.finder import SideTally, rule_of
from mmtennis.analysis.subject import Subject
from mmtennis.motion.take import RATE
from mmtennis.sports import Event


class Candidates:
    """The moments that the sport's rule proposes, as ``peaks`` of a ``curve``."""

    def __init__(self, subject: Subject) -> None:
        self.subject, self.model, self.take = subject, subject.model, subject.take
        self.layout, self.rule = self.model.clip.layout, rule_of(self.model)
        self.curve = self.rule.curve(self.take, self.layout)
        self.peaks = self.rule.candidates(self.curve)
        self.wait = max(self.rule.reach, (self.model.clip.window or (0, 0))[1])
        self.spacing = self.rule.reach * 2 / 3

    def events(self, peaks: np.ndarray, tally: SideTally) -> tuple[list[Event], str | None]:
        sides, subject = self.model.task.sport.sides, self.subject
        evidence = self.rule.side_evidence(self.take, self.layout, peaks)
        tally.evidence += evidence[subject.shows_both_sides(peaks)].sum()
        side = tally.given or sides[bool((tally.evidence or evidence.sum()) < 0)]
        events = self._classify(peaks, mirrored=side == sides[1])
        tally.told |= bool(subject.shows_both_sides(subject.peaks(events)).any())
        return events, side if tally.told else tally.given

    def _classify(self, peaks: np.ndarray, mirrored: bool) -> list[Event]:
        """Classify the candidates at ``peaks``."""
        if not len(peaks):
            return []
        spec, labels, sport = self.model.clip, self.model.labels, self.model.task.sport
        offset = self.subject.offset
        scores, _ = self.model.predict(spec.cut(self.take, peaks, mirrored))
        best = scores.argmax(1)
        events = []
        for peak, label, row in zip(peaks.tolist(), best, scores, strict=True):
            if labels[label] != sport.background:
                start, end = self.rule.extent(self.curve, peak)
                event = Event(
                    start=offset + start / RATE,
                    peak=offset + peak / RATE,
                    end=offset + end / RATE,
                    label=labels[label],
                    confidence=float(row[label]),
                    scores=dict(zip(labels, row.tolist(), strict=True)),
                )
                events.append(event)
        return events
