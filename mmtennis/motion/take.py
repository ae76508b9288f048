"""Turn a recording into a take: one layout, one frame rate, no gaps, body units, upright."""

from dataclasses import dataclass

import numpy as np

from mmtennis.motion.anatomy import length
from mmtennis.motion.check import check_body
from mmtennis.motion.clean import Cleaned, NobodyInView, clean
from mmtennis.motion.filters import interpolate, smooth
from mmtennis.motion.gaps import (
    LONGEST_BRIDGED_GAP,
    bridge,
    fill_gaps,
    fill_trunk,
    hang_limbs,
    long_runs,
)
from mmtennis.motion.motion import Motion
from mmtennis.motion.retarget import rederive
from mmtennis.motion.size import body_size
from mmtennis.skeletons import Layout
from mmtennis.utils.errors import InputError

RATE = 30
"""Frames per second of every take: that of the slowest sensor that we train on."""
JUMP_SPEED, JUMP_RATIO = 4, 4
"""A body that moves this many body sizes per second, and this many times as far as in the frames
on either side, did not move: the recording was cut there."""


@dataclass(frozen=True, eq=False)
class Take:
    """A recording made ready for cutting into clips.

    Attributes:
        points: Shaped (T, V, 2 or 3), at ``RATE``, in body sizes: in 2D, those of each moment.
            Y points up in 3D, down in 2D. The root keeps the body's travel.
        confidence: Shaped (T, V); 0 where a joint was filled in or mended.
        tracked: Shaped (T,); false where the body was lost.
        cuts: Shaped (T,); true at and after a jump, as where two takes were joined.
        size: The usual body size in the recording's units.
        up: The recording's up axis.
    """

    points: np.ndarray
    confidence: np.ndarray
    tracked: np.ndarray
    cuts: np.ndarray
    size: float
    up: str

    @property
    def dims(self) -> int:
        return self.points.shape[2]


def resample(values: np.ndarray, fps: float) -> np.ndarray:
    """Bring ``values`` (T, ...) to ``RATE``, first removing detail that would alias."""
    if fps == RATE:
        return values
    if fps > RATE:
        values = smooth(values, 0.4 * np.sqrt((fps / RATE) ** 2 - 1))
    count = max(int((len(values) - 1) * RATE / fps + 1e-6) + 1, 2)
    return interpolate(values, np.minimum(np.arange(count) * (fps / RATE), len(values) - 1))


def nearest_frames(count: int, motion: Motion) -> np.ndarray:
    """For each of a take's ``count`` frames, the nearest one of ``motion``."""
    nearest = np.rint(np.arange(count) * (motion.fps / RATE)).astype(np.intp)
    return np.minimum(nearest, len(motion.keypoints) - 1)


def turn_upright(points: np.ndarray, up: str) -> np.ndarray:
    """Rotate (never reflect) ``points`` so that ``up`` is +Y in 3D, and -Y in 2D, as in images."""
    axis, sign = "xyz".index(up[-1]), -1 if up.startswith("-") else 1
    if points.shape[2] == 2:
        return points[..., [1 - axis, axis]] * np.array(
            [-sign if axis else sign, -sign], np.float32
        )
    return points[..., [axis - 1, axis, axis - 2]] * np.array([sign, sign, 1], np.float32)


def _tracked(seen: np.ndarray) -> np.ndarray:
    """From the first frame that is ``seen`` to the last, but for the long gaps."""
    inside = np.maximum.accumulate(seen) & np.maximum.accumulate(seen[::-1])[::-1]
    return inside & ~long_runs(~seen, LONGEST_BRIDGED_GAP * RATE)


def _cuts(points: np.ndarray, size: float, fps: float, count: int) -> np.ndarray:
    steps = length(np.diff(points, axis=0)).mean(1) * (fps / size)
    cuts = np.zeros(count, bool)
    if steps.max() <= JUMP_SPEED:
        return cuts
    around = np.maximum(np.pad(steps, (2, 0)), np.pad(steps, (0, 2)))[1:-1]
    jumps = np.flatnonzero(steps > np.maximum(JUMP_SPEED, JUMP_RATIO * around))
    # Resampling smears a jump over the next frames.
    frames = np.rint((jumps + 0.5) * (RATE / fps) + 0.5).astype(np.intp)[:, None] + [-1, 0, 1]
    cuts[np.clip(frames, 0, count - 1)] = True
    return cuts


def _fill(points: np.ndarray, layout: Layout, zoom: np.ndarray) -> np.ndarray:
    """The points without gaps, as if the body kept its distance from the camera."""
    if layout.is_body and np.isnan(points).any():
        points = fill_trunk(points, layout)
        rederive(points, layout, np.flatnonzero(np.isnan(points[:, layout.root, 0])))
    if (zoom == 1).all():
        return fill_gaps(points, layout)
    root = bridge(points[:, layout.root], ~np.isnan(points[:, layout.root, 0]))
    steps = np.diff(root, axis=0, prepend=root[:1]) / zoom[:, None]
    travel = steps.cumsum(0, dtype=float).astype(np.float32)
    return fill_gaps((points - root[:, None]) / zoom[:, None, None] + travel[:, None], layout)


def make_take(cleaned: Cleaned, layout: Layout) -> Take:
    """Fill, resample, scale and turn a recording. ``layout`` may leave out some of its joints."""
    motion, joints = cleaned.motion, [cleaned.layout.joints.index(name) for name in layout.joints]
    recorded = motion.keypoints.take(joints, axis=1)
    known = ~np.isnan(recorded[..., 0])
    filled = _fill(recorded, layout, cleaned.zoom)
    if not filled[:, layout.root].any() and not known[:, layout.root].any():
        raise NobodyInView(f"{motion.source}: never shows the {layout.joints[layout.root]}.")
    points = resample(filled, motion.fps)
    nearest = nearest_frames(len(points), motion)
    seen, unseen = cleaned.shown[nearest], ~known.any(0)
    size = body_size(points[seen], layout, unseen) if seen.any() else 0
    if not 0 < size < np.inf:
        raise NobodyInView(f"{motion.source}: the joints all lie at one point, or are all zero.")
    points = (points - points[seen, layout.root].mean(0)) / np.float32(size)
    up = motion.up or ("y" if motion.dims == 3 else "-y")
    if motion.dims == 2 and up.endswith("z"):
        raise InputError(f"{motion.source}: is 2D, so z cannot be up.")
    points = turn_upright(points, up)
    if layout.is_body:
        hang_limbs(points, unseen, layout)
    scores = 1 if motion.confidence is None else motion.confidence[nearest][:, joints]
    confidence = np.where((known & ~cleaned.mended[:, joints])[nearest], scores, 0).astype(
        np.float32
    )
    cuts = _cuts(filled, size, motion.fps, len(points))
    return Take(points, confidence, _tracked(seen), cuts, size, up)


def prepare(motion: Motion, layout: Layout, *, refuse: bool = True) -> Take:
    """The whole way from a recording to a take. ``refuse`` is that of ``check_body``."""
    return make_take(clean(check_body(motion, refuse=refuse), layout), layout)
