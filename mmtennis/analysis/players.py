"""Analyse everyone in a recording, and tell the players from the bystanders."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from mmtennis.analysis.classify import classify
from mmtennis.analysis.events import find_events, rule_of
from mmtennis.analysis.results import Analysis, Classification, Player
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
Answer = TypeVar("Answer")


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
    found, error = _each(motions, lambda motion, name: _follow(model, motion, name, side))
    people = list(found.values())
    if error and not any(person.events for person in people):
        raise error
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
        bystanders=tuple(name for name in _names(motions) if all(p.name != name for p in players)),
    )
