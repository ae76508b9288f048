"""The input of a model that scores every moment of a recording.

Each frame is normalised by the moments around it, so a clip may be of any length. 2D and 3D share
one form, and so can share a network: x, y (up), z (zero in 2D), and whether the joint is seen.
"""

import numpy as np

from mmtennis.motion.anatomy import length
from mmtennis.motion.take import RATE, Take
from mmtennis.motion.turning import without_spin
from mmtennis.skeletons import Layout

CHANNELS = 4
STEP = 2
"""Frames that a model scores as one moment."""
BRIDGED_GAP = 0.2
"""Seconds for which a lost joint's interpolated place is better than none."""
SIZE_SMOOTHING, HEADING_SMOOTHING = 0.5, 0.67
"""Seconds. Longer than a swing, so that the trunk's turn in it stays visible."""
TRUNKS_PER_BODY = 2.6
FURTHEST = 2.0
"""Body sizes from the root. A joint beyond that is an estimator's mistake."""
CLEAR = 0.75
"""The probability of a clear peak. Below it, the class scores are trusted in proportion."""


def core_joints(layout: Layout) -> list[int]:
    """The root and the neck. A model takes a frame without them for one without a body."""
    return [n for n, name in enumerate(layout.joints) if n == layout.root or name == "neck"]


def moment_channels(take: Take, layout: Layout) -> np.ndarray:
    """The take in the shared form, shaped (T, V, 4)."""
    from scipy.ndimage import grey_closing  # slow to import, and readers do not need it

    channels = np.zeros((*take.confidence.shape, CHANNELS), np.float32)
    channels[..., : take.dims] = take.points
    if take.dims == 2:
        channels[..., 1] *= -1
    seen = (take.confidence > 0) & take.tracked[:, None]
    seen[:, core_joints(layout)] = take.tracked[:, None]
    bridged = (round(BRIDGED_GAP * RATE) + 1, 1)
    channels[..., 3] = 1 if seen.all() else grey_closing(seen.view(np.uint8), bridged)
    channels[take.cuts, :, 3] = 0  # what follows a cut is another movement
    return channels


def _local_mean(values: np.ndarray, weights: np.ndarray, seconds: float) -> np.ndarray:
    """A weighted Gaussian mean of ``values`` (N, T, D) over time."""
    from scipy.ndimage import gaussian_filter1d

    weights = weights[..., None] + np.float32(1e-4)
    both = np.concatenate([values * weights, weights], axis=2)
    sums = gaussian_filter1d(both, seconds * RATE, axis=1, mode="constant", truncate=2)
    return sums[..., :-1] / sums[..., -1:]


def _facing_away(points: np.ndarray, rightwards: np.ndarray) -> np.ndarray:
    """Turn each frame of ``points`` (N, T, V, 3) about the vertical, so that its right is +X."""
    x, z = rightwards[..., 0], rightwards[..., 2]
    reach = np.hypot(x, z) + np.float32(1e-6)
    cos, sin = (x / reach)[..., None], (z / reach)[..., None]
    across, up, depth = np.moveaxis(points, 3, 0)
    return np.stack([cos * across + sin * depth, up, cos * depth - sin * across], axis=3)


def follow_body(clips: np.ndarray, layout: Layout, *, spin: bool = False) -> np.ndarray:
    """Remove each moment's place, size and, in 3D, heading from ``clips`` (N, T, V, 4).

    With ``spin`` the heading is each frame's own, as in ``turning.without_spin``.
    """
    seen = (clips[..., 3:] > 0.5).astype(np.float32)
    points = clips[..., :3] - clips[:, :, [layout.root], :3]
    if layout.is_body:
        shoulders, hips = layout.pair("shoulder"), layout.pair("hip")
        trunk_seen = seen[:, :, shoulders + hips, 0].mean(2)
        trunk = length(points[:, :, shoulders] - points[:, :, hips]).mean(2, keepdims=True)
        size = TRUNKS_PER_BODY * _local_mean(trunk, trunk_seen, SIZE_SMOOTHING)
        points /= size[..., None] + np.float32(1e-3)
        deep = points[..., 2].any((1, 2))
        if spin:
            points[deep] = without_spin(points[deep], layout, RATE)
        elif deep.any():
            solid = points[deep]
            left, right = np.moveaxis(solid[:, :, shoulders] + solid[:, :, hips], 2, 0)
            rightwards = _local_mean(right - left, trunk_seen[deep], HEADING_SMOOTHING)
            points[deep] = _facing_away(solid, rightwards)
        points = points.clip(-FURTHEST, FURTHEST)
    return np.concatenate([points * seen, seen], axis=3)
