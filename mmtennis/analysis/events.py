"""Where a person's events are, and what they are, in the way that the model names."""

import numpy as np

from mmtennis.analysis.candidates import Candidates
from mmtennis.analysis.finder import Finder, SideTally
from mmtennis.analysis.moments import Moments
from mmtennis.analysis.subject import Subject
from mmtennis.sports import Event


def finder_for(subject: Subject, *, live: bool = False) -> Finder:
    if subject.model.task.learned:
        return Moments(subject, whole=not live)
    return Candidates(subject)


def find_events(subject: Subject, side: str | None) -> tuple[list[Event], str | None, np.ndarray]:
    """A whole recording's events, its side if that is sure, and the curve they were found in."""
    found = finder_for(subject)
    return *found.events(found.peaks, SideTally(side)), found.curve
