"""What the two ways of finding events share."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from mmtennis.runtime.predictor import Predictor
from mmtennis.sports import Event
from mmtennis.sports.sport import Rule
from mmtennis.utils.errors import InputError


def rule_of(model: Predictor) -> Rule:
    if model.task.rule is None:
        noun = model.task.sport.noun
        raise InputError(
            f"{model.name}: finds no {noun}s, and only names recordings. Use mmtennis classify."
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


class Finder(Protocol):
    """The moments of one person's take at which an event may peak.

    Attributes:
        curve: The sport's measure of activity at each frame.
        peaks: Those frames.
        wait: Seconds after a peak beyond which later frames do not change it.
        spacing: Seconds that two peaks are apart at least.
    """

    curve: np.ndarray
    peaks: np.ndarray
    wait: float
    spacing: float

    def events(self, peaks: np.ndarray, tally: SideTally) -> tuple[list[Event], str | None]:
        """The events at ``peaks``, not yet measured, and the side. They are added to ``tally``."""
