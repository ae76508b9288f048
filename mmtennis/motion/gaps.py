"""Frames in which a joint is missing: find them, and fill them in."""

import numpy as np

from mmtennis.motion.anatomy import SEGMENTS
from mmtennis.motion.filters import interpolate
from mmtennis.skeletons import Layout

LONGEST_BRIDGED_GAP = 0.5
"""Seconds without a joint after which it counts as lost, however it is filled in."""


def runs(flags: np.ndarray) -> np.ndarray:
    """The first frame of each run of true ``flags`` (T,) and the frame after it, shaped (N, 2)."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def long_runs(flags: np.ndarray, frames: float) -> np.ndarray:
    """``flags`` (T,) without its runs of fewer than ``frames``."""
    kept = flags.copy()
    if flags.any():
        lengths = np.diff(runs(flags))[:, 0]
        kept[flags] = np.repeat(lengths >= frames, lengths)
    return kept


def bridge(track: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Fill the frames of ``track`` (T, ...) that are not ``known``, linearly, holding the ends."""
    seen, lost = np.flatnonzero(known), np.flatnonzero(~known)
    if not len(seen):
        return np.zeros_like(track)
    filled = track.copy()
    filled[lost] = interpolate(track[seen], np.interp(lost, seen, np.arange(len(seen))))
    return filled


def _ride(points: np.ndarray, joint: int, carrier: int) -> None:
    """Where ``joint`` is lost, let it move with ``carrier``, in place."""
    if (lost := np.isnan(points[:, joint, 0])).any():
        offset = points[:, joint] - points[:, carrier]
        points[lost, joint] = (points[:, carrier] + bridge(offset, ~np.isnan(offset[:, 0])))[lost]


def fill_trunk(points: np.ndarray, layout: Layout) -> np.ndarray:
    """Let a hidden shoulder or hip move with its twin, or else with the trunk's other end."""
    filled, shoulders, hips = points.copy(), layout.pair("shoulder"), layout.pair("hip")
    for left, right in (shoulders, hips):
        _ride(filled, left, right)
        _ride(filled, right, left)
    for shoulder, hip in zip(shoulders, hips, strict=True):
        _ride(filled, hip, shoulder)
        _ride(filled, shoulder, hip)
    return filled


def fill_gaps(points: np.ndarray, layout: Layout) -> np.ndarray:
    """Fill NaN in ``points`` (T, V, D). A lost joint rides on its parent, so it keeps moving."""
    if not np.isnan(points).any():
        return points
    filled, root = points.copy(), points[:, layout.root]
    filled[:, layout.root] = bridge(root, ~np.isnan(root[:, 0]))
    for child, parent in layout.bones:
        _ride(filled, child, parent)
    return filled


def hang_limbs(points: np.ndarray, unseen: np.ndarray, layout: Layout) -> None:
    """Let the limbs that are ``unseen`` (V,) throughout hang straight down, in place.

    ``points`` are upright and in body sizes. A model takes such a body for one that stands, where
    joints left on top of each other would be like nothing that it was trained on.
    """
    down = np.array([0, -1, 0] if points.shape[2] == 3 else [0, 1], np.float32)
    for upper, lower, share in list(SEGMENTS.values())[1:]:
        for parent, child in zip(layout.pair(upper), layout.pair(lower), strict=True):
            if unseen[child]:
                points[:, child] = points[:, parent] + share * down
