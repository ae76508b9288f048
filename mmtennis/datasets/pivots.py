"""Made-up turning about, as a negative for the batches of ``datasets.moments``."""

from dataclasses import dataclass

import numpy as np
from mmaction.registry import TRANSFORMS

from mmtennis.datasets.bodies import bend, rotated, uniform, wander
from mmtennis.datasets.moments import Batch
from mmtennis.motion.anatomy import length
from mmtennis.motion.take import RATE
from mmtennis.skeletons import Layout
from mmtennis.skeletons.layouts import LIMB_JOINTS

TURNS = 2
TURN_SECONDS, TURN_DEGREES = (0.3, 1.1), (90, 270)
LEAN, TWIST = 15, 45
"""Degrees: the body's largest usual lean, and the most by which the shoulders lead the hips."""
DRIFT = 14
"""Frames in which a held limb finds another place."""


@TRANSFORMS.register_module()
@dataclass
class RandomPivot:
    """Replace 3D clips by someone who turns about and changes pose, which is no event.

    To a camera, an arm that only turns with the body sweeps as it does in a swing.

    Args:
        prob: The share of 3D clips.
        moving: The share of those that keep their own movement, an event's played backwards. The
            others start from one frame.
        weight: Of their frames in the loss. Few of them are hard, and those must count.
    """

    prob: float = 0.2
    moving: float = 0.3
    weight: float = 6

    def __call__(self, batch: Batch) -> Batch:
        clips, rng, spec, marks = (batch[key] for key in ("keypoint", "rng", "spec", "marks"))
        chosen = np.flatnonzero(~batch["flat"] & (rng.random(len(clips)) < self.prob))
        if not (spec.window and spec.layout.is_body and len(chosen)):
            return batch
        n, t = len(chosen), clips.shape[1]
        frames = np.where(marks["is_event"][chosen, None], np.arange(t)[::-1], np.arange(t))
        held = (clips[chosen, :, :, 3].sum(2) + rng.random((n, t))).argmax(1, keepdims=True)
        frames = np.where(rng.random((n, 1)) < self.moving, frames, held)

        middles = uniform(rng, 0, t, n, 1, TURNS)
        lasts = RATE * uniform(rng, *TURN_SECONDS, n, 1, TURNS)
        done = np.sin(np.pi * ((np.arange(t)[:, None] - middles) / lasts).clip(-0.5, 0.5)) / 2
        points = clips[chosen[:, None], frames, :, :3]
        points = bend(points, _pull(points, done, spec.layout, rng), spec.layout)
        clips[chosen, ..., :3] = _turned(points, done, spec.layout, rng)
        marks["is_event"][chosen], marks["counted"][chosen] = 0, self.weight
        return batch


def _pull(
    points: np.ndarray, done: np.ndarray, layout: Layout, rng: np.random.Generator
) -> np.ndarray:
    """On each bone. Arms open and close, and legs lift, above all as a turn gets ``done``."""
    n, t, v, _ = points.shape
    shoulders, elbows, wrists, _, knees, ankles = map(layout.pair, LIMB_JOINTS)

    def drift(*shape: int) -> np.ndarray:
        return wander(rng, (n, t, *shape), DRIFT)

    def change(joints: int, axes: int) -> np.ndarray:
        return np.einsum("ntk,nkja->ntja", done, rng.standard_normal((n, TURNS, joints, axes)))

    def each(low: float, high: float) -> np.ndarray:
        return uniform(rng, low, high, n, 1, 1, 1)

    outwards = points[:, :, shoulders] - points[:, :, shoulders[::-1]]
    outwards /= length(outwards)[..., None] + 1e-6
    opened = each(-0.3, 1) + 0.6 * drift(1, 1) + 0.25 * drift(2, 1) + 0.8 * change(1, 1)
    arms = each(0.1, 1) * drift(2, 3) + 0.8 * change(2, 3) + 0.5 * change(1, 3)
    arms += 2 * opened.clip(0) * outwards
    lifted = each(0, 1.2) * wander(rng, (n, t, 2, 1), 20).clip(0)
    legs = (0.15 + lifted) * drift(2, 3) + 0.25 * change(2, 3)

    pull = each(0.03, 0.15) * drift(v, 3)
    pull[:, :, elbows] += arms
    pull[:, :, wrists] += arms + 0.4 * drift(2, 3) + 0.6 * change(2, 3)
    pull[:, :, knees] += legs
    pull[:, :, ankles] += legs + 0.5 * lifted * drift(2, 3)
    return pull


def _turned(
    points: np.ndarray, done: np.ndarray, layout: Layout, rng: np.random.Generator
) -> np.ndarray:
    """The body leans and turns, with the shoulders a few frames ahead of the hips or behind."""
    n, t, _, _ = points.shape
    degrees = uniform(rng, *TURN_DEGREES, n, 1, TURNS) * rng.choice([-1, 1], (n, 1, TURNS))
    heading, up = (done * degrees).sum(2, keepdims=True), np.array([0, 1, 0])
    lead = np.gradient(heading, axis=1) * uniform(rng, -2, 5, n, 1, 1)
    twist = (lead + 17 * wander(rng, (n, t, 1), DRIFT)).clip(-TWIST, TWIST)
    arms = [joint for part in LIMB_JOINTS[:3] for joint in layout.pair(part)]
    points[:, :, arms] = rotated(points[:, :, arms], np.radians(twist) * up)
    lean = wander(rng, (n, t, 3), 20) * uniform(rng, 0, LEAN, n, 1, 1)
    return rotated(rotated(points, np.radians(lean)), np.radians(heading) * up)
