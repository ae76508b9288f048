"""Work out a take's marks from what its dataset says: a label, a table's row, or hit times."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import maximum_filter1d

from mmtennis.datasets.cache import Recording, part_of
from mmtennis.datasets.marks import Marks
from mmtennis.motion.clips import ClipSpec
from mmtennis.motion.take import RATE, Take
from mmtennis.sports import Task
from mmtennis.sports.events import split_style
from mmtennis.sports.sport import Rule
from mmtennis.utils.errors import InputError

BESIDE_ROW = 0.25
"""Seconds beside a labelled row that may still belong to its action."""
CLEARANCE = 0.8
"""Seconds from every mark at which a movement is no part of an event."""
NOTABLE, RIVAL = 0.15, 0.45
"""Shares of the curve's top from which a movement is a pause to learn, and may be an event."""
SURE, MOSTLY = 0.99, 0.9
"""The probability of a known side, and the share of athletes on a sport's usual one."""

Marked = tuple[Recording, Take, Marks]


@dataclass(frozen=True)
class Marking:
    """How far a dataset's recordings can be trusted.

    Attributes:
        slack: Seconds by which a mark, or the rule's peak, may miss the event.
        one_event: For recordings of exactly one event, the shares of their length that it lies
            between. Otherwise they repeat an action, and the sport's rule finds how often.
        complete: Whether a movement without a mark is surely no event.
        real_time: Whether no recording is in slow motion.
    """

    slack: float = 0.2
    one_event: tuple[float, float] | None = None
    complete: bool = True
    real_time: bool = True


def _other_movements(curve: np.ndarray, events: np.ndarray, share: float) -> np.ndarray:
    """The frames, clear of ``events``, at which ``curve`` peaks at over that share of its top."""
    is_peak = (curve == maximum_filter1d(curve, RATE + 1)) & (curve > share * curve.max())
    peaks = np.flatnonzero(is_peak)
    return peaks[(np.abs(peaks[:, None] - events) > CLEARANCE * RATE).all(1)]


@dataclass(frozen=True)
class Marker:
    spec: ClipSpec
    task: Task
    classes: tuple[str, ...]
    marking: Marking

    def mark(self, recording: Recording, take: Take) -> Marks | None:
        """``None`` for a recording of none of the classes."""
        background = self.task.sport.background
        if recording.hits is not None:
            marks = self._from_hits(recording, take)
        elif label := next((name for name in recording.labels if name in self.classes), None):
            marks = self._from_label(recording, take, label)
        elif self.task.learned and background in recording.labels:
            marks = self._from_label(recording, take, background)
        else:
            return None
        sides, layout = self.task.sport.sides, self.spec.layout
        if recording.side:
            usual = SURE if recording.side == sides[0] else 1 - SURE
        elif self.task.learned:
            usual = MOSTLY
        else:
            frames = marks.events if len(marks.events) else marks.pauses
            usual = float(not self.task.is_mirrored(take, layout, frames))
        marking = self.marking
        return replace(marks, slack=marking.slack, usual=usual, real_time=marking.real_time)

    def pool_sides(self, marked: list[Marked]) -> list[Marked]:
        """Settle each player's side by the vote of their 3D recordings. In 2D the rule is blind."""
        votes: dict[str, list[bool]] = defaultdict(list)
        for recording, take, marks in marked:
            if take.dims == 3 and len(marks.events) and not self.marking.one_event:
                mirrored = self.task.is_mirrored(take, self.spec.layout, marks.events)
                votes[recording.player].append(not mirrored)
        pooled = []
        for recording, take, marks in marked:
            if (vote := votes[recording.player]) and not recording.side:
                share = np.mean(vote)
                marks = replace(
                    marks, usual=SURE if share > 0.6 else 1 - SURE if share < 0.4 else MOSTLY
                )
            pooled.append((recording, take, marks))
        return pooled

    def _from_hits(self, recording: Recording, take: Take) -> Marks:
        if (rule := self.task.rule) is None:
            raise InputError(f"{recording.name}: hit times need a clip.window to be cut around.")
        events, labels, pauses, unsure = [], [], [], []
        for time, names in recording.hits or ():
            if (frame := time * RATE) > len(take.points) + RATE / 2:
                raise InputError(
                    f"{recording.name}: lasts {len(take.points) / RATE:.2f} s, so has no hit at "
                    f"{time:g}. Give the times in seconds."
                )
            frame = min(frame, len(take.points) - 1)
            if names == (self.task.sport.background,):
                pauses.append(frame)
            elif allowed := self._classes_of(names):
                events.append(frame)
                labels.append(allowed)
            else:
                unsure.append(frame)
        others = _other_movements(
            rule.curve(take, self.spec.layout), np.array(events + unsure), NOTABLE
        )
        others = others[take.tracked[others]]
        return Marks(np.array(events), labels, np.append(pauses, others), np.array(unsure))

    def _classes_of(self, names: tuple[str, ...]) -> tuple[str, ...]:
        """A hit that is only called a backhand may be one in any style."""
        named = [name for name in names if name in self.classes]
        styled = [name for name in self.classes if split_style(name)[0] in names]
        return tuple(dict.fromkeys(named + styled * self.task.learned))

    def _from_label(self, recording: Recording, take: Take, label: str) -> Marks:
        offset, rule, layout = recording.span[0], self.task.rule, self.spec.layout
        first = min(round(((recording.start or 0) - offset) * RATE), len(take.points) - 2)
        last = None if recording.end is None else round((recording.end - offset) * RATE)
        own = part_of(take, slice(first, None if last is None else max(last + 1, first + 2)))
        if rule is None:
            return Marks(first + self.task.anchors(own, self.spec), [(label,)])
        curve = rule.curve(own, layout)
        if self.marking.one_event:
            start, end = (int(share * len(curve)) for share in self.marking.one_event)
            anchors = start + curve[start : end + 1].argmax(0, keepdims=True)
        else:
            anchors = self.task.anchors(own, self.spec)
        pauses = unsure = np.empty(0)
        if label == self.task.sport.background:
            anchors, pauses = pauses, anchors
        elif not self.task.learned:
            pauses = rule.pauses(curve, own.tracked, anchors)
        elif not self.marking.complete:
            unsure = _other_movements(curve, anchors, RIVAL)
        else:  # a swing at either end may be an event that the recording cuts off
            others = _other_movements(curve, anchors, NOTABLE)
            inside = (others > CLEARANCE * RATE) & (others < len(curve) - BESIDE_ROW * RATE)
            pauses, unsure = others[inside], others[~inside]
        anchors, pauses, unsure = first + anchors, first + pauses, first + unsure
        quiet = round((recording.quiet_until - offset) * RATE) if recording.quiet_until else None
        if last and quiet:
            pauses = np.append(pauses, self._between(rule, take, range(last, quiet)))
        beyond = np.r_[:first, quiet or last or len(take.points) : len(take.points)]
        return Marks(anchors, [(label,)] * len(anchors), pauses, np.append(unsure, beyond[::4]))

    def _between(self, rule: Rule, take: Take, gap: range) -> np.ndarray:
        """Frames in a gap between labelled rows: all that the rule proposes, or its middle."""
        clear = gap[round(BESIDE_ROW * RATE) : -round(BESIDE_ROW * RATE)]
        proposed = rule.candidates(rule.curve(take, self.spec.layout))
        frames = proposed[(proposed >= clear.start) & (proposed < clear.stop)]
        if not len(frames) and len(clear):
            frames = np.array([min(clear[len(clear) // 2], len(take.points) - 1)])
        return frames[take.tracked[frames]]
