"""How large a body is: the length from shoulder over hip and knee to ankle, 1.35 m in an adult."""

import numpy as np

from mmtennis.motion.anatomy import BODY, SHARES, length, quantile, segment_lengths
from mmtennis.motion.gaps import bridge
from mmtennis.motion.motion import Motion
from mmtennis.motion.retarget import retarget
from mmtennis.skeletons import Layout

MEMORY = 2.0
"""Seconds over which the size in a picture is taken: longer than a crouch or a lunge lasts."""
POSTURE = 1.15
"""The factor by which posture alone makes a player look smaller or larger for that long."""


def body_size(points: np.ndarray, layout: Layout, unseen: np.ndarray) -> float:
    """The usual size in ``points`` (T, V, D), which have no gaps, without the ``unseen`` (V,).

    A layout without limbs gets the root mean square of its distances from the root.
    """
    if not layout.is_body:
        offsets = points - points[:, [layout.root]]
        return float(np.median(np.sqrt(np.square(offsets).sum(2).mean(1))))
    chain = [layout.pair(part) for part in ("shoulder", "hip", "knee", "ankle")]
    seen = ~(unseen[chain][1:] | unseen[chain][:-1])
    seen[0] = True  # a hidden corner of the trunk was put on its twin
    lengths = length(np.diff(points.take(chain, axis=1), axis=1))
    return float(np.median(lengths[:, seen].sum(1)) / (SHARES[:3, None] * seen).sum())


def size_and_zoom(points: np.ndarray, layout: Layout, fps: float) -> tuple[float, np.ndarray]:
    """The usual size in ``points``, which may have gaps, and its factor in each frame (T,).

    The factor is 1 in 3D, and for a player who keeps their distance from the camera.
    """
    from scipy.ndimage import median_filter, uniform_filter1d  # slow to import

    lengths = segment_lengths(points, layout, count=3).reshape(len(points), -1)
    seen = lengths > 0
    shown, zoom = np.asarray(seen.any(1)), np.ones(len(points), np.float32)
    if not shown.any():
        return np.nan, zoom
    sizes = np.where(seen, lengths, 0)[shown].sum(1) / (seen[shown] @ SHARES[:3].repeat(2))
    size, reach = float(quantile(sizes, 0.5)), round(MEMORY / 2 * fps)
    if points.shape[2] == 3 or len(sizes) <= reach:
        return size, zoom
    local = median_filter(sizes / size, 2 * reach + 1, mode="reflect")
    if local.min() > 1 / POSTURE and local.max() < POSTURE:
        return size, zoom
    zoom[shown] = uniform_filter1d(local, reach // 4 * 2 + 1, mode="nearest")
    return size, bridge(zoom, shown)


def body_sizes(motion: Motion) -> np.ndarray:
    """The body size in each frame (T,), in the recording's units."""
    size, zoom = size_and_zoom(retarget(motion, BODY).keypoints, BODY, motion.fps)
    return size * zoom
