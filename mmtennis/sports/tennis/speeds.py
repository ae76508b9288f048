"""The speed of the racket wrist over a whole recording."""

import numpy as np

from mmtennis.motion import Motion
from mmtennis.motion.anatomy import length
from mmtennis.motion.filters import smooth
from mmtennis.motion.gaps import bridge
from mmtennis.motion.motion import METRES_PER_UNIT
from mmtennis.motion.physical import FASTEST_WRIST, frame_speeds
from mmtennis.skeletons.layouts import SIDES
from mmtennis.sports.measures import Curve
from mmtennis.sports.tennis.support import unsupported
from mmtennis.sports.tennis.timing import NOISY_SMOOTHING
from mmtennis.sports.windows import nonzero


def wrist_curve(motion: Motion, hand: str | None) -> Curve:
    """The curve whose tops are ``wrist_speed``.

    Where the input cannot support that measure, the curve only shows when the arm swings: it is
    smoother, relative to the hips, and in trunk lengths. With no hand it follows the faster wrist.
    """
    joints = dict(zip(motion.joint_names, motion.keypoints.swapaxes(0, 1), strict=True))

    is_given = any("wrist_speed" not in empty for empty in unsupported(motion).values())
    if hand and motion.units and is_given:
        speed = frame_speeds(joints[f"{hand}_wrist"], motion.fps) * METRES_PER_UNIT[motion.units]
        speed[speed > FASTEST_WRIST] = np.nan
        return Curve("Wrist speed", "m/s", np.append(speed, speed[-1]))

    hips, shoulders = (
        (joints[f"left_{part}"] + joints[f"right_{part}"]) / 2 for part in ("hip", "shoulder")
    )
    trunk = nonzero(length(shoulders - hips))
    trunk = smooth(bridge(trunk, ~np.isnan(trunk)), motion.fps)  # over a second or so
    wrists = [joints[f"{side}_wrist"] - hips for side in ([hand] if hand else SIDES)]
    speed = np.max([frame_speeds(wrist, motion.fps) for wrist in wrists], axis=0)
    lost = np.isnan(speed)
    speed = np.where(lost, np.nan, smooth(bridge(speed, ~lost), NOISY_SMOOTHING * motion.fps))
    return Curve("Arm movement", "trunk lengths/s", np.append(speed, speed[-1]) / nonzero(trunk))
