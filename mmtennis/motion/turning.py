"""How a body turns about the vertical. ``points`` are shaped (..., T, V, 3), with Y up."""

import numpy as np

from mmtennis.skeletons import Layout


def rightwards(points: np.ndarray, layout: Layout) -> np.ndarray:
    """From the trunk's left side to its right, over shoulders and hips together: (..., T, D)."""
    sides = points[..., layout.pair("shoulder"), :] + points[..., layout.pair("hip"), :]
    return sides[..., 1, :] - sides[..., 0, :]


def heading(right: np.ndarray) -> np.ndarray:
    """The turns (..., T) by which ``right`` has left +X, anticlockwise as seen from above."""
    return np.unwrap(np.arctan2(-right[..., 2], right[..., 0]), axis=-1) / (2 * np.pi)


def turning_speed(points: np.ndarray, layout: Layout, fps: float) -> np.ndarray:
    """Turns per second (..., T), positive if anticlockwise."""
    return np.gradient(heading(rightwards(points, layout)), axis=-1) * fps


def turned(points: np.ndarray, turns: np.ndarray) -> np.ndarray:
    """Each frame turned anticlockwise by its ``turns`` (..., T)."""
    angles = (2 * np.pi * turns[..., None]).astype(np.float32)
    cos, sin = np.cos(angles), np.sin(angles)
    across, up, depth = np.moveaxis(points, -1, 0)
    return np.stack([cos * across + sin * depth, up, cos * depth - sin * across], axis=-1)


def without_spin(points: np.ndarray, layout: Layout, fps: float) -> np.ndarray:
    """Centred ``points`` with each frame facing one way, and the turning speed as the root's X.

    The root is otherwise zero, and X changes its sign in a mirror, as that speed does.
    """
    turns = heading(rightwards(points, layout))
    speed = np.gradient(turns, axis=-1) * fps
    facing = turned(points, -turns)
    # By its root, so that the slow curve of a glide counts beside a whirl.
    facing[..., layout.root, 0] = 0.1 * speed / np.sqrt(np.abs(speed) + 0.1)
    return facing
