"""``analyze`` for frames that are still coming."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np

from mmtennis.analysis.events import finder_for
from mmtennis.analysis.finder import SideTally, rule_of
from mmtennis.analysis.subject import Subject
from mmtennis.motion import Motion
from mmtennis.motion.clean import NobodyInView
from mmtennis.motion.retarget import retarget
from mmtennis.motion.take import RATE
from mmtennis.runtime.predictor import Predictor
from mmtennis.sports import Event
from mmtennis.utils.errors import InputError

MEMORY = 4
"""Seconds kept, beyond the model's window."""
SHORTEST_HOP, LONGEST_HOP = 0.05, 0.2
"""Seconds of new frames after which the kept ones are searched again: when a peak is about to be
sure, and at most."""
PATIENCE = 3
"""Seconds for which what is in view may be refused before ``push`` raises that error. Once a swing
has been seen the settings are right, and no error ends the stream."""


class Stream:
    """Returns each stroke once no later frame can move its peak: about 1.2 s after it.

    The frames are checked and cleaned as in ``analyze``. The racket hand is inferred from the
    swings so far.
    """

    def __init__(
        self,
        model: Predictor,
        joint_names: Sequence[str],
        fps: float,
        hand: str | None,
        **options: Any,
    ) -> None:
        rule_of(model)
        model.task.sport.check_side(hand)
        self.model, self.tally, self.fps = model, SideTally(hand), fps
        self.settings: dict[str, Any] = dict(
            joint_names=joint_names, fps=fps, **{"source": "stream", **options}
        )
        # Wrong names or settings fail here, since later a failure means that nobody is in view.
        retarget(Motion(np.ones((2, len(joint_names), 3)), **self.settings), model.clip.layout)
        self.frames = np.empty((0, len(joint_names), 0), np.float32)
        self.dropped = self.waiting = 0
        self.hop = SHORTEST_HOP
        self.last_peak = -np.inf
        self.refused_since: float | None = None

    def push(self, frames: np.ndarray) -> list[Event]:
        """Add one frame (V, D) or several (T, V, D), and return the strokes that are now sure."""
        frames = np.array(frames, np.float32, ndmin=3)
        joints, dims = self.frames.shape[1:]
        if frames.shape[1:] not in [(joints, d) for d in ([dims] if dims else [2, 3])]:
            raise InputError(f"stream: a frame is shaped {frames.shape[1:]}, with {joints} joints.")
        if np.isinf(frames).any():
            raise InputError("stream: a position is infinite. Give a missing joint as NaN.")
        self.frames = self.frames.reshape(len(self.frames), *frames.shape[1:])
        strokes, second = [], ceil(self.fps)
        for start in range(0, len(frames), second):
            part = frames[start : start + second]
            self.frames = np.concatenate([self.frames, part])
            self.waiting += len(part)
            if self.waiting >= self.hop * self.fps:
                strokes += self._search(finished=False)
        return strokes

    def flush(self) -> list[Event]:
        """Return the strokes of the last moments, when no more frames will come."""
        return self._search(finished=True)

    def _search(self, finished: bool) -> list[Event]:
        self.waiting, self.hop = 0, LONGEST_HOP
        if len(self.frames) < 2:
            return []
        motion, offset = Motion(self.frames, **self.settings), self.dropped / self.fps
        subject = self._subject(motion, offset)
        before, after = (subject.model if subject else self.model).clip.window or (0, 0)
        # Whole seconds are dropped, which keeps the resampled frames where analyze has them.
        surplus = max(int(motion.duration - MEMORY - before - after), 0)
        self.frames = self.frames[round(surplus * self.fps) :]
        self.dropped += round(surplus * self.fps)
        if subject is None:
            return []
        found = finder_for(subject, live=True)
        times = found.peaks / RATE
        wait = 0 if finished else found.wait
        due = times + wait - motion.duration
        self.hop = max(due[due > 0].min(initial=LONGEST_HOP), SHORTEST_HOP)
        new = (offset + times > self.last_peak + found.spacing / 2) & (due <= 0)
        # A curve that starts on a slope has a peak there, which the dropped frames would undo.
        peaks = found.peaks[new & (times >= (before if offset else 0))]
        if not len(peaks):
            return []
        self.last_peak = offset + peaks[-1] / RATE
        return subject.measure(*found.events(peaks, self.tally), player=motion.person or "0")

    def _subject(self, motion: Motion, offset: float) -> Subject | None:
        """``None`` while nobody is in view. Wrong settings raise, and a bad moment does not."""
        try:
            subject = Subject(self.model, motion, offset)
        except NobodyInView:
            return None
        except InputError:
            now = offset + motion.duration
            self.refused_since = self.refused_since or now
            if now - self.refused_since >= PATIENCE and self.last_peak < 0:
                raise
            return None
        self.refused_since = None
        return subject
