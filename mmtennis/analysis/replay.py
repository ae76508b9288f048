"""Lay a class activation map over the clip that it explains."""

from dataclasses import replace

import numpy as np

from mmtennis.motion.clips import ClipSpec
from mmtennis.motion.filters import interpolate
from mmtennis.motion.take import RATE, Take
from mmtennis.sports import Replay

FEWEST_FRAMES = 32
"""A model may look at 16 frames of a stroke, which is too jerky to watch."""


def spread_map(activation: np.ndarray, model_frames: int, frames: int) -> np.ndarray:
    """A block's map (T', V), rectified, stretched to ``frames`` and scaled to 0-1 (Eq. 16)."""
    stride = round(
        model_frames / len(activation)
    )  # step n of a block is centred on frame n * stride
    steps = np.minimum(np.linspace(0, model_frames - 1, frames) / stride, len(activation) - 1)
    importance = interpolate(np.maximum(activation, 0), steps)
    return importance / (importance.max() or 1)


def make_replays(
    spec: ClipSpec,
    take: Take,
    anchors: np.ndarray,
    activations: np.ndarray,
    mirrored: bool,
    offset: float = 0.0,
) -> list[Replay]:
    """One replay per anchor. A left-hander's map, made on the mirrored clip, is swapped back."""
    shown = replace(spec, frames=max(spec.frames, FEWEST_FRAMES), confidence=False)
    if mirrored:
        activations = activations[..., spec.layout.mirror]
    times = offset + shown.positions(take, anchors) / RATE
    return [
        Replay(spec.layout, when, points, spread_map(activation, spec.frames, shown.frames))
        for when, points, activation in zip(
            times, shown.cut(take, anchors, False), activations, strict=True
        )
    ]
