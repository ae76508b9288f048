"""The speed of the racket wrist over a whole recording."""

import numpy as np

from mmtennis.motion import Motion
from mmtennis.motion.motion import METRES_PER_UNIT
from mmtennis.motion.physical import SMOOTHING
from mmtennis.motion.take import smooth
from mmtennis.skeletons.layouts import SIDES
from mmtennis.sports.measures import Curve
from mmtennis.sports.tennis.support import unsupported
from mmtennis.sports.tennis.timing import NOISY_SMOOTHING
from mmtennis.sports.windows import length, nonzero


def wrist_curve(motion: Motion, hand: str | None) -> Curve:
    """The curve whose tops are ``wrist_speed``.

    Where the input cannot support that measure, the curve only shows when the arm swings: it is
    smoother, relative to the hips, and in trunk lengths. With no hand it follows the faster wrist.
    """
    joints = dict(zip(motion.joint_names, motion.keypoints.swapaxes(0, 1), strict=True))

    def speed(track: np.ndarray, seconds: float) -> np.ndarray:
        steps = length(np.diff(smooth(track, seconds * motion.fps), axis=0))
        return np.append(steps, steps[-1]) * motion.fps

    is_given = any("wrist_speed" not in empty for empty in unsupported(motion).values())
    if hand and motion.units and is_given:
        values = speed(joints[f"{hand}_wrist"], SMOOTHING) * METRES_PER_UNIT[motion.units]
        return Curve("Wrist speed", "m/s", values)

    hips, shoulders = (
        (joints[f"left_{part}"] + joints[f"right_{part}"]) / 2 for part in ("hip", "shoulder")
    )
    trunk = smooth(length(shoulders - hips), NOISY_SMOOTHING * motion.fps)
    sides = [hand] if hand else SIDES
    speeds = [speed(joints[f"{side}_wrist"] - hips, NOISY_SMOOTHING) for side in sides]
    values = np.max(speeds, axis=0) / nonzero(trunk)
    return Curve("Arm movement", "trunk lengths/s", values)
