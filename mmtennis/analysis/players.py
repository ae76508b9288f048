"""Analyse everyone in a recording, and tell the players from the bystanders."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import ceil
from typing import TypeVar

import numpy as np

from mmtennis.analysis.classify import classify
from mmtennis.analysis.events import find_events
from mmtennis.analysis.finder import rule_of
from mmtennis.analysis.results import Analysis, Classification, Player
from mmtennis.analysis.subject import Subject
from mmtennis.motion import Motion
from mmtennis.motion.gaps import runs
from mmtennis.motion.take import RATE
from mmtennis.runtime.predictor import Predictor
from mmtennis.utils.errors import InputError

LEAST_ACTIVITY = 0.1
"""Events per tracked second, as a share of the busiest player's. Even in doubles all get more."""
LEAST_CERTAINTY = 0.8
"""The summed confidence of a player's events. One doubtful swing is a wave or a thrown ball."""
BACKGROUND = 0.5
"""Under this share of the main person's size, such a swing is an estimator's noise in the crowd."""
Answer = TypeVar("Answer")


class _Person:
    """Someone's events, from the time in which they are in view: passers-by must cost little."""

    def __init__(self, model: Predictor, motion: Motion, name: str, side: str | None) -> None:
        self.name, self.frames, self.duration = name, len(motion.keypoints), motion.duration
        seen = np.flatnonzero(~np.isnan(motion.keypoints[..., 0]).all(axis=1))
        # Starting on a whole second keeps the take's frames on the whole recording's grid.
        self.second = max(int(seen[0] / motion.fps) - 1, 0) if len(seen) else 0
        self.first = round(self.second * motion.fps)
        end = seen[-1] + ceil(motion.fps) if len(seen) else None
        subject = Subject(model, motion.part(slice(self.first, end)), self.first / motion.fps)
        events, self.side, self.curve = find_events(subject, side)
        self.events = subject.measure(events, self.side, name)
        self.model, self.cleaned, self.size = subject.model.name, subject.cleaned, subject.take.size
        self.untracked = subject.untracked(self.side)
        self.certainty = sum(event.confidence for event in self.events)
        self.activity = len(self.events) / max(np.count_nonzero(~self.untracked) / RATE, 1)

    def as_player(self) -> Player:
        """On the whole recording's clock."""
        motion, steps = self.cleaned.motion, int(self.duration * RATE + 1e-6) + 1
        scores = motion.confidence
        motion = replace(
            motion,
            keypoints=_placed(motion.keypoints, self.first, self.frames, np.nan),
            confidence=None if scores is None else _placed(scores, self.first, self.frames, 0),
        )
        lost = _placed(self.untracked, self.second * RATE, steps, True)
        stretches = (runs(lost) / RATE).clip(max=self.duration).tolist()
        untracked = tuple((start, end) for start, end in stretches if start < end)
        curve = _placed(self.curve, self.second * RATE, steps, 0)
        return Player(self.name, self.side, untracked, motion, self.cleaned.layout, curve)


def _placed(values: np.ndarray, first: int, count: int, elsewhere: float) -> np.ndarray:
    """``count`` frames, with ``values`` from frame ``first`` on."""
    placed = np.full((count, *values.shape[1:]), elsewhere, values.dtype)
    placed[first : first + len(values)] = values[: count - first]
    return placed


def _those_who_play(people: list[_Person]) -> list[_Person]:
    """If nobody plays, the first person stands for the recording."""
    certain = [person for person in people if person.certainty >= LEAST_CERTAINTY]
    near = [person for person in people if person.size >= BACKGROUND * people[0].size]
    busiest = max(certain or near, key=lambda person: person.certainty)
    return [p for p in certain if p.activity >= LEAST_ACTIVITY * busiest.activity] or [busiest]


def _names(motions: Sequence[Motion]) -> list[str]:
    names = [motion.person or str(index) for index, motion in enumerate(motions)]
    if not names or len(set(names)) < len(names):
        raise InputError("Give a Motion, or a list of them with a different person each.")
    return names


def _each(
    motions: Sequence[Motion], answer: Callable[[Motion, str], Answer]
) -> tuple[dict[str, Answer], InputError | None]:
    """The answers by name, and the main person's error if they cannot be read.

    Anyone else who cannot, like a head in the crowd, is just left out.
    """
    answers, main_error = {}, None
    for name, motion in zip(_names(motions), motions, strict=True):
        try:
            answers[name] = answer(motion, name)
        except InputError as error:
            main_error = error if motion is motions[0] else main_error
    return answers, main_error


def classify_people(
    model: Predictor, motions: Sequence[Motion], side: str | None
) -> tuple[str, Classification]:
    """The name and class of the first person who does something, or else of the main person."""
    results, error = _each(motions, lambda motion, _: classify(Subject(model, motion), side))
    active = [name for name, r in results.items() if r.label != model.task.sport.background]
    if error and not active:
        raise error
    name = next(iter(active or results))
    return name, results[name]


def analyze(model: Predictor, motions: Sequence[Motion], side: str | None) -> Analysis:
    sport = model.task.sport
    rule_of(model)
    sport.check_side(side)
    found, error = _each(motions, lambda motion, name: _Person(model, motion, name, side))
    people = list(found.values())
    if error and not any(person.events for person in people):
        raise error
    playing = _those_who_play(people)
    players = [person.as_player() for person in playing]
    events = sorted((e for person in playing for e in person.events), key=lambda e: e.peak)
    inferred = players[0].motion.inferred + (() if side else (sport.side_field,))
    return Analysis(
        events=events,
        players=players,
        sport=sport,
        source=players[0].motion.source,
        model=playing[0].model,
        labels=tuple(label for label in model.labels if label != sport.background),
        duration=max(motion.duration for motion in motions),
        inferred=inferred + ("slow_motion",) * any(event.slowed for event in events),
        bystanders=tuple(name for name in _names(motions) if all(p.name != name for p in players)),
    )
