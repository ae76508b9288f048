"""Draw skeletons, and the explanation of a clip."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.animation import FuncAnimation, PillowWriter
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from mmtennis.analysis.results import Explanation
from mmtennis.skeletons import Layout
from mmtennis.utils.figure import PLAIN_TEXT, figure
from mmtennis.utils.files import atomic

COLOURS = "YlOrRd"
POSES = 8


def _flatten(points: np.ndarray) -> np.ndarray:
    """Screen coordinates with y up. 3D is seen from the front and a little to the right."""
    if points.shape[-1] == 2:
        return points * [1, -1]
    return points @ np.array([[-0.87, 0], [0, 1], [-0.5, 0]])


def _draw(axes: Axes, clip: np.ndarray, frame: int, layout: Layout, shade: np.ndarray) -> None:
    pose, low, high = clip[frame], clip.min((0, 1)) - 0.08, clip.max((0, 1)) + 0.08
    axes.add_collection(LineCollection(list(pose[np.array(layout.bones)]), colors="#556070"))
    x, y = pose.T
    axes.scatter(x, y, c=shade, cmap=COLOURS, vmin=0, vmax=1, s=42, ec="#556070", zorder=3)
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
    axes.set_axis_off()


def plot_clips(path: Path, layout: Layout, clips: Mapping[str, np.ndarray]) -> None:
    """A row of poses for each named clip (T, V, D)."""
    with figure(path, 1.4 * POSES, 2 * len(clips)) as canvas:
        rows = canvas.subfigures(len(clips), squeeze=False)[:, 0]
        for row, (title, clip) in zip(rows, clips.items(), strict=True):
            row.suptitle(title, fontsize=9)
            frames = np.linspace(0, len(clip) - 1, POSES).round().astype(int)
            for axes, frame in zip(row.subplots(1, POSES), frames, strict=True):
                _draw(axes, _flatten(clip), frame, layout, np.zeros(len(layout)))


def plot_explanation(path: str | Path, explanation: Explanation) -> None:
    """Poses coloured by importance, the whole map, and the topology and frame weights if any."""
    replay, joints = explanation.replay, explanation.replay.layout.joints
    span = (replay.times[0], replay.times[-1])
    with figure(path, 13, 7.5) as canvas:
        canvas.suptitle(f"{explanation.label}: {explanation.scores[explanation.label]:.0%}")
        top, bottom = canvas.subfigures(2, squeeze=False, height_ratios=(2, 3))[:, 0]
        frames = np.linspace(0, len(replay.times) - 1, POSES).round().astype(int)
        for axes, frame in zip(top.subplots(1, POSES), frames, strict=True):
            _draw(axes, _flatten(replay.points), frame, replay.layout, replay.importance[frame])
            axes.set_title(f"{replay.times[frame]:.2f} s", fontsize=9)
        count = 1 + bool(explanation.topology) + bool(explanation.frame_weights)
        panels = iter(bottom.subplots(1, count, squeeze=False)[0])

        axes, extent = next(panels), (*span, len(joints) - 0.5, -0.5)
        image = axes.imshow(replay.importance.T, COLOURS, aspect="auto", extent=extent, vmin=0)
        axes.set(
            title="Importance", xlabel="Seconds", yticks=range(len(joints)), yticklabels=joints
        )
        bottom.colorbar(image)
        if explanation.topology:
            axes, block = next(panels), max(explanation.topology)
            bottom.colorbar(axes.imshow(explanation.topology[block], "Blues", aspect="auto"))
            axes.set(title=f"GSA topology of block {block}, from row to column", yticks=[])
            axes.set_xticks(range(len(joints)), joints, rotation=90, fontsize=8)
        if explanation.frame_weights:
            axes = next(panels)
            for block, weights in explanation.frame_weights.items():
                axes.plot(np.linspace(*span, len(weights)), weights, label=f"Block {block}")
            axes.set(title="TE-TAM's weight on each frame", xlabel="Seconds")
            axes.legend(fontsize=8, ncols=2)


def animate_explanation(path: str | Path, explanation: Explanation) -> None:
    """A GIF of the skeleton, coloured by importance frame by frame."""
    replay, clip = explanation.replay, _flatten(explanation.replay.points)
    canvas = Figure((3.2, 3.6))
    axes = canvas.add_axes((0, 0, 1, 0.9))

    def show(frame: int) -> list[Axes]:
        axes.clear()
        _draw(axes, clip, frame, replay.layout, replay.importance[frame])
        axes.set_title(f"{explanation.label}, {replay.times[frame]:.2f} s")
        return [axes]

    frames = range(0, len(clip), -(-len(clip) // 64))
    with rc_context(PLAIN_TEXT), atomic(path) as temporary:
        FuncAnimation(canvas, show, frames).save(temporary, PillowWriter(fps=12))
