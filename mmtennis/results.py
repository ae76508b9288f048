"""What a model answers. Times are seconds from the recording's first frame."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from mmtennis.skeletons import Layout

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
class Replay:
    """A clip for people to look at, as the player moved: never mirrored.

    Attributes:
        times: Shaped (T,).
        points: Shaped (T, V, 2 or 3), normalised as the model's input is.
        importance: Grad-CAM, shaped (T, V), from 0 to 1.
    """

    layout: Layout
    times: np.ndarray
    points: np.ndarray
    importance: np.ndarray


@dataclass(frozen=True)
class Stroke:
    """One stroke. ``wrist_speed`` is the racket wrist's top speed in m/s, given units."""

    start: float
    peak: float
    end: float
    label: str
    confidence: float
    hand: str
    wrist_speed: float | None
    scores: dict[str, float] = field(repr=False)
    replay: Replay = field(repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        values = {key: value for key, value in vars(self).items() if key != "replay"}
        values["scores"] = {label: round(score, 4) for label, score in self.scores.items()}
        return {k: round(v, 3) if isinstance(v, float) else v for k, v in values.items()}


@dataclass(frozen=True, eq=False)
class Analysis:
    """The strokes of a recording, and what was assumed to find them.

    Attributes:
        labels: The stroke types that the model knows.
        inferred: Which of ``units``, ``up`` and ``hand`` neither the file nor the user gave.
        speed: The curve in which strokes were found, at 30 Hz, in body sizes per second.
    """

    strokes: list[Stroke]
    source: str
    model: str
    labels: tuple[str, ...]
    duration: float
    fps: float
    units: str | None
    up: str
    hand: str | None
    inferred: tuple[str, ...]
    speed: np.ndarray = field(repr=False)

    @property
    def counts(self) -> dict[str, int]:
        found = [stroke.label for stroke in self.strokes]
        return {label: found.count(label) for label in self.labels}

    def describe(self) -> str:
        """The recording's properties in one line."""
        parts = [f"{self.duration:.1f} s at {self.fps:g} Hz"]
        for key, title in dict(units="units", up="up axis", hand="racket hand").items():
            value = getattr(self, key)
            note = " (inferred)" if value and key in self.inferred else ""
            parts.append(f"{title} {value or 'unknown'}{note}")
        return ", ".join([*parts, f"model {Path(self.model).name}"])

    def to_dict(self) -> dict[str, Any]:
        values = {
            key: value for key, value in vars(self).items() if key not in ("speed", "strokes")
        }
        strokes = [stroke.to_dict() for stroke in self.strokes]
        return dict(format_version=FORMAT_VERSION, **values, counts=self.counts, strokes=strokes)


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
