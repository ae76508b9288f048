"""Augmentation of bodies that turn fast, for the batches of ``datasets.moments``."""

from dataclasses import dataclass

import numpy as np
from mmaction.registry import TRANSFORMS

from mmtennis.datasets.bodies import uniform, wander
from mmtennis.datasets.moments import Batch
from mmtennis.motion.take import RATE
from mmtennis.motion.turning import rightwards, turned, turning_speed

BRISK = 1.0
"""Turns per second from which a body whirls, and no longer follows a curve."""


@TRANSFORMS.register_module()
@dataclass
class RandomTurning:
    """Change how far 3D clips turn, so that a few athletes' habits do not define an event.

    Args:
        whirl: The least and the most by which turning beyond ``BRISK`` is multiplied.
        twirl: The share of clips without an event that get a burst of turning on the spot.
        drift: Most turns per second added throughout, as by a camera that the athlete passes.
    """

    whirl: tuple[float, float] = (0.2, 1.5)
    twirl: float = 0.5
    drift: float = 0.0

    def __call__(self, batch: Batch) -> Batch:
        clips, rng, marks = batch["keypoint"], batch["rng"], batch["marks"]
        n, t = clips.shape[:2]
        speed = turning_speed(clips[..., :3], batch["spec"].layout, RATE)
        added = (speed - speed.clip(-BRISK, BRISK)) * (uniform(rng, *self.whirl, n, 1) - 1)
        away = np.abs(np.arange(t) - marks["anchor"][:, None]) / RATE
        burst = ((uniform(rng, 0.25, 1.2, n, 1) - away) / 0.2).clip(0, 1)
        twirls = (marks["is_event"] == 0) & (rng.random(n) < self.twirl)
        added += twirls[:, None] * burst * uniform(rng, -4, 4, n, 1)
        added += uniform(rng, -self.drift, self.drift, n, 1)
        solid = ~batch["flat"]
        clips[solid, ..., :3] = turned(clips[solid, ..., :3], added[solid].cumsum(1) / RATE)
        return batch


@TRANSFORMS.register_module()
@dataclass
class RandomBlur:
    """Make a pose estimator's mistakes on a whirling body. It goes after ``RandomView``.

    Args:
        prob: The share of filmed clips.
        error: Largest deviation of a joint, in body sizes.
    """

    prob: float = 0.75
    error: float = 0.05

    def __call__(self, batch: Batch) -> Batch:
        clips, rng, layout = batch["keypoint"], batch["rng"], batch["spec"].layout
        n, t, v, _ = clips.shape
        points = clips[..., :3]
        blurred = (batch["flat"] & (rng.random(n) < self.prob))[:, None]
        blur = (np.abs(turning_speed(points, layout, RATE)) / BRISK - 0.5).clip(0, 1) * blurred
        # It cannot tell front from back, and keeps to one guess for a while, or for good.
        guess = wander(rng, (n, t), 4) + uniform(rng, -2, 2, n, 1)
        wrong = (rightwards(points, layout)[..., 0] * guess < 0) & (blur > rng.random((n, 1)))
        points[wrong] = points[wrong][:, layout.mirror]
        error = blur.astype(np.float32) * uniform(rng, 0, self.error, n, 1)
        points += wander(rng, (n, t, v, 3), 2) * error[..., None, None]
        return batch
