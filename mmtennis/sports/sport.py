"""What the rest of the product asks of a sport."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from mmtennis.motion import Motion
from mmtennis.motion.motion import FPS_RANGE
from mmtennis.motion.take import Take
from mmtennis.skeletons import Layout
from mmtennis.sports.events import Event
from mmtennis.sports.measures import Curve, Measure, Phase, Reference
from mmtennis.utils.errors import InputError


@dataclass(frozen=True)
class Rule:
    """A way to propose events without a model. Frames are those of a take.

    Attributes:
        curve: What peaks in an event, shaped (T,).
        candidates: The peaks of that curve in an uncut recording.
        repeats: Given which frames are tracked, the peaks of a recording of one repeated action.
        pauses: Given those too, frames of that recording that show no event.
        extent: The first and last frame of the event at a peak.
        side_evidence: For each peak, positive for the usual side and negative for the other.
    """

    curve: Callable[[Take, Layout], np.ndarray]
    candidates: Callable[[np.ndarray], np.ndarray]
    repeats: Callable[[np.ndarray, np.ndarray], np.ndarray]
    pauses: Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
    extent: Callable[[np.ndarray, int], tuple[int, int]]
    side_evidence: Callable[[Take, Layout, np.ndarray], np.ndarray]
    reach: float
    """Seconds on either side of a peak that decide whether it is a candidate."""
    possible: Callable[[Take, Layout, np.ndarray], np.ndarray] | None = None
    """For each peak of a learned finder, whether the sport allows an event there at all."""
    slow_below: float = 0.0
    """The height of the curve under which a stretch may be slow motion."""
    plain: float = 0.0
    """The probability that one class needs at a doubtful peak, since a gesture resembles many."""
    likely: Mapping[int, float] = field(default_factory=dict, hash=False)
    """By dimensions, the probability of a learned peak that makes an event, if not the usual."""


@dataclass(frozen=True)
class Sport:
    """A sport's words, its rules for finding events, and what it adds to each event.

    Attributes:
        noun: What one event is called.
        background: The class for everything that is no event. ``analyze`` leaves it out.
        side_field: The results' name for which way round an athlete is, and ``side_title`` its
            name in a sentence.
        sides: Its two values. Models see the second as the mirror image of the first.
        key_joints: For each side, the joint without which none of its events can be told.
        rules: By name. The first is the default.
        measure: From events, the cleaned motion with its units, the time of that motion's
            first frame and the athlete's side, to the sport's own kind of events.
        measures: What that puts into ``Event.measures``, and ``phases`` into ``Event.phases``.
        reference: Returns the measures of other athletes, to compare with.
        curve: From that motion and the side, what to plot along the recording.
        headline: The keys of the measures that a short listing shows.
        instants: The fields of its events that time a key moment, for a table.
        models: The zoo's default model for 3D and for 2D recordings, by that number.
    """

    name: str
    noun: str
    background: str
    side_field: str
    side_title: str
    sides: tuple[str, str]
    key_joints: tuple[str, ...] = ()
    rules: Mapping[str, Rule] = field(default_factory=dict, repr=False, hash=False)
    measure: Callable[[Sequence[Event], Motion, float, str | None], Sequence[Event]] = field(
        default=lambda events, *_: events, repr=False
    )
    measures: tuple[Measure, ...] = field(default=(), repr=False)
    phases: tuple[Phase, ...] = field(default=(), repr=False)
    reference: Callable[[], Reference | None] = field(default=lambda: None, repr=False)
    curve: Callable[[Motion, str | None], Curve | None] = field(default=lambda *_: None, repr=False)
    headline: tuple[str, ...] = ()
    instants: tuple[str, ...] = ("contact",)
    models: Mapping[int, str] = field(default_factory=dict, repr=False, hash=False)

    def measure_all(
        self, events: Sequence[Event], motion: Motion, offset: float, side: str | None
    ) -> list[Event]:
        """``measure``, with slow motion at about its true pace: right in frames, not in seconds."""
        measured = [*self.measure([e for e in events if not e.slowed], motion, offset, side)]
        timed = [m.key for m in self.measures if m.unit.rpartition("/")[2] == "s"]
        for factor in {event.slowed for event in events if event.slowed}:
            faster = [event.stretched(1 / factor) for event in events if event.slowed == factor]
            stride = math.ceil(motion.fps * factor / FPS_RANGE[1])
            sped_up = replace(motion.part(np.s_[::stride]), fps=motion.fps * factor / stride)
            for event in self.measure(faster, sped_up, offset / factor, side):
                measured.append(event.stretched(factor).without(timed, "slowed"))
        return sorted(measured, key=lambda event: event.peak)

    def check_side(self, side: str | None) -> None:
        if side not in (None, *self.sides):
            first, second = sorted(self.sides)
            raise InputError(f"{self.side_field} must be {first!r} or {second!r}, not {side!r}.")
