"""Plots of a training run and of its results."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from mmtennis.utils.figure import figure

Curves = Mapping[str, Mapping[str, float]]
"""For each measure, its value by epoch."""


def plot_confusion(path: Path, classes: Sequence[str], matrices: Mapping[str, np.ndarray]) -> None:
    """One panel per matrix: counts, shaded by their share of the true class."""
    side = 2.8 + 0.33 * len(classes)
    with figure(path, side * len(matrices), side) as canvas:
        panels = canvas.subplots(1, len(matrices), squeeze=False)[0]
        for axes, (title, matrix) in zip(panels, matrices.items(), strict=True):
            shares = matrix / np.maximum(matrix.sum(1, keepdims=True), 1)
            axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
            for row, column in np.argwhere(matrix):
                colour = "white" if shares[row, column] > 0.55 else "black"
                axes.text(column, row, matrix[row, column], ha="center", va="center", color=colour)
            axes.set_xticks(range(len(classes)), classes, rotation=45, ha="right")
            axes.set_yticks(range(len(classes)), classes)
            top1 = matrix.trace() / matrix.sum()
            axes.set(title=f"Per {title}: {top1:.1%}", xlabel="Predicted", ylabel="True")


def plot_curves(path: Path, runs: Mapping[str, Curves]) -> None:
    """One panel per measure, with a line per run."""
    measures = list(dict.fromkeys(measure for curves in runs.values() for measure in curves))
    with figure(path, 4.2 * len(measures), 3.4) as canvas:
        panels = canvas.subplots(1, len(measures), squeeze=False)[0]
        for axes, measure in zip(panels, measures, strict=True):
            for name, curves in runs.items():
                values = curves.get(measure, {})
                axes.plot([int(epoch) for epoch in values], list(values.values()), ".-", label=name)
            axes.set(title=measure, xlabel="Epoch")
            axes.grid(alpha=0.3)
        if len(runs) > 1:
            panels[0].legend()
