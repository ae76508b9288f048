"""What poorer equipment would have recorded of a clean take in metres, with Y up."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation
from scipy.special import ndtri

from mmtennis import Motion
from mmtennis.motion.filters import interpolate, smooth

DRIFT_SECONDS = 0.07
"""An estimator's mistakes last a few frames."""
KINECT = (0.004, 0.01)
VIDEO = (0.008, 0.02)
"""Metres of frame-to-frame jitter and of drift, along each axis, for a joint of the trunk."""
SWAPS = 0.03
"""The share of a video's frames in which the arms trade sides."""
ARMS = 1.5
"""Elbows and wrists are so many times worse."""
HIDDEN = 0.06
"""Metres of further drift, while an elbow or wrist is behind the trunk."""


def at_rate(motion: Motion, fps: float) -> Motion:
    """A shutter picks moments, and does not filter as resampling would."""
    frames = np.arange(0, len(motion.keypoints) - 1, motion.fps / fps)
    return replace(motion, keypoints=interpolate(motion.keypoints, frames), fps=fps)


def _drift(rng: np.random.Generator, motion: Motion) -> np.ndarray:
    noise = smooth(rng.standard_normal(motion.keypoints.shape), DRIFT_SECONDS * motion.fps)
    return noise / noise.std()


def _seen(
    motion: Motion, rng: np.random.Generator, *, tilt: float, noise: tuple[float, float]
) -> Motion:
    """From anywhere around the player and up to ``tilt`` degrees above. Z points at the camera."""
    motion = at_rate(motion, 30)
    turn = Rotation.from_euler("yx", [rng.uniform(0, 360), rng.uniform(0, tilt)], degrees=True)
    points = (motion.keypoints - motion.keypoints.mean((0, 1))) @ turn.as_matrix().T
    is_arm = np.array([name.endswith(("elbow", "wrist")) for name in motion.joint_names])
    from_trunk = points - points[:, [motion.joint_names.index("torso")]]
    is_hidden = (
        is_arm & (from_trunk[..., 2] < 0) & (np.abs(from_trunk[..., :2]) < [0.2, 0.35]).all(2)
    )
    jitter, drift = noise
    errors = jitter * rng.standard_normal(points.shape) + drift * _drift(rng, motion)
    errors *= np.where(is_arm, ARMS, 1)[:, None]
    errors += HIDDEN * _drift(rng, motion) * smooth(is_hidden.astype(float), 1)[..., None]
    return replace(motion, keypoints=points + errors)


def depth_camera(motion: Motion, rng: np.random.Generator) -> Motion:
    return _seen(motion, rng, tilt=5, noise=KINECT)


def video_2d(motion: Motion, rng: np.random.Generator) -> Motion:
    """Pixels of a camera 4 to 12 m away."""
    seen = _seen(motion, rng, tilt=20, noise=VIDEO)
    depth = rng.uniform(4, 12) - seen.keypoints[..., 2:]
    pixels = 1000 + 1000 * seen.keypoints[..., :2] * [1, -1] / depth
    swapped = _drift(rng, seen)[:, 0, 0] < ndtri(SWAPS)
    for part in ("shoulder", "elbow", "wrist"):
        pair = [seen.joint_names.index(f"{side}_{part}") for side in ("left", "right")]
        pixels[np.ix_(swapped, pair)] = pixels[np.ix_(swapped, pair[::-1])]
    return replace(seen, keypoints=pixels, units=None, up="-y")


DEGRADE: dict[str, Callable[[Motion, np.random.Generator], Motion]] = {
    "30 Hz": lambda motion, _: at_rate(motion, 30),
    "15 Hz": lambda motion, _: at_rate(motion, 15),
    "depth camera": depth_camera,
    "2D": video_2d,
}
