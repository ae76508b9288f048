"""What a model answers. Times are seconds from the recording's first frame."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from mmtennis.sports import Event, Replay, Sport

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Classification:
    scores: dict[str, float]

    @property
    def label(self) -> str:
        return max(self.scores, key=self.scores.__getitem__)

    @property
    def confidence(self) -> float:
        return self.scores[self.label]


@dataclass(frozen=True, eq=False)
class Analysis:
    """The events of a recording, and what was assumed to find them.

    Attributes:
        labels: The types of event that the model knows.
        side: The racket hand, or whatever tells the sport's athletes from their mirror images.
        inferred: Which of ``units``, ``up`` and ``hand`` neither the file nor the user gave.
        speed: The curve in which events were found, at 30 Hz, in body sizes per second.
    """

    events: list[Event]
    sport: Sport
    source: str
    model: str
    labels: tuple[str, ...]
    duration: float
    fps: float
    units: str | None
    up: str
    side: str | None
    inferred: tuple[str, ...]
    speed: np.ndarray = field(repr=False)

    @property
    def strokes(self) -> list[Any]:
        """The events, under their name in tennis."""
        return self.events

    @property
    def hand(self) -> str | None:
        """The side, under its name in tennis."""
        return self.side

    @property
    def counts(self) -> dict[str, int]:
        found = [event.label for event in self.events]
        return {label: found.count(label) for label in self.labels}

    def describe(self) -> str:
        """The recording's properties in one line."""
        parts = [f"{self.duration:.1f} s at {self.fps:g} Hz"]
        for key, title, value in (
            ("units", "units", self.units),
            ("up", "up axis", self.up),
            (self.sport.side_field, self.sport.side_title, self.side),
        ):
            note = " (inferred)" if value and key in self.inferred else ""
            parts.append(f"{title} {value or 'unknown'}{note}")
        return ", ".join([*parts, f"model {Path(self.model).name}"])

    def to_dict(self) -> dict[str, Any]:
        plain = ("source", "model", "labels", "duration", "fps", "units", "up")
        return {
            "format_version": FORMAT_VERSION,
            **{key: getattr(self, key) for key in plain},
            self.sport.side_field: self.side,
            "inferred": self.inferred,
            "counts": self.counts,
            f"{self.sport.noun}s": [event.to_dict() for event in self.events],
        }


@dataclass(frozen=True, eq=False)
class Explanation:
    """Why a clip scored as it did for ``label``.

    Attributes:
        topology: By block, GSA's weight from joint to joint (V, V), over heads and channels.
        frame_weights: By block, TE-TAM's weight on each of that block's frames.
    """

    label: str
    scores: dict[str, float]
    replay: Replay
    topology: dict[int, np.ndarray]
    frame_weights: dict[int, np.ndarray]

    @property
    def importance(self) -> np.ndarray:
        """Grad-CAM by frame and joint, from 0 to 1."""
        return self.replay.importance
