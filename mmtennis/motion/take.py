"""Turn a recording into a take: one layout, one frame rate, no gaps, body units, upright."""

from dataclasses import dataclass

import numpy as np

from mmtennis.motion.motion import UP_AXES, Motion
from mmtennis.motion.retarget import retarget
from mmtennis.skeletons import Layout
from mmtennis.utils.errors import InputError

RATE = 30
"""Frames per second of every take: that of the slowest sensor that we train on."""
LONGEST_BRIDGED_GAP = 0.5
"""Seconds without a body after which its interpolated frames count as untracked."""
JUMP_SPEED, JUMP_RATIO = 4, 4
"""A body that moves this many body sizes per second, and this many times as far as in the frames
on either side, did not move: the recording was cut there."""


@dataclass(frozen=True, eq=False)
class Take:
    """A recording made ready for cutting into clips.

    Attributes:
        points: Shaped (T, V, 2 or 3), at ``RATE``, in body sizes. Y points up in 3D, down in 2D.
        confidence: Shaped (T, V); 0 where a joint was filled in.
        tracked: Shaped (T,); false where the body was lost.
        cuts: Shaped (T,); true at and after a jump, as where two takes were joined.
        size: The body size in the recording's units.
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


def interpolate(values: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """Read ``values`` (T, ...) at fractional frame ``positions`` (any shape), within 0..T-1."""
    before = positions.astype(np.intp)
    share = (positions - before).astype(np.float32).reshape(before.shape + (1,) * (values.ndim - 1))
    first = values[before]
    return first + (values[np.minimum(before + 1, len(values) - 1)] - first) * share


def smooth(values: np.ndarray, sigma: float) -> np.ndarray:
    """A Gaussian filter along the first axis, with ``sigma`` in frames."""
    from scipy.ndimage import gaussian_filter1d  # slow to import, and readers do not need it

    return gaussian_filter1d(values, sigma, axis=0, mode="nearest", truncate=3)


def resample(values: np.ndarray, fps: float) -> np.ndarray:
    """Bring ``values`` (T, ...) to ``RATE``, first removing detail that would alias."""
    if fps == RATE:
        return values
    if fps > RATE:
        values = smooth(values, 0.4 * np.sqrt((fps / RATE) ** 2 - 1))
    count = max(int((len(values) - 1) * RATE / fps + 1e-6) + 1, 2)
    return interpolate(values, np.minimum(np.arange(count) * (fps / RATE), len(values) - 1))


def _bridge(track: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Fill the frames of ``track`` (T, D) that are not ``known``, linearly, holding the ends."""
    seen = np.flatnonzero(known)
    if not len(seen):
        return np.zeros_like(track)
    return interpolate(track[seen], np.interp(np.arange(len(track)), seen, np.arange(len(seen))))


def fill_gaps(points: np.ndarray, layout: Layout) -> np.ndarray:
    """Fill NaN in ``points`` (T, V, D). A lost joint rides on its parent, so it keeps moving."""
    known = ~np.isnan(points).any(2)
    if known.all():
        return points
    filled = points.copy()
    filled[:, layout.root] = _bridge(points[:, layout.root], known[:, layout.root])
    for child, parent in layout.bones:
        lost = ~known[:, child]
        if lost.any():
            bone = _bridge(points[:, child] - filled[:, parent], ~lost)
            filled[lost, child] = (filled[:, parent] + bone)[lost]
    return filled


def body_size(points: np.ndarray, layout: Layout) -> float:
    """The length from shoulder over hip and knee to ankle: about 1.35 m for an adult.

    A layout without those joints gets the root mean square of its distances from the root.
    """
    if not layout.is_body:
        offsets = points - points[:, [layout.root]]
        return float(np.median(np.sqrt(np.square(offsets).sum(2).mean(1))))
    chain = points[:, [layout.pair(part) for part in ("shoulder", "hip", "knee", "ankle")]]
    return float(np.median(np.linalg.norm(np.diff(chain, axis=1), axis=3).sum(1).mean(1)))


def infer_up(points: np.ndarray, layout: Layout) -> str:
    """The axis along which the shoulders lie furthest from the ankles, on average."""
    dims = points.shape[2]
    if not layout.is_body:
        return "y" if dims == 3 else "-y"
    rise = (points[:, layout.pair("shoulder")] - points[:, layout.pair("ankle")]).mean((0, 1))
    rise = np.pad(rise, (0, 3 - dims))
    return UP_AXES[int(np.argmax([*rise, *-rise]))]


def turn_upright(points: np.ndarray, up: str) -> np.ndarray:
    """Rotate (never reflect) ``points`` so that ``up`` is +Y in 3D, and -Y in 2D, as in images."""
    axis, sign = "xyz".index(up[-1]), -1 if up.startswith("-") else 1
    if points.shape[2] == 2:
        return points[..., [1 - axis, axis]] * np.array(
            [-sign if axis else sign, -sign], np.float32
        )
    return points[..., [axis - 1, axis, axis - 2]] * np.array([sign, sign, 1], np.float32)


def _tracked(seen: np.ndarray) -> np.ndarray:
    frames, known = np.arange(len(seen)), np.flatnonzero(seen)
    following = known[np.minimum(np.searchsorted(known, frames), len(known) - 1)]
    previous = known[np.maximum(np.searchsorted(known, frames, "right") - 1, 0)]
    inside = (previous <= frames) & (frames <= following)
    return inside & (following - previous <= LONGEST_BRIDGED_GAP * RATE)


def _cuts(points: np.ndarray, size: float, fps: float, count: int) -> np.ndarray:
    steps = np.linalg.norm(np.diff(points, axis=0), axis=2).mean(1) * (fps / size)
    around = np.maximum(np.pad(steps, (2, 0)), np.pad(steps, (0, 2)))[1:-1]
    jumps = np.flatnonzero(steps > np.maximum(JUMP_SPEED, JUMP_RATIO * around))
    # Resampling smears a jump over the next frames.
    frames = np.rint((jumps + 0.5) * (RATE / fps) + 0.5).astype(np.intp)[:, None] + [-1, 0, 1]
    cuts = np.zeros(count, bool)
    cuts[np.clip(frames, 0, count - 1)] = True
    return cuts


def prepare(motion: Motion, layout: Layout) -> Take:
    """Retarget, fill, resample, scale and turn ``motion``."""
    motion = retarget(motion, layout)
    known = ~np.isnan(motion.keypoints).any(2)
    seen = known.mean(1) >= known.any(0).mean() / 2
    if seen.sum() < 2 or not known[:, layout.root].any():
        raise InputError(f"{motion.source}: fewer than two frames show a body.")
    filled = fill_gaps(motion.keypoints, layout)
    points = resample(filled, motion.fps)
    nearest = np.rint(np.arange(len(points)) * (motion.fps / RATE)).astype(np.intp)
    nearest = np.minimum(nearest, len(known) - 1)
    seen = seen[nearest]
    size = body_size(points[seen], layout) if seen.any() else 0
    if not 0 < size < np.inf:
        raise InputError(f"{motion.source}: the joints all lie at one point, or are all zero.")
    points = (points - points[seen, layout.root].mean(0)) / np.float32(size)
    up = motion.up or infer_up(points[seen], layout)
    if motion.dims == 2 and up.endswith("z"):
        raise InputError(f"{motion.source}: is 2D, so z cannot be up.")
    points = turn_upright(points, up)
    confidence = known if motion.confidence is None else np.where(known, motion.confidence, 0)
    cuts = _cuts(filled, size, motion.fps, len(points))
    return Take(points, confidence[nearest].astype(np.float32), _tracked(seen), cuts, size, up)
