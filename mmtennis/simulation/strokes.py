"""Draw strokes from a mean and a few principal components per class.

``stroke_model.npz`` was fitted to Tennis-MoCap (Pulgarin-Giraldo et al., 2017) by
``tools/fit_stroke_model.py``, and shares its licence, CC BY-SA 3.0. It holds no recording.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.interpolate import PchipInterpolator

from mmtennis.motion import Motion
from mmtennis.skeletons import LAYOUTS

MODEL = Path(__file__).with_name("stroke_model.npz")
LAYOUT = LAYOUTS["body15"]
WINDOW = (1.2, 0.9)
PAUSE = 1.2
"""Seconds from one stroke's window to the next."""
BODY_MM = 1350


def simulate_rally(
    labels: Sequence[str], player: int = 0, seed: int = 0, fps: float = 100
) -> tuple[Motion, list[float]]:
    """A right-hander who plays ``labels`` in turn, in mm with Z up, and each stroke's peak time.

    ``player`` seeds the size and style, and ``seed`` what varies from stroke to stroke.
    """
    habits, rng = np.random.default_rng(player), np.random.default_rng([player, seed])
    times, poses, peaks, now = [], [], [], 0.0
    with np.load(MODEL) as model:
        style = habits.normal(0, 0.5, len(model[f"{labels[0]}_components"]))
        for label in labels:
            mean, components = model[f"{label}_mean"], model[f"{label}_components"]
            poses.append(mean + np.tensordot(style + rng.normal(0, 0.3, len(style)), components, 1))
            pace = rng.uniform(0.9, 1.05)
            times.append(now + pace * np.linspace(0, sum(WINDOW), len(mean)))
            peaks.append(now + pace * WINDOW[0])
            now = times[-1][-1] + PAUSE
    curve = PchipInterpolator(np.concatenate(times), np.concatenate(poses))
    points = curve(np.arange(0, times[-1][-1], 1 / fps)) * BODY_MM * habits.uniform(0.9, 1.1)
    points[..., 1] -= points[..., 1].min(1, keepdims=True)
    points = points[..., [2, 0, 1]] + rng.uniform(100, 2000, 3) * [1, 1, 0.05]
    return Motion(points, LAYOUT.joints, fps, "mm", source="simulated rally"), peaks
