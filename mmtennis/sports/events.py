"""One event of a recording, whatever the sport. Times are seconds from the first frame."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Event:
    """What a model says of a stroke or a jump. Each sport's subclass adds its own fields.

    Attributes:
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
    player: str = field(default="0", kw_only=True)
    contact: float | None = field(default=None, kw_only=True)
    phases: dict[str, tuple[float, float]] = field(default_factory=dict, repr=False, kw_only=True)
    measures: dict[str, float | None] = field(default_factory=dict, repr=False, kw_only=True)
    empty: dict[str, str] = field(default_factory=dict, repr=False, kw_only=True)

    def to_dict(self) -> dict[str, Any]:
        values = {k: v for k, v in vars(self).items() if k != "scores"}
        values["scores"] = {label: round(score, 4) for label, score in self.scores.items()}
        return {k: round(v, 3) if isinstance(v, float) else v for k, v in values.items()}
