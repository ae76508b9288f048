"""What ``analyze`` finds in held-out Tennis-MoCap takes, after changes that should not matter.

usage: robustness.py CROSSVAL_FOLDER
"""

import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from held_out import held_out_players
from scipy.spatial.transform import Rotation

from mmtennis import Motion
from mmtennis.motion.filters import interpolate
from mmtennis.motion.retarget import retarget
from mmtennis.skeletons import LAYOUTS
from mmtennis.utils.markdown import table

LAYOUT = LAYOUTS["body15"]
RNG = np.random.default_rng(0)
Change = Callable[[Motion], Motion]


def moved(change: Callable[[np.ndarray], np.ndarray]) -> Change:
    return lambda motion: replace(motion, keypoints=change(motion.keypoints))


def at_rate(fps: float) -> Change:
    def change(motion: Motion) -> Motion:
        frames = np.arange(0, motion.duration, 1 / fps) * motion.fps
        return replace(motion, keypoints=interpolate(motion.keypoints, frames), fps=fps)

    return change


def bursts(points: np.ndarray) -> np.ndarray:
    """Lose a tenth of all positions, in bursts of 0.1 to 0.5 s per joint."""
    lost = np.zeros(points.shape[:2], bool)
    while lost.mean() < 0.1:
        start = RNG.integers(len(points))
        lost[start : start + RNG.integers(10, 51), RNG.integers(len(LAYOUT))] = True
    return np.where(lost[..., None], np.nan, points)


CHANGES: dict[str, Change] = {
    "Unchanged": moved(np.copy),
    "Any heading": moved(lambda p: p @ Rotation.from_euler("y", RNG.uniform(0, 7)).as_matrix()),
    "Any position": moved(lambda p: p + RNG.uniform(-2000, 2000, 3)),
    "In metres": lambda motion: replace(motion, keypoints=motion.keypoints / 100, units=None),
    "Z up": moved(lambda p: p[..., [2, 0, 1]]),
    "Y down": moved(lambda p: p * [1, -1, -1]),
    "Left-handed": moved(lambda p: p[:, LAYOUT.mirror] * [-1, 1, 1]),
    **{f"{fps} frames/s": at_rate(fps) for fps in (25, 240)},
    "10% missing in bursts": moved(bursts),
}


def main(folder: Path) -> None:
    hits: dict[str, list[bool]] = defaultdict(list)
    for model, takes in held_out_players(folder):
        for motion, label in takes:
            body = retarget(motion, LAYOUT)
            for name, change in CHANGES.items():
                hits[name] += [s.label == label for s in model.analyze(change(body)).strokes]
    rows = [[name, len(correct), float(np.mean(correct))] for name, correct in hits.items()]
    print(table(["Change", "Strokes found", "Right"], rows))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
