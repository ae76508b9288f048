"""Augmentation of the body and what it does, for the batches of ``datasets.moments``."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from mmaction.registry import TRANSFORMS
from scipy.spatial.transform import Rotation

from mmtennis.datasets.moments import Batch
from mmtennis.motion.anatomy import length
from mmtennis.motion.take import RATE
from mmtennis.skeletons import Layout


def uniform(rng: np.random.Generator, low: float, high: float, *shape: int) -> np.ndarray:
    return rng.uniform(low, high, shape).astype(np.float32)


def wander(rng: np.random.Generator, shape: tuple[int, ...], frames: int) -> np.ndarray:
    """Noise (N, T, ...) of about unit size that takes that many ``frames`` to change."""
    n, t, *rest = shape
    knots = np.arange(t // frames + 2)
    blend = np.maximum(1 - np.abs(np.arange(t)[:, None] / frames - knots), 0).astype(np.float32)
    noise = rng.standard_normal((n, len(knots), int(np.prod(rest))), np.float32)
    return (blend @ noise).reshape(shape)


@cache
def _bone_matrices(layout: Layout) -> tuple[np.ndarray, np.ndarray]:
    """(V, V) from joints to each one's bone from its parent, and back to joints from the root."""
    identity = np.eye(len(layout), dtype=np.float32)
    to_joints = np.zeros_like(identity)
    for child, parent in layout.bones:
        to_joints[child] = to_joints[parent] + identity[child]
    return identity - identity[list(layout.parents)], to_joints


def bend(points: np.ndarray, pull: np.ndarray, layout: Layout) -> np.ndarray:
    """Turn each bone of ``points`` (N, T, V, 3) towards a ``pull``, given in its own lengths."""
    to_bones, to_joints = _bone_matrices(layout)
    bones = to_bones @ points
    sizes = length(bones)[..., None]
    bones += pull * sizes
    return to_joints @ (bones * sizes / (length(bones)[..., None] + 1e-6))


def rotated(points: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Each frame of ``points`` (N, T, V, 3), turned back by its rotation vector (N, T, 3)."""
    turns = Rotation.from_rotvec(vectors.reshape(-1, 3)).as_matrix()
    return points @ turns.reshape(*vectors.shape, 3).astype(np.float32)


@TRANSFORMS.register_module()
@dataclass
class RandomBuild:
    """Give each clip the limbs of another person or rig, a child's among them.

    Args:
        bones: Largest share by which a bone and its twin change in length.
        hips: The same for the distance between the hips, on which rigs differ most.
        shoulders: And between the shoulders.
    """

    bones: float = 0.17
    hips: float = 0.35
    shoulders: float = 0.15

    def __call__(self, batch: Batch) -> Batch:
        clips, rng, layout = batch["keypoint"], batch["rng"], batch["spec"].layout
        n, v = len(clips), len(layout)
        to_bones, to_joints = _bone_matrices(layout)
        scales = 1 + uniform(rng, -self.bones, self.bones, n, v)
        change = (to_joints * (scales + scales[:, layout.mirror])[:, None] / 2) @ to_bones
        for part, share in dict(hip=self.hips, shoulder=self.shoulders).items():
            if layout.is_body:
                left, right = layout.pair(part)
                wider = (change[:, left] - change[:, right]) * uniform(rng, -share, share, n, 1) / 2
                change[:, left] += wider
                change[:, right] -= wider
        clips[..., :3] = change[:, None] @ clips[..., :3]
        return batch


@TRANSFORMS.register_module()
@dataclass
class RandomNonEvent:
    """Make 3D clips into movement that is no event, of more kinds than any dataset has.

    Args:
        flail: The share of pauses whose limbs swing at random.
        turn: The share of those, and of takes without events, that also keep turning.
        whirl: The share of other clips that end in a whirl of a turn or more. No stroke does.
    """

    flail: float = 0.35
    turn: float = 0.4
    whirl: float = 0.08

    def __call__(self, batch: Batch) -> Batch:
        clips, rng, spec, marks = (batch[key] for key in ("keypoint", "rng", "spec", "marks"))
        if not spec.window:
            return batch
        n, t = clips.shape[:2]
        solid = ~batch["flat"]
        flails = solid & (marks["is_event"] == 0) & (rng.random(n) < self.flail)
        turns = solid & (flails | batch["idle"]) & (rng.random(n) < self.turn)
        whirls = solid & ~flails & ~batch["idle"] & (rng.random(n) < self.whirl)
        clips[flails, ..., :3] = self._flail(clips[flails, ..., :3], spec.layout, rng)

        steady = uniform(rng, 0, 1.55, n, 1) ** 2 * (1 + 0.6 * wander(rng, (n, t), 16))
        since = (np.arange(t) - marks["anchor"][:, None]) / RATE - uniform(rng, -0.2, 0.4, n, 1)
        ramp = np.minimum(since, uniform(rng, 0.55, 1, n, 1) - since) / 0.17
        burst = uniform(rng, 2.1, 4.5, n, 1) * ramp.clip(0, 1)
        per_second = np.where(whirls[:, None], burst, steady) * rng.choice([-1, 1], (n, 1))
        spins = turns | whirls
        angles = (2 * np.pi / RATE * per_second.cumsum(1))[spins, :, None]
        clips[spins, ..., :3] = rotated(clips[spins, ..., :3], angles * [0, 1, 0])

        marks["is_event"][whirls] = 0
        marks["counted"][flails] = 1
        return batch

    def _flail(self, points: np.ndarray, layout: Layout, rng: np.random.Generator) -> np.ndarray:
        elbows, wrists = layout.pair("elbow"), layout.pair("wrist")
        vigour = np.zeros((len(points), 1, len(layout), 1), np.float32)
        vigour[:, :, elbows + wrists] = uniform(rng, 0.35, 1.4, len(points), 1, 1, 1)
        legs = layout.pair("knee") + layout.pair("ankle")
        vigour[:, :, legs] = uniform(rng, 0, 0.5, len(points), 1, 1, 1)
        pull = wander(rng, points.shape, 8) + wander(rng, points.shape, 20)
        pull[:, :, wrists] = 0.8 * pull[:, :, elbows] + 0.5 * pull[:, :, wrists]  # arms move whole
        return bend(points, pull * vigour, layout)
