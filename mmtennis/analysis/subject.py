"""One person's recording, ready for a model, and what was tracked well enough to be answered."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mmtennis.motion import Motion
from mmtennis.motion.check import check_body
from mmtennis.motion.clean import clean
from mmtennis.motion.gaps import LONGEST_BRIDGED_GAP, long_runs
from mmtennis.motion.retarget import can_retarget
from mmtennis.motion.take import RATE, make_take, nearest_frames
from mmtennis.runtime.predictor import Predictor
from mmtennis.skeletons import LAYOUTS, Layout
from mmtennis.sports import Event

CORE = 0.2
"""Seconds on either side of its peak in which an event must be tracked."""
LEAST_SEEN, LEAST_COMPARED = 0.25, 0.7
"""The share of those frames that must show a hand itself, and not its filled-in path: to name the
event, and to tell which hand played it."""
SHORTEST_LOSS = 2 * CORE * (1 - LEAST_SEEN)
"""Seconds of a gap in which an event can go unseen."""


def _fullest_layout(motion: Motion, needed: Layout) -> Layout:
    """The page and the measures use the head and the racket, even where the model does not."""
    if needed in (LAYOUTS["body14"], LAYOUTS["body15"]):
        with_racket = LAYOUTS["body15_racket"]
        return with_racket if can_retarget(motion, with_racket) else LAYOUTS["body15"]
    return needed


def _share_near(flags: np.ndarray, frames: np.ndarray, seconds: float = CORE) -> np.ndarray:
    """How much of ``flags`` (T,) is true within ``seconds`` of each of ``frames``."""
    reach = round(seconds * RATE)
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
        frames = nearest_frames(len(self.take.points), motion)
        known = ~np.isnan(self.cleaned.motion.keypoints[frames, :, 0])
        self._seen = {
            side: known[:, self.cleaned.layout.joints.index(joint)]
            for side, joint in zip(self.sport.sides, self.sport.key_joints, strict=False)
            if joint in layout.joints
        }
        self._all_seen = all(seen.all() for seen in (self.take.tracked, *self._seen.values()))

    def untracked(self, side: str | None, longer_than: float = SHORTEST_LOSS) -> np.ndarray:
        """The frames (T,) in which the body is lost, or the hand that plays or may be playing."""
        lost = ~self.take.tracked
        for seen in self._hands(side):
            lost |= long_runs(~seen, min(longer_than * RATE + 1, len(seen)))
        return lost

    def shows(self, frames: np.ndarray, side: str | None, least: float = LEAST_SEEN) -> np.ndarray:
        """Whether an event that peaks at each of ``frames`` (N,) would have been tracked."""
        if self._all_seen:
            return np.ones(len(frames), bool)
        seen = np.min([_share_near(hand, frames) for hand in self._hands(side)], axis=0)
        lost_nearby = _share_near(self.untracked(side, LONGEST_BRIDGED_GAP), frames) > 0
        lost = _share_near(self.untracked(side), frames, seconds=0) > 0
        return (seen >= least) & ~lost_nearby & ~lost

    def shows_both_sides(self, frames: np.ndarray) -> np.ndarray:
        """Whether such an event can tell the side. Alone, any hand looks like the busier one."""
        return self.shows(frames, None, LEAST_COMPARED)

    def shows_side(self, frames: np.ndarray, side: str) -> np.ndarray:
        """Whether events there can tell a learned finder ``side``.

        The body often hides the other hand in a swing, so it is enough that this one is seen, and
        the other shortly before or after.
        """
        if self._all_seen:
            return np.ones(len(frames), bool)
        glimpsed = [
            _share_near(hand, frames, seconds=1) >= LEAST_SEEN for hand in self._hands(None)
        ]
        return self.shows(frames, side, LEAST_COMPARED) & np.all(glimpsed, axis=0)

    def peaks(self, events: Sequence[Event]) -> np.ndarray:
        """The frames at which ``events`` peak."""
        return (np.array([event.peak for event in events]) - self.offset) * RATE

    def measure(self, events: Sequence[Event], side: str | None, player: str) -> list[Event]:
        """Those of ``events`` that were tracked, as the sport's own kind, with their measures."""
        shown = self.shows(self.peaks(events), side)
        kept = [replace(e, player=player) for e, seen in zip(events, shown, strict=True) if seen]
        return self.sport.measure_all(kept, self.cleaned.motion, self.offset, side)

    def _hands(self, side: str | None) -> list[np.ndarray]:
        """In which frames each hand that matters is seen. For a sport without one, the body."""
        hands = [seen for key, seen in self._seen.items() if side in (None, key)]
        return hands or [self.take.tracked]
