"""Test points against a human's build."""

from collections.abc import Sequence

import numpy as np

from mmtennis.motion.motion import Motion
from mmtennis.motion.retarget import retarget
from mmtennis.skeletons import LAYOUTS
from mmtennis.utils.errors import InputError

BODY = LAYOUTS["body14"]
SEGMENTS = {
    ("shoulder", "hip"): 0.50,
    ("shoulder", "elbow"): 0.29,
    ("elbow", "wrist"): 0.26,
    ("hip", "knee"): 0.42,
    ("knee", "ankle"): 0.42,
}
"""An adult's, in metres."""
HUMAN = 0.5
"""The lowest ``humanness`` of a body."""


def humanness(keypoints: np.ndarray, joint_names: Sequence[str]) -> float:
    """How much ``keypoints`` (T, V, 2 or 3) look like a person under those names, from 0 to 1."""
    try:
        sample = keypoints[:: max(len(keypoints) // 200, 1)]
        points = retarget(Motion(sample, joint_names, 30), BODY).keypoints
    except InputError:
        return 0.0
    with np.errstate(all="ignore"):
        shares = [
            np.nanmedian(
                np.linalg.norm(points[:, BODY.pair(a)] - points[:, BODY.pair(b)], axis=2), 0
            )
            / metres
            for (a, b), metres in SEGMENTS.items()
        ]
        return float(np.nan_to_num(np.exp(-2 * np.nanstd(np.log(shares)))))
