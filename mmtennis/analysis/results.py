"""What a model answers. Times are seconds from the recording's first frame."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from mmtennis.analysis.replay import Replay
from mmtennis.motion import Motion
from mmtennis.skeletons import Layout
from mmtennis.sports import Event, Sport

FORMAT_VERSION = 2
FINDINGS = {
    "fps": "rate from the time stamps",
    "layout": "joint order inferred",
    "people_axis": "order of people and frames inferred",
    "dims": "2D or 3D inferred",
    "left_handed_axes": "left-handed axes (inferred)",
    "slow_motion": "in slow motion (give the true --fps to get speeds and durations)",
}
"""How ``Analysis.describe`` words the entries of ``inferred`` that have no value to show."""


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
class Player:
    """Someone who plays in a recording.

    Attributes:
        name: Their name or track id in the file, or else their index.
        side: The racket hand, or whatever tells the sport's athletes from their mirror images.
            ``None`` when unsure.
        untracked: The start and end of each stretch in which no event of theirs can be seen.
        motion: Their cleaned recording in ``layout``, at its own rate and in its own coordinates.
            It is NaN where a joint is lost, and has ``up``, and ``units`` if they are known.
        speed: The curve in which events were found, at 30 Hz.
    """

    name: str
    side: str | None
    untracked: tuple[tuple[float, float], ...]
    motion: Motion = field(repr=False)
    layout: Layout = field(repr=False)
    speed: np.ndarray = field(repr=False)

    @property
    def hand(self) -> str | None:
        """The side, under its name in tennis."""
        return self.side

    @property
    def tracked(self) -> float:
        """The share of the recording that is not ``untracked``, from 0 to 1."""
        return max(1 - sum(end - start for start, end in self.untracked) / self.motion.duration, 0)

    def to_dict(self, side_field: str) -> dict[str, Any]:
        return {
            "name": self.name,
            side_field: self.side,
            "tracked": round(self.tracked, 3),
            "untracked": [[round(time, 3) for time in stretch] for stretch in self.untracked],
        }


@dataclass(frozen=True, eq=False)
class Analysis:
    """The events of a recording, and what was assumed to find them.

    Attributes:
        events: Those of all players, in order of time.
        players: At least one, the main player first. ``fps``, ``units``, ``up``, ``side`` and
            ``speed`` are that player's.
        labels: The types of event that the model knows.
        inferred: What neither the file nor the user gave, as in ``Motion``, and the side.
        bystanders: The names of the people who were left out, since they do not play.
    """

    events: list[Event]
    players: list[Player]
    sport: Sport
    source: str
    model: str
    labels: tuple[str, ...]
    duration: float
    inferred: tuple[str, ...]
    bystanders: tuple[str, ...] = ()

    @property
    def fps(self) -> float:
        return self.players[0].motion.fps

    @property
    def units(self) -> str | None:
        return self.players[0].motion.units

    @property
    def up(self) -> str | None:
        return self.players[0].motion.up

    @property
    def side(self) -> str | None:
        return self.players[0].side

    @property
    def speed(self) -> np.ndarray:
        return self.players[0].speed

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
        parts += [words for key, words in FINDINGS.items() if key in self.inferred]
        return ", ".join([*parts, f"model {Path(self.model).name}"])

    def to_dict(self) -> dict[str, Any]:
        plain = ("source", "model", "labels", "duration", "fps", "units", "up")
        return {
            "format_version": FORMAT_VERSION,
            **{key: getattr(self, key) for key in plain},
            self.sport.side_field: self.side,
            "inferred": self.inferred,
            "players": [player.to_dict(self.sport.side_field) for player in self.players],
            "bystanders": self.bystanders,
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
        """By frame and joint, from 0 to 1."""
        return self.replay.importance
