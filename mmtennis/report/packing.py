"""Arrays as short text for a page. ``templates/poses.js`` unpacks them."""

import zlib
from base64 import b64encode
from math import ceil
from typing import Any

import numpy as np

from mmtennis.motion import Motion
from mmtennis.motion.take import turn_upright
from mmtennis.skeletons import Layout

MISSING = -32768
STEPS_PER_BONE = 64
"""Positions are rounded to this share of a typical bone: 5 mm, or about a pixel of the figure."""
MOST_FRAMES = 450_000
"""An hour at 120 Hz. Of a longer recording, only every so many frames go into a page."""


def pack(series: np.ndarray, step: float) -> dict[str, Any]:
    """``series`` (C, T), rounded to ``step``, as deflated changes from frame to frame."""
    low, high = np.fmin.reduce(series, axis=None), np.fmax.reduce(series, axis=None)
    low, high = (0.0, 0.0) if np.isnan(low) else (float(low), float(high))
    step, middle = max(step, (high - low) / 65000) or 1.0, (low + high) / 2
    levels = np.rint((series - np.float32(middle)) / np.float32(step))
    levels = np.where(np.isnan(levels), MISSING, levels).astype(np.int16).ravel()
    changes = np.diff(levels, prepend=np.int16(0))
    # Small changes of either sign become small numbers, whose high bytes then pack to nothing.
    folded = ((changes << 1) ^ (changes >> 15)).astype("<u2").view(np.uint8).reshape(-1, 2)
    deflate = zlib.compressobj(strategy=zlib.Z_RLE)
    packed = deflate.compress(folded.T.tobytes()) + deflate.flush()
    return dict(text=b64encode(packed).decode(), step=step, middle=middle, frames=series.shape[1])


def _typical_bone(points: np.ndarray, layout: Layout) -> float:
    sample = points[:: len(points) // 2000 + 1, np.array(layout.bones)]
    lengths = np.linalg.norm(sample[:, :, 0] - sample[:, :, 1], axis=2)
    lengths = lengths[lengths > 0]
    return float(np.median(lengths)) if len(lengths) else 1.0


def pack_poses(
    motion: Motion, layout: Layout, start: float = 0.0, end: float = np.inf
) -> dict[str, Any]:
    """``motion``'s own frames from ``start`` to ``end``. 3D has Y up, and 2D has it down."""
    first = max(int(start * motion.fps), 0)
    points = motion.keypoints[first : int(min(end, motion.duration) * motion.fps) + 2]
    stride = max(ceil(len(points) / MOST_FRAMES), 1)
    points = turn_upright(points[::stride], motion.up or ("y" if motion.dims == 3 else "-y"))
    frames, joints, dims = points.shape
    step = _typical_bone(points, layout) / STEPS_PER_BONE
    return dict(
        pack(points.reshape(frames, joints * dims).T, step),
        start=first / motion.fps,
        fps=motion.fps / stride,
        dims=dims,
        joints=layout.joints,
        bones=layout.bones,
    )


def pack_curve(values: np.ndarray, fps: float) -> dict[str, Any]:
    """A curve (T,). Where frames must go, the highest of each group stays, and so each top."""
    stride = ceil(len(values) / MOST_FRAMES)
    tops = np.fmax.reduceat(values, np.arange(0, len(values), stride))
    return dict(pack(tops[None], 0.02), fps=fps / stride)
