"""Which measures an input can support: those whose error is smaller than players differ."""

import numpy as np

from mmtennis.motion import Motion
from mmtennis.motion.anatomy import length
from mmtennis.skeletons.layouts import SIDES
from mmtennis.sports.tennis.measures import MEASURES
from mmtennis.sports.tennis.reference import relative_errors

FAMILIES = ("groundstroke", "volley", "overhead")
CONDITIONS = {
    "30 Hz": "rate",
    "15 Hz": "rate",
    "depth camera": "estimated",
    "2D": "flat",
}
"""The kinds of input whose errors were measured, each with its key of ``measures.REASONS``."""
TOO_LARGE = 0.8
"""An error of this share of the spread between players counts as being as large. The margin is
there because the errors come from simulated cameras, and the spread from only 16 players."""
LAB_RATE, VIDEO_RATE, LOWEST_RATE = 50, 23, 12
"""Frames per second from which an input counts as a lab's, as 30 Hz, and as 15 Hz."""
MARKER_RATE = 90
"""Only marker systems give 3D this fast, and skin markers may wobble without being wrong."""
RIGID = 0.02
"""The most that the limbs of well-tracked joints wobble. A Kinect's do by about 0.07."""
_LIMBS = (("shoulder", "elbow"), ("elbow", "wrist"), ("hip", "knee"), ("knee", "ankle"))


def wobble(motion: Motion) -> float:
    """How far limbs are from their usual length, on average and as a share of it."""
    sample = motion.keypoints[:: max(len(motion.keypoints) // 2000, 1)]
    joints = dict(zip(motion.joint_names, sample.swapaxes(0, 1), strict=True))
    shares = []
    for side in SIDES:
        for first, second in _LIMBS:
            lengths = length(joints[f"{side}_{first}"] - joints[f"{side}_{second}"])
            if len(lengths := lengths[lengths > 0]):
                shares.append(np.abs(lengths / np.median(lengths) - 1).mean())
    return float(np.mean(shares)) if shares else 0.0


def conditions(motion: Motion) -> list[str]:
    """The keys of ``CONDITIONS`` that apply to ``motion``. None does to a lab's capture."""
    found = []
    is_scored = motion.confidence is not None
    if motion.dims == 2:
        found.append("2D")
    elif (is_scored or motion.fps < MARKER_RATE) and wobble(motion) > RIGID:
        # A pose estimator's depth is a guess, so such a recording shows what its picture does.
        found.append("2D" if is_scored else "depth camera")
    if motion.fps < LAB_RATE:
        found.append("30 Hz" if motion.fps >= VIDEO_RATE else "15 Hz")
    return found


def family(label: str, *, overhead: bool) -> str:
    return "overhead" if overhead else "volley" if "volley" in label else "groundstroke"


def unsupported(motion: Motion) -> dict[str, dict[str, str]]:
    """For each family of strokes, the measures to leave empty, each with its reason."""
    reasons: dict[str, dict[str, str]] = {name: {} for name in FAMILIES}
    for condition in conditions(motion):
        for name, empty in reasons.items():
            errors = relative_errors(condition, name)
            for measure in MEASURES:
                # No real racket was at hand to study, so it goes by the wrist.
                key = "wrist_speed" if measure.key == "racket_speed" else measure.key
                if errors.get(key, np.inf) >= TOO_LARGE or motion.fps < LOWEST_RATE:
                    empty.setdefault(measure.key, CONDITIONS[condition])
    return reasons
