"""How a sport describes what it measures. The docs and the page both take their words from here."""

from dataclasses import dataclass

import numpy as np

_TOO_ROUGH = "its error is about as large as the differences between players."
REASONS = {
    "flat": f"One camera does not measure depth, so it cannot be seen or {_TOO_ROUGH}",
    "estimated": f"The joints come from a depth camera or a pose estimator, so {_TOO_ROUGH}",
    "rate": f"The frame rate is so low that {_TOO_ROUGH}",
    "slowed": "It looks like slow motion, by a factor known only roughly. Give the true --fps.",
    "inapplicable": "It does not apply to this type.",
    "absent": "The recording does not track the point that it needs, such as the racket.",
    "units": "The recording's unit of length is not known. Give it with --units.",
    "side": "Which hand plays, or which way the athlete turns, is not known.",
    "lost": "A joint that it needs was lost or jumped about, or the recording cuts the action off.",
    "grounded": "The recording does not show the body rise and fall freely, as from a sensor suit.",
    "unclear": "The movement has no clear peak near that moment.",
    "implausible": "The tracking gave a value that no person reaches.",
}
"""Why a measure is empty. ``Event.empty`` holds these keys."""


@dataclass(frozen=True)
class Measure:
    """A number that describes how an event was performed.

    Attributes:
        key: Its name in ``Event.measures`` and in result files.
        sentence: What it is, for a layperson.
        decimals: How many are worth showing.
        limits: What a person can reach. A value outside is a fault of tracking, and is left out.
    """

    key: str
    title: str
    unit: str
    sentence: str
    decimals: int
    limits: tuple[float, float] = (-np.inf, np.inf)


@dataclass(frozen=True)
class Phase:
    """A part of an event. ``key`` is its name in ``Event.phases``."""

    key: str
    title: str
    sentence: str


@dataclass(frozen=True, eq=False)
class Curve:
    """A quantity to plot over a whole recording: ``values`` (T,), with NaN where it is unknown."""

    title: str
    unit: str
    values: np.ndarray


@dataclass(frozen=True)
class Range:
    """The lowest, the middle and the highest of several athletes' typical (median) values."""

    low: float
    typical: float
    high: float
    athletes: int


@dataclass(frozen=True)
class Reference:
    """What a group of athletes measured: ``ranges[label][measure key]``, where there is one.

    Attributes:
        title: Who they are, in a few words.
        credit: Whose data it is. Show it wherever the ranges are shown.
    """

    title: str
    credit: str
    ranges: dict[str, dict[str, Range]]
