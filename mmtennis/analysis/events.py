"""Find the events of an uncut recording: every candidate that the model does not reject."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mmtennis.analysis.replay import make_replays
from mmtennis.analysis.results import Analysis, Player
from mmtennis.motion import Motion
from mmtennis.motion.physical import infer_units
from mmtennis.motion.retarget import retarget
from mmtennis.motion.take import RATE, prepare
from mmtennis.runtime.predictor import Predictor
from mmtennis.sports import Event
from mmtennis.sports.sport import Rule
from mmtennis.utils.errors import InputError


def rule_of(model: Predictor) -> Rule:
    if model.task.rule is None:
        noun = model.task.sport.noun
        raise InputError(f"{model.name}: classifies whole recordings, and finds no {noun}s.")
    return model.task.rule


class Candidates:
    """The candidates in ``motion``: a whole recording, or the last seconds of a stream."""

    def __init__(self, model: Predictor, motion: Motion) -> None:
        self.model, self.layout, self.rule = model, model.clip.layout, rule_of(model)
        self.take = prepare(motion, self.layout)
        self.curve = self.rule.curve(self.take, self.layout)
        self.peaks = self.rule.candidates(self.curve)
        units = (motion.units or infer_units(self.take.size)) if motion.dims == 3 else None
        self.motion = replace(retarget(motion, self.layout), units=units, up=self.take.up)

    def events(self, peaks: np.ndarray, mirrored: bool, offset: float = 0.0) -> list[Event]:
        """Classify the candidates at ``peaks``. ``offset`` is the time of the first frame."""
        if not len(peaks):
            return []
        spec, labels, sport = self.model.clip, self.model.labels, self.model.task.sport
        scores, maps = self.model.predict(spec.cut(self.take, peaks, mirrored))
        best = scores.argmax(1)
        maps = maps[np.arange(len(best)), best]
        replays = make_replays(spec, self.take, peaks, maps, mirrored and spec.mirror, offset)
        events = []
        for peak, label, row, replay in zip(peaks.tolist(), best, scores, replays, strict=True):
            if labels[label] != sport.background:
                start, end = self.rule.extent(self.curve, peak)
                event = Event(
                    start=offset + start / RATE,
                    peak=offset + peak / RATE,
                    end=offset + end / RATE,
                    label=labels[label],
                    confidence=float(row[label]),
                    scores=dict(zip(labels, row.tolist(), strict=True)),
                    replay=replay,
                )
                events.append(event)
        return list(sport.measure(events, self.motion, offset, sport.sides[mirrored]))


def analyze(model: Predictor, people: Sequence[Motion], side: str | None) -> Analysis:
    sport, players, events = model.task.sport, [], []
    for index, motion in enumerate(people):
        found, name = Candidates(model, motion), motion.person or str(index)
        mirrored = model.task.is_mirrored(found.take, found.layout, found.peaks, side)
        own = [replace(event, player=name) for event in found.events(found.peaks, mirrored)]
        edges = np.flatnonzero(np.diff(~found.take.tracked, prepend=False, append=False)) / RATE
        untracked = tuple(map(tuple, edges.reshape(-1, 2).tolist()))
        own_side = sport.sides[mirrored] if own else side
        players.append(Player(name, own_side, untracked, found.motion, found.layout, found.curve))
        events += own
    given = {"units": people[0].units, "up": people[0].up, sport.side_field: side}
    return Analysis(
        events=sorted(events, key=lambda event: event.peak),
        players=players,
        sport=sport,
        source=people[0].source,
        model=model.name,
        labels=tuple(label for label in model.labels if label != sport.background),
        duration=max(motion.duration for motion in people),
        inferred=(*people[0].inferred, *(key for key, value in given.items() if value is None)),
    )
