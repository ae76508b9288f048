"""Lay a class activation map over the clip that it explains."""

from dataclasses import dataclass, replace

import numpy as np

from mmtennis.motion.clips import ClipSpec
from mmtennis.motion.filters import interpolate
from mmtennis.motion.take import RATE, Take
from mmtennis.skeletons import Layout

FEWEST_FRAMES = 32
"""A model may look at 16 frames of a stroke, which is too jerky to watch."""


@dataclass(frozen=True, eq=False)
class Replay:
    """A clip for people to look at, as the player moved: never mirrored.

    Attributes:
        times: Shaped (T,).
        points: Shaped (T, V, 2 or 3), centred and scaled.
        importance: How much each joint mattered, shaped (T, V), from 0 to 1.
    """

    layout: Layout
    times: np.ndarray
    points: np.ndarray
    importance: np.ndarray


def spread_map(activation: np.ndarray, model_frames: int, frames: int) -> np.ndarray:
    """A block's map (T', V), rectified, stretched to ``frames`` and scaled to 0-1 (Eq. 16)."""
    stride = round(
        model_frames / len(activation)
    )  # step n of a block is centred on frame n * stride
    steps = np.minimum(np.linspace(0, model_frames - 1, frames) / stride, len(activation) - 1)
    importance = interpolate(np.maximum(activation, 0), steps)
    return importance / (importance.max() or 1)


def make_replay(
    spec: ClipSpec, take: Take, anchor: float, activation: np.ndarray, *, mirrored: bool
) -> Replay:
    """The clip at ``anchor``. A left-hander's map, made on the mirrored clip, is swapped back."""
    frames = max(spec.frames, FEWEST_FRAMES)
    shown = replace(spec, frames=frames, confidence=False, follow=False, stream="joint")
    if mirrored:
        activation = activation[..., spec.layout.mirror]
    anchors = np.array([anchor])
    times, points = shown.positions(take, anchors)[0] / RATE, shown.cut(take, anchors, False)[0]
    return Replay(spec.layout, times, points, spread_map(activation, spec.frames, shown.frames))
