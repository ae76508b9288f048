"""One person's recording, ready for a model, and what was tracked well enough to be answered."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from mmtennis.motion import Motion
from mmtennis.motion.check import check_body
from mmtennis.motion.clean import clean
from mmtennis.motion.gaps import LONGEST_BRIDGED_GAP, long_runs
from mmtennis.motion.retarget import retarget
from mmtennis.motion.take import RATE, make_take
from mmtennis.runtime.predictor import Predictor
from mmtennis.skeletons import LAYOUTS, Layout
from mmtennis.sports import Event
from mmtennis.utils.errors import InputError

LONGEST_HIDDEN = 1.5
"""Seconds for which a turning body may hide the hand that does not play."""
CORE = 0.2
"""Seconds on either side of its peak in which an event must be tracked."""
LEAST_SEEN = 0.25
"""The share of those frames that must show the playing hand itself, and not its filled-in path."""


def _fullest_layout(motion: Motion, needed: Layout) -> Layout:
    """The page and the measures use the head and the racket, even where the model does not."""
    if needed in (LAYOUTS["body14"], LAYOUTS["body15"]):
        with suppress(InputError):
            retarget(motion, "body15_racket")
            return LAYOUTS["body15_racket"]
        return LAYOUTS["body15"]
    return needed


def _share_near(flags: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """How much of ``flags`` (T,) is true within ``CORE`` of each of ``frames``."""
    reach = round(CORE * RATE)
    around = np.rint(frames).astype(np.intp)[:, None] + np.arange(-reach, reach + 1)
    return flags[np.clip(around, 0, len(flags) - 1)].mean(1)


class Subject:
    """A whole recording of one person, or the last seconds of a stream. Frames are the take's.

    Wherever a method takes ``side``, ``None`` means that it is not known.

    Attributes:
        model: The one that suits the recording, which may have turned out to be 2D.
        cleaned: What the measures and the page are given.
        take: What the model is given.
        offset: The time of the first frame.
    """

    def __init__(self, model: Predictor, motion: Motion, offset: float = 0.0) -> None:
        motion = check_body(motion)
        self.model, self.sport, self.offset = model.suited_to(motion), model.task.sport, offset
        layout = self.model.clip.layout
        self.cleaned = clean(motion, _fullest_layout(motion, layout))
        self.take = make_take(self.cleaned, layout)
        self._seen = {
            side: self.take.confidence[:, layout.joints.index(joint)] > 0
            for side, joint in zip(self.sport.sides, self.sport.key_joints, strict=False)
            if joint in layout.joints
        }

    def untracked(self, side: str | None) -> np.ndarray:
        """The frames (T,) in which the body is lost, or the hand that plays or may be playing."""
        longest = (LONGEST_BRIDGED_GAP if side else LONGEST_HIDDEN) * RATE
        lost = ~self.take.tracked
        for seen in self._hands(side):
            lost |= long_runs(~seen, min(longest, len(seen)))
        return lost

    def shows(self, frames: np.ndarray, side: str | None) -> np.ndarray:
        """Whether an event that peaks at each of ``frames`` (N,) would have been tracked."""
        hands = self._hands(side) or [self.take.tracked]
        seen = np.max([_share_near(hand, frames) for hand in hands], axis=0)
        return (_share_near(self.untracked(side), frames) == 0) & (seen >= LEAST_SEEN)

    def shows_both_sides(self, frames: np.ndarray) -> np.ndarray:
        """Whether such an event can tell the side. Alone, any hand looks like the busier one."""
        first, second = self.sport.sides
        return self.shows(frames, first) & self.shows(frames, second)

    def peaks(self, events: Sequence[Event]) -> np.ndarray:
        """The frames at which ``events`` peak."""
        return (np.array([event.peak for event in events]) - self.offset) * RATE

    def measure(self, events: Sequence[Event], side: str | None, player: str) -> list[Event]:
        """Those of ``events`` that were tracked, as the sport's own kind, with their measures."""
        shown = self.shows(self.peaks(events), side)
        kept = [replace(e, player=player) for e, seen in zip(events, shown, strict=True) if seen]
        return list(self.sport.measure(kept, self.cleaned.motion, self.offset, side))

    def _hands(self, side: str | None) -> list[np.ndarray]:
        return [seen for key, seen in self._seen.items() if side in (None, key)]
