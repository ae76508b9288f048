"""Where the events are, and what they are: every candidate that the model does not reject."""

from dataclasses import dataclass

import numpy as np

from mmtennis.analysis.subject import Subject
from mmtennis.motion.take import RATE
from mmtennis.runtime.predictor import Predictor
from mmtennis.sports import Event
from mmtennis.sports.sport import Rule
from mmtennis.utils.errors import InputError


def rule_of(model: Predictor) -> Rule:
    if model.task.rule is None:
        noun = model.task.sport.noun
        raise InputError(
            f"{model.name}: classifies whole recordings, and finds no {noun}s. Use mmtennis classify."
        )
    return model.task.rule


@dataclass
class SideTally:
    """What a person's events so far say of their side.

    Attributes:
        given: The side that the user named, which settles it.
        evidence: Positive for the sport's usual side.
        told: Whether both sides were in view in any event.
    """

    given: str | None
    evidence: float = 0.0
    told: bool = False


class Candidates:
    """The moments that the sport's rule proposes, as ``peaks`` of a ``curve``."""

    def __init__(self, subject: Subject) -> None:
        self.subject, self.model, self.take = subject, subject.model, subject.take
        self.layout, self.rule = self.model.clip.layout, rule_of(self.model)
        self.curve = self.rule.curve(self.take, self.layout)
        self.peaks = self.rule.candidates(self.curve)

    def events(self, peaks: np.ndarray, tally: SideTally) -> tuple[list[Event], str | None]:
        """The events at ``peaks``, not yet measured, and the side. They are added to ``tally``."""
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
        events = []
        for peak, label, row in zip(peaks.tolist(), scores.argmax(1), scores, strict=True):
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


def find_events(subject: Subject, side: str | None) -> tuple[list[Event], str | None, np.ndarray]:
    """A whole recording's events, its side if that is sure, and the curve they were found in."""
    found = Candidates(subject)
    return *found.events(found.peaks, SideTally(side)), found.curve
