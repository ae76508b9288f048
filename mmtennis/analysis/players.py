"""Analyse everyone in a recording, and tell the players from the bystanders."""

from collections.abc import Sequence
from typing import NamedTuple

from mmtennis.analysis.events import find_events, rule_of
from mmtennis.analysis.results import Analysis, Player
from mmtennis.analysis.subject import Subject
from mmtennis.motion import Motion
from mmtennis.motion.gaps import runs
from mmtennis.motion.take import RATE
from mmtennis.runtime.predictor import Predictor
from mmtennis.sports import Event
from mmtennis.utils.errors import InputError

LEAST_ACTIVITY = 0.1
"""Events per tracked second, as a share of the busiest player's. Even in doubles all get more."""
LEAST_CERTAINTY = 0.8
"""The summed confidence of a player's events. One doubtful swing is a wave or a thrown ball."""


class _Person(NamedTuple):
    player: Player
    events: list[Event]
    model: str

    @property
    def certainty(self) -> float:
        return sum(event.confidence for event in self.events)

    @property
    def activity(self) -> float:
        return len(self.events) / max(self.player.tracked * self.player.motion.duration, 1)


def _follow(model: Predictor, motion: Motion, name: str, given_side: str | None) -> _Person:
    subject = Subject(model, motion)
    events, side, curve = find_events(subject, given_side)
    events = subject.measure(events, side, name)
    stretches = (runs(subject.untracked(side)) / RATE).clip(max=motion.duration)
    untracked = tuple((start, end) for start, end in stretches.tolist() if start < end)
    cleaned = subject.cleaned
    player = Player(name, side, untracked, cleaned.motion, cleaned.layout, curve)
    return _Person(player, events, subject.model.name)


def _those_who_play(people: list[_Person]) -> list[_Person]:
    """If nobody plays, the first person stands for the recording."""
    busiest = max(people, key=lambda person: person.certainty)
    return [
        person
        for person in people
        if person is busiest
        or (
            person.certainty >= LEAST_CERTAINTY
            and person.activity >= LEAST_ACTIVITY * busiest.activity
        )
    ]


def analyze(model: Predictor, motions: Sequence[Motion], side: str | None) -> Analysis:
    """Someone who cannot be read, like a head in the crowd, is a bystander if another plays."""
    sport = model.task.sport
    rule_of(model)
    sport.check_side(side)
    names = [motion.person or str(index) for index, motion in enumerate(motions)]
    if not names or len(set(names)) < len(names):
        raise InputError("analyze takes a Motion, or a list of them with a different person each.")
    people, errors = [], {}
    for name, motion in zip(names, motions, strict=True):
        try:
            people.append(_follow(model, motion, name, side))
        except InputError as error:
            errors[name] = error
    if names[0] in errors and not any(person.events for person in people):
        raise errors[names[0]]
    playing = _those_who_play(people)
    players = [person.player for person in playing]
    return Analysis(
        events=sorted((e for person in playing for e in person.events), key=lambda e: e.peak),
        players=players,
        sport=sport,
        source=players[0].motion.source,
        model=playing[0].model,
        labels=tuple(label for label in model.labels if label != sport.background),
        duration=max(motion.duration for motion in motions),
        inferred=players[0].motion.inferred + (() if side else (sport.side_field,)),
        bystanders=tuple(name for name in names if all(p.name != name for p in players)),
    )
