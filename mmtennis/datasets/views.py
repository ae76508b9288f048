"""Augmentation of how a body is seen, for the batches of ``datasets.moments``."""

from dataclasses import dataclass

import numpy as np
from mmaction.registry import TRANSFORMS
from scipy.spatial.transform import Rotation

from mmtennis.datasets.bodies import uniform, wander
from mmtennis.datasets.camera import TRUNK_HALF_WIDTH
from mmtennis.datasets.moments import Batch
from mmtennis.motion.clips import transform
from mmtennis.motion.take import RATE
from mmtennis.skeletons.layouts import LIMB_JOINTS


@TRANSFORMS.register_module()
@dataclass
class RandomExtent:
    """Hide the start or the end of clips, as where a video is cut to one stroke.

    Without it, a model learns which datasets have short recordings.

    Args:
        prob: The share of clips that lose their start, and of those that lose their end.
        brief: The share that keep only about a second.
    """

    prob: float = 0.25
    brief: float = 0.1

    def __call__(self, batch: Batch) -> Batch:
        clips, rng = batch["keypoint"], batch["rng"]
        if batch["spec"].window:
            n, t = clips.shape[:2]
            since = (np.arange(t) - batch["marks"]["anchor"][:, None]) / RATE
            brief = rng.random((n, 1)) < self.brief
            for away, most in ((-since, 1.5), (since, 1.0)):
                kept = uniform(rng, 0.23, 0.6, n, 1)
                kept = np.where(brief, kept, uniform(rng, 0.23, most, n, 1))
                clips[(away > kept) & (brief | (rng.random((n, 1)) < self.prob)), :, 3] = 0
        return batch


@TRANSFORMS.register_module()
@dataclass
class RandomView:
    """Turn and tilt 3D clips, film some from there, and stretch and roll every clip.

    Args:
        filmed: The share of 3D clips that become 2D.
        lifted_turn: Degrees. An estimator's depth is too poor to be seen from the side.
        hidden: Largest error, in body sizes, of an elbow or wrist behind the trunk.
        squeezed: The share of 2D clips with unequal axes, as in shares of a frame's sides.
    """

    filmed: float = 0.6
    lifted_turn: float = 50
    hidden: float = 0.1
    squeezed: float = 0.2

    def __call__(self, batch: Batch) -> Batch:
        clips, rng, flat = batch["keypoint"], batch["rng"], batch["flat"]
        solid = np.flatnonzero(~flat)
        if len(solid):
            filmed = rng.random(len(solid)) < self.filmed
            clips[solid, ..., :3] = self._view(batch, solid, filmed)
            flat[solid[filmed]] = True
        n = len(clips)
        scales = 1 + uniform(rng, -0.1, 0.1, n, 1, 3)
        squeezed = flat & (rng.random(n) < self.squeezed)
        scales[squeezed, 0, 0] *= np.exp(uniform(rng, -0.7, 0.5, squeezed.sum()))
        rolls = Rotation.from_euler("z", uniform(rng, -8, 8, n, 1), degrees=True).as_matrix()
        clips[..., :3] = transform(clips[..., :3], rolls * scales)
        return batch

    def _view(self, batch: Batch, solid: np.ndarray, filmed: np.ndarray) -> np.ndarray:
        rng, layout, lifted = batch["rng"], batch["spec"].layout, batch["lifted"][solid]
        n = len(solid)
        azimuth = uniform(rng, -1, 1, n) * np.where(lifted, self.lifted_turn, 180)
        elevation = uniform(rng, -10, 10, n) + (filmed & ~lifted) * uniform(rng, 0, 20, n)
        turns = Rotation.from_euler("yx", np.c_[azimuth, elevation], degrees=True).as_matrix()
        points = transform(batch["keypoint"][solid, ..., :3], turns.transpose(0, 2, 1))
        image, distance = points[filmed], uniform(rng, 3, 12, filmed.sum(), 1, 1, 1)
        if layout.is_body:
            joints = layout.pair("elbow") + layout.pair("wrist")
            arms = image[:, :, joints]
            behind = (arms[..., 2:] < 0) & (np.abs(arms[..., :1]) < TRUNK_HALF_WIDTH)
            error = uniform(rng, 0, self.hidden, len(arms), 1, 1, 1) * behind
            image[:, :, joints] += wander(rng, arms.shape, 4) * error
        points[filmed] = image * distance / np.maximum(distance - image[..., 2:], 0.5)
        return points


@TRANSFORMS.register_module()
@dataclass
class RandomTracker:
    """Make a tracker's mistakes: misplace, shake, confuse and lose joints.

    Args:
        offset: The deviation of a joint's place for a whole clip, in body sizes.
        jitter: Its largest deviation from frame to frame.
        confused: The share of 2D clips in which limbs trade sides now and then.
        cropped: The share of clips without ankles. Some of them lack knees too.
        patchy: The share of clips in which any joint comes and goes.
    """

    offset: float = 0.012
    jitter: float = 0.025
    confused: float = 0.4
    cropped: float = 0.15
    patchy: float = 0.35

    def __call__(self, batch: Batch) -> Batch:
        clips, rng, layout = batch["keypoint"], batch["rng"], batch["spec"].layout
        n, t, v, _ = clips.shape
        points, seen = clips[..., :3], clips[..., 3]
        noise = wander(rng, (n, t, v, 3), 2) * uniform(rng, 0, self.jitter, n, 1, 1, 1)
        points += noise + self.offset * rng.standard_normal((n, 1, v, 3), np.float32)
        if not layout.is_body:
            return batch
        confused = (batch["flat"] & (rng.random(n) < self.confused))[:, None]
        arms, legs = (
            [joint for part in limb for joint in layout.pair(part)]
            for limb in (LIMB_JOINTS[:3], LIMB_JOINTS[3:])
        )
        for joints in (arms, legs, *([wrist] for wrist in layout.pair("wrist"))):
            clip, frame = np.nonzero((wander(rng, (n, t), 4) > 1.5) & confused)
            where = clip[:, None], frame[:, None]
            points[*where, joints] = points[*where, [layout.mirror[joint] for joint in joints]]
        # As in retargeting, the neck and the torso follow from the joints that were estimated.
        for name, parts in dict(neck=["shoulder"], torso=["shoulder", "hip"]).items():
            if name in layout.joints:
                joints = [joint for part in parts for joint in layout.pair(part)]
                points[:, :, layout.joints.index(name)] = points[:, :, joints].mean(2)

        crop = rng.random((n, 1, 1))
        seen[:, :, layout.pair("ankle")] *= crop >= self.cropped
        seen[:, :, layout.pair("knee")] *= crop >= 0.4 * self.cropped
        lost = wander(rng, (n, t, len(arms + legs)), 8) > uniform(rng, 0.5, 2.5, n, 1, 1)
        seen[:, :, arms + legs] *= ~(lost & (rng.random((n, 1, 1)) < self.patchy))
        return batch
