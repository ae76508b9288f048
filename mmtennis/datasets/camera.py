"""Make 2D training clips from 3D ones."""

from dataclasses import dataclass

import numpy as np
from mmaction.registry import TRANSFORMS
from scipy.spatial.transform import Rotation

from mmtennis.datasets.transforms import Batch
from mmtennis.motion.clips import normalise_image, transform
from mmtennis.skeletons import Layout


@TRANSFORMS.register_module()
@dataclass
class RandomCamera:
    """Film each clip from a random place, then make a pose estimator's mistakes.

    Clips that are already 2D pass unchanged. The clip settings must say ``dims=2``.

    Args:
        azimuth: Largest angle from straight behind the player, in degrees.
        elevation: Range of the angle above the horizon, in degrees.
        distance: Range, in body sizes.
        jitter: Largest standard deviation of a joint's error, in body sizes.
        swap: Chance per frame that a pair of limbs trade sides.
        stray: Chance per frame that a wrist lands on the other wrist or on its elbow.
    """

    azimuth: float = 180
    elevation: tuple[float, float] = (-5, 30)
    distance: tuple[float, float] = (3, 12)
    jitter: float = 0.03
    swap: float = 0.04
    stray: float = 0.1

    def __call__(self, batch: Batch) -> Batch:
        clips, rng, layout = batch["keypoint"], batch["rng"], batch["spec"].layout
        if clips.shape[3] - batch["spec"].confidence == 2:
            return batch
        n = len(clips)
        angles = [rng.uniform(-self.azimuth, self.azimuth, n), rng.uniform(*self.elevation, n)]
        turns = Rotation.from_euler("yx", np.transpose(angles), degrees=True).as_matrix()
        seen = transform(clips[..., :3], turns.transpose(0, 2, 1))
        distance = rng.uniform(*self.distance, (n, 1, 1, 1))
        image = seen[..., :2] * [1, -1] * distance / np.maximum(distance - seen[..., 2:], 0.5)
        image += rng.standard_normal(image.shape) * rng.uniform(0, self.jitter, (n, 1, 1, 1))
        if layout.is_body:
            self._confuse(image, layout, rng)
        image = normalise_image(image.astype(np.float32), layout)
        batch["keypoint"] = np.concatenate([image, clips[..., 3:]], axis=3)
        return batch

    def _confuse(self, image: np.ndarray, layout: Layout, rng: np.random.Generator) -> None:
        severity = 2 * rng.random((len(image), 1))  # some videos are clean, some are poor

        def sometimes(joints: list[int], others: list[int], chance: float) -> None:
            wrong = (rng.random(image.shape[:2]) < chance * severity)[..., None, None]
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
