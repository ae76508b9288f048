"""How a sport describes what it measures. The docs and the page both take their words from here."""

from dataclasses import dataclass

REASONS = {
    "side": "Which way round the athlete is (in tennis, the racket hand) is not known.",
    "lost": "A joint that it needs was not tracked at that moment.",
    "untracked": "The recording does not hold the point that it needs.",
    "units": "The recording's unit of length is not known. Give it with --units.",
    "flat": "From one camera's picture, its error is as large as the differences between players.",
    "estimated": "From estimated joints, its error is as large as the differences between players.",
    "rate": "At this frame rate, its error is as large as the differences between players.",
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
    """

    key: str
    title: str
    unit: str
    sentence: str
    decimals: int


@dataclass(frozen=True)
class Phase:
    """A part of an event. ``key`` is its name in ``Event.phases``."""

    key: str
    title: str
    sentence: str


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
