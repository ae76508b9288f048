"""One event of a recording, whatever the sport. Times are seconds from the first frame."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self


@dataclass(frozen=True)
class Event:
    """What a model says of a stroke or a jump. Each sport's subclass adds its own fields.

    Attributes:
        style: A kind of the label, such as a backhand's ``slice``.
        slowed: 0, or in slow motion about how many times it is slowed: too rough for speeds.
        player: The name of one of the analysis's players.
        contact: The estimated time of its key moment, such as the racket meeting the ball.
        phases: The start and end of those of the sport's phases that were found. They may
            overlap, and a moment starts and ends at the same time.
        measures: A value for each of the sport's measures, or ``None``.
        empty: For each measure that is ``None``, why: a key of ``measures.REASONS``.
    """

    start: float
    peak: float
    end: float
    label: str
    confidence: float
    scores: dict[str, float] = field(repr=False)
    style: str | None = field(default=None, kw_only=True)
    slowed: int = field(default=0, kw_only=True)
    player: str = field(default="0", kw_only=True)
    contact: float | None = field(default=None, kw_only=True)
    phases: dict[str, tuple[float, float]] = field(default_factory=dict, repr=False, kw_only=True)
    measures: dict[str, float | None] = field(default_factory=dict, repr=False, kw_only=True)
    empty: dict[str, str] = field(default_factory=dict, repr=False, kw_only=True)

    def stretched(self, factor: float) -> Self:
        """With all its times multiplied by ``factor``."""
        times = {key: getattr(self, key) for key in ("start", "peak", "end", "contact")}
        changes: dict[str, Any] = {key: time and time * factor for key, time in times.items()}
        phases = {key: (start * factor, end * factor) for key, (start, end) in self.phases.items()}
        return replace(self, phases=phases, **changes)

    def without(self, keys: Sequence[str], reason: str) -> Self:
        """With those measures empty for that ``reason``, and any field that repeats one."""
        given = [key for key in keys if self.measures.get(key) is not None]
        blank: dict[str, Any] = dict.fromkeys(given)
        repeated = {key: blank[key] for key in given if hasattr(self, key)}
        empty = self.empty | dict.fromkeys(given, reason)
        return replace(self, measures=self.measures | blank, empty=empty, **repeated)

    def to_dict(self) -> dict[str, Any]:
        values = {k: v for k, v in vars(self).items() if k != "scores"}
        values["scores"] = {label: round(score, 4) for label, score in self.scores.items()}
        return {k: round(v, 3) if isinstance(v, float) else v for k, v in values.items()}


def split_style(name: str) -> tuple[str, str | None]:
    """A learned finder's class ``backhand/slice`` is the label ``backhand`` in that style."""
    label, _, style = name.partition("/")
    return label, style or None
