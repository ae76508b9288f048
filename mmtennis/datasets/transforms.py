"""Augmentation of normalised clips, a batch at a time.

Each transform takes a dict of ``keypoint`` (N, T, V, C), ``spec`` and ``rng``. None touches a
global random state.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from mmaction.registry import TRANSFORMS
from scipy.spatial.transform import Rotation

from mmtennis.motion.clips import mirror, transform

Batch = dict[str, Any]


@TRANSFORMS.register_module()
@dataclass
class RandomMirror:
    """Swap left and right, so that a wrongly inferred racket hand does little harm."""

    prob: float = 0.5

    def __call__(self, batch: Batch) -> Batch:
        clips = batch["keypoint"]
        chosen = batch["rng"].random(len(clips)) < self.prob
        mirror(clips, batch["spec"].layout, chosen)
        if marks := batch.get("marks"):  # the side is being learned
            marks["usual"][chosen] = 1 - marks["usual"][chosen]
        return batch


@TRANSFORMS.register_module()
@dataclass
class RandomPose:
    """Turn about the vertical (3D only), tilt, and stretch each axis.

    Args:
        turn: Largest angle in degrees.
        tilt: Largest angle in degrees.
        stretch: Largest share.
    """

    turn: float = 20
    tilt: float = 7
    stretch: float = 0.1

    def __call__(self, batch: Batch) -> Batch:
        clips, rng = batch["keypoint"], batch["rng"]
        dims = min(clips.shape[3] - batch["spec"].confidence, 3)
        limits = [self.tilt, self.turn, self.tilt] if dims == 3 else [0, 0, self.tilt]
        angles = rng.uniform(-1, 1, (len(clips), 3)) * np.radians(limits)
        scales = 1 + rng.uniform(-self.stretch, self.stretch, (len(clips), 1, dims))
        matrices = Rotation.from_rotvec(angles).as_matrix()[:, :dims, :dims] * scales
        clips[..., :dims] = transform(clips[..., :dims], matrices)
        return batch


@TRANSFORMS.register_module()
@dataclass
class RandomNoise:
    """Misplace each joint for a whole clip, as another rig would, and add a tracker's jitter.

    Args:
        offset: Standard deviation, in body sizes.
        jitter: Largest amplitude, in body sizes; each clip draws its own.
    """

    offset: float = 0.02
    jitter: float = 0.03

    def __call__(self, batch: Batch) -> Batch:
        clips, rng = batch["keypoint"], batch["rng"]
        points = clips[..., : min(clips.shape[3] - batch["spec"].confidence, 3)]
        n, _, v, d = points.shape
        amplitude = 2 * self.jitter * rng.random((n, 1, 1, 1), np.float32)
        points += (rng.random(points.shape, np.float32) - 0.5) * amplitude
        points += self.offset * rng.standard_normal((n, 1, v, d), np.float32)
        return batch
