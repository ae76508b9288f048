"""Cut clips, and the marks that teach each of their moments, for a model that finds events."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mmtennis.datasets.marks import Marks
from mmtennis.motion.clips import ClipSpec
from mmtennis.motion.filters import interpolate
from mmtennis.motion.take import RATE

Batch = dict[str, Any]
SPLICE_GAP, SPLICE_BLEND = (0.53, 1.2), 0.27
"""Seconds between two events that are spliced together, and over which one fades into the other."""
FASTEST_IDLE = 2.5
"""How far a take without events is sped up. Slow motion is searched so, with all else in it."""
IGNORED_REACH = 6
"""Frames around another event, beyond its slack, that count neither as a peak nor as none."""
SLOW_MOTION = (0.3, 0.55)
"""The pace of a clip that is slowed down on purpose."""
LEAD_IN, LEAD_OUT = 0.4, 0.27
"""Seconds that a shifted clip keeps before and after its anchor."""


def _read(channels: np.ndarray, positions: np.ndarray, root: int) -> np.ndarray:
    """The take at fractional frames, from its root. Beyond its ends nothing is seen."""
    inside = positions.clip(0, len(channels) - 1)
    clip = interpolate(channels, inside)
    clip[..., 3] *= (np.abs(inside - positions) < 0.6)[:, None]
    clip[..., :3] -= clip[:, [root], :3]
    return clip


@dataclass(frozen=True)
class MomentCutter:
    """With its four last arguments at 0, it cuts what the model will see in use.

    Args:
        shift: Seconds. Unless an event can be anywhere in its clip, a model learns where it is.
        speed: The largest share by which a clip is slower or faster.
        splice: The share of events that another of the same take follows or precedes closely.
        slow_motion: The share of clips that are slowed down, of those in real time.

    A batch holds ``keypoint`` (N, T, V, 4) as in ``motion.moments``; which clips are ``flat``
    (2D), which of the others have only an estimator's depth (``lifted``), and which are of takes
    without events (``idle``); and ``marks``, with a row for each clip:

    - ``anchor``, ``slack``: the frame of the sample's event or pause, and how far off it may be.
    - ``is_event``; ``classes`` and ``background``, masks over the classes; ``usual``, for the side.
    - ``pace``: the clip's against its take's, and whether that is ``real_time``.
    - ``counted``: each frame's weight in the loss, which is 0 where unseen or near another event.
    """

    spec: ClipSpec
    classes: tuple[str, ...]
    background: str
    shift: float = 0.0
    speed: float = 0.0
    splice: float = 0.0
    slow_motion: float = 0.0

    def cut(self, samples: Sequence[dict[str, Any]], rng: np.random.Generator) -> Batch:
        clips, rows = zip(*(self._cut(sample, rng) for sample in samples), strict=True)
        marks = {key: np.array([row[key] for row in rows], np.float32) for key in rows[0]}
        keypoint = np.stack(clips)
        keypoint[..., 3] = keypoint[..., 3] > 0.5
        return dict(
            keypoint=keypoint,
            spec=self.spec,
            rng=rng,
            marks=marks,
            flat=np.array([sample["dims"] == 2 for sample in samples]),
            lifted=np.array([sample["lifted"] for sample in samples]),
            idle=np.array([not len(sample["marks"].events) for sample in samples]),
        )

    def finish(self, batch: Batch) -> tuple[np.ndarray, list[dict[str, np.ndarray]]]:
        """After augmentation: the clips as the model takes them, and each one's marks."""
        clips, marks = batch["keypoint"], batch["marks"]
        clips[batch["flat"], ..., 2] = 0
        clips = self.spec.normalise(clips, np.zeros(len(clips), bool))
        marks["counted"] *= clips[:, :, self.spec.layout.root, 3]
        return clips, [{key: rows[n] for key, rows in marks.items()} for n in range(len(clips))]

    def _pace(self, frames: int, marks: Marks, rng: np.random.Generator) -> float:
        if marks.real_time and rng.random() < self.slow_motion:
            return rng.uniform(*SLOW_MOTION)
        is_idle = not len(marks.events)
        # A short idle take stays long, or a model would learn that brief recordings hold nothing.
        fastest = max(min(FASTEST_IDLE, frames / (2 * RATE)) * is_idle, 1 + self.speed)
        return float(np.exp(rng.uniform(np.log1p(-self.speed), np.log(fastest))))

    def _cut(self, sample: dict[str, Any], rng: np.random.Generator) -> tuple[np.ndarray, Batch]:
        channels, anchor, root = sample["channels"], sample["anchor"], self.spec.layout.root
        marks: Marks = sample["marks"]
        is_event = self.background not in sample["allowed"]
        offsets, pace = self.spec.offsets(np.array([len(channels)]))[0], 1.0
        if self.spec.window and (self.shift or self.speed):
            before, after = np.subtract(self.spec.window, (LEAD_IN, LEAD_OUT)).clip(0, self.shift)
            offsets = offsets + RATE * rng.triangular(-after - 1e-9, 0, before)
            pace = self._pace(len(channels), marks, rng)
            if not len(marks.events) and not len(marks.unsure):
                anchor = rng.uniform(0, len(channels))
        clip = _read(channels, anchor + offsets * pace, root)
        others = (np.append(marks.events, marks.unsure) - anchor) / pace  # from the anchor

        if is_event and len(marks.events) > 1 and rng.random() < self.splice:
            second = rng.choice(marks.events)
            gap = rng.uniform(*SPLICE_GAP) * RATE * rng.choice([-1, 1])
            share = (offsets - gap / 2) * np.sign(gap) / (SPLICE_BLEND * RATE) + 0.5
            spliced = _read(channels, second + (offsets - gap) * pace, root)
            clip += (spliced - clip) * share.clip(0, 1).astype(np.float32)[:, None, None]
            theirs = (np.append(marks.events, marks.unsure) - second) / pace + gap
            others = np.append(others[others / gap < 0.5], theirs[theirs / gap > 0.5])

        slack = marks.slack * RATE / pace
        others = others[np.abs(others) > 1] if is_event else others
        nearest = np.abs(offsets[:, None] - others).min(1, initial=np.inf)
        return clip, dict(
            anchor=-offsets[0],
            slack=slack,
            is_event=is_event,
            usual=marks.usual,
            pace=pace,
            real_time=marks.real_time,
            classes=[name in sample["allowed"] for name in self.classes],
            background=[name == self.background for name in self.classes],
            counted=nearest > IGNORED_REACH + slack,
        )
