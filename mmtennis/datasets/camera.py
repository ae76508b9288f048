"""Make 2D training clips from 3D ones."""

from dataclasses import dataclass

import numpy as np
from mmaction.registry import TRANSFORMS
from scipy.spatial.transform import Rotation
from scipy.special import ndtr

from mmtennis.datasets.transforms import Batch
from mmtennis.motion.clips import normalise_image, transform
from mmtennis.skeletons import Layout

TRUNK_HALF_WIDTH = 0.18


def _drift(rng: np.random.Generator, shape: tuple[int, ...]) -> np.ndarray:
    """Standard normal noise (N, T, ...) that lasts a few frames, as an estimator's mistakes do."""
    noise = rng.standard_normal((shape[0], shape[1] + 3, *shape[2:]))
    return np.sum([noise[:, n : n + shape[1]] for n in range(4)], axis=0) / 2


@TRANSFORMS.register_module()
@dataclass
class RandomCamera:
    """Film each clip from a random place, then make a pose estimator's mistakes.

    Clips that are already 2D pass unchanged. The clip settings must say ``dims=2``.

    Args:
        behind: The share of cameras that stand roughly behind the player, as most do in
            tennis. The others stand anywhere.
        elevation: Range of the angle above the horizon, in degrees.
        distance: Range, in body sizes.
        jitter: Largest standard deviation of a joint's error, in body sizes.
        hidden: The same for an elbow or wrist behind the trunk, which an estimator can only guess.
        swap: Share of frames in which a pair of limbs trade sides.
        stray: Share of frames in which a wrist lands on the other wrist or on its elbow.
    """

    behind: float = 0.6
    elevation: tuple[float, float] = (-5, 30)
    distance: tuple[float, float] = (3, 12)
    jitter: float = 0.03
    hidden: float = 0.12
    swap: float = 0.04
    stray: float = 0.1

    def __call__(self, batch: Batch) -> Batch:
        clips, rng, layout = batch["keypoint"], batch["rng"], batch["spec"].layout
        if clips.shape[3] - batch["spec"].confidence == 2:
            return batch
        n = len(clips)
        # A stroke's mean heading is off the direction of play by up to a right angle.
        azimuth = rng.uniform(-1, 1, n) * np.where(rng.random(n) < self.behind, 75, 180)
        angles = np.c_[azimuth, rng.uniform(*self.elevation, n)]
        turns = Rotation.from_euler("yx", angles, degrees=True).as_matrix()
        seen = transform(clips[..., :3], turns.transpose(0, 2, 1))
        distance = rng.uniform(*self.distance, (n, 1, 1, 1))
        image = seen[..., :2] * [1, -1] * distance / np.maximum(distance - seen[..., 2:], 0.5)
        image += rng.standard_normal(image.shape) * rng.uniform(0, self.jitter, (n, 1, 1, 1))
        if layout.is_body:
            arms = layout.pair("elbow") + layout.pair("wrist")
            covered = (seen[:, :, arms, 2] < 0) & (np.abs(seen[:, :, arms, 0]) < TRUNK_HALF_WIDTH)
            guesses = _drift(rng, image[:, :, arms].shape) * rng.uniform(
                0, self.hidden, (n, 1, 1, 1)
            )
            image[:, :, arms] += guesses * covered[..., None]
            self._confuse(image, layout, rng)
        image = normalise_image(image.astype(np.float32), layout)
        batch["keypoint"] = np.concatenate([image, clips[..., 3:]], axis=3)
        return batch

    def _confuse(self, image: np.ndarray, layout: Layout, rng: np.random.Generator) -> None:
        severity = 2 * rng.random((len(image), 1))  # some videos are clean, some are poor

        def sometimes(joints: list[int], others: list[int], chance: float) -> None:
            wrong = (ndtr(_drift(rng, image.shape[:2])) < chance * severity)[..., None, None]
            image[:, :, joints] = np.where(wrong, image[:, :, others], image[:, :, joints])

        for limb in (("shoulder", "elbow", "wrist"), ("hip", "knee", "ankle")):
            joints = [joint for part in limb for joint in layout.pair(part)]
            sometimes(joints, [layout.mirror[joint] for joint in joints], self.swap)
        for wrist in layout.pair("wrist"):
            sometimes([wrist], [layout.mirror[wrist]], self.stray / 2)
            sometimes([wrist], [layout.parents[wrist]], self.stray / 2)
        # As in retargeting, the neck and the torso follow from the joints that were estimated.
        for name, parts in dict(neck=["shoulder"], torso=["shoulder", "hip"]).items():
            if name in layout.joints:
                joints = [joint for part in parts for joint in layout.pair(part)]
                image[:, :, layout.joints.index(name)] = image[:, :, joints].mean(2)
