"""What skipping frames does to the poses of a stroke, beside the estimator's own unsteadiness.

The reference is a pose in every frame, and errors are taken within 0.3 s of the fastest movement
of a wrist. No person has labelled these joints, so the figures are differences, not accuracy.

usage: video_savings.py CLIP...
"""

import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np

from mmtennis.utils.markdown import table
from mmtennis.video import track
from mmtennis.video.blazepose import JOINTS, BlazePose
from mmtennis.video.decode import open_file, read_frames
from mmtennis.video.estimator import Crop, Pose
from mmtennis.video.follow import Follower
from mmtennis.video.frame import Frame
from mmtennis.video.players import gather_players
from mmtennis.video.sightings import pairs

WRISTS, ANKLES = pairs(JOINTS, "wrist", "ankle")
SPAN = 4  # frames over which a wrist's speed is taken
SETTINGS = {
    "Every frame": (0.0, 1.0),
    "Every frame, with the crop 2% wider": (0.0, 1.02),
    "Skipping frames, as shipped": (track.SLACK, 1.0),
}


class Counting(BlazePose):
    runs, zoom = 0, 1.0

    def estimate(self, frame: Frame, crop: Crop) -> Pose:
        self.runs += 1
        return super().estimate(frame, crop._replace(side=crop.side * self.zoom))


def main_player(frames: list[Frame], estimator: Counting) -> np.ndarray:
    follower = Follower(estimator)
    for frame in frames:
        follower.push(frame)
    follower.finish()
    rows, times = follower.take(), np.array([frame.time for frame in frames])
    return gather_players(lambda: [rows], times, JOINTS)[0][0].points


def speeds(points: np.ndarray) -> np.ndarray:
    moves = np.linalg.norm(points[SPAN:, WRISTS] - points[:-SPAN, WRISTS], axis=2)
    return np.nan_to_num(moves).max(axis=1)


def compare(points: np.ndarray, reference: np.ndarray) -> tuple[np.ndarray, float]:
    """Distances (T, V) around the stroke in body heights, and the ratio of the top speeds."""
    height = np.nanmedian(np.ptp(reference[..., 1], axis=1))
    peak = int(speeds(reference).argmax())
    stroke = slice(max(peak - 7, 0), peak + 12)
    distances = np.linalg.norm(points[stroke] - reference[stroke], axis=2) / height
    return distances, speeds(points)[stroke].max() / speeds(reference)[peak]


def main(clips: list[Path]) -> None:
    estimators = {name: Counting() for name in SETTINGS}
    results, total = {name: list[tuple[np.ndarray, float]]() for name in SETTINGS}, 0
    for clip in clips:
        with open_file(clip) as container:
            frames = list(read_frames(container))
        total, reference = total + len(frames), None
        for name, (slack, zoom) in SETTINGS.items():
            estimators[name].zoom = zoom
            with patch.object(track, "SLACK", slack):
                points = main_player(frames, estimators[name])
            reference = points if reference is None else reference
            results[name].append(compare(points, reference))
    rows = []
    for name, compared in results.items():
        distances = np.concatenate([each for each, _ in compared])
        errors = [e for j in (WRISTS, ANKLES) for e in np.nanquantile(distances[:, j], [0.5, 0.9])]
        speed = np.quantile([ratio for _, ratio in compared], [0.1, 0.5])
        rows.append([name, f"{estimators[name].runs / total:.2f}", *errors, *speed])
    header = [f"{joint}, {which}" for joint in ("Wrist", "Ankle") for which in ("median", "90%")]
    print(table(["Poses", "Runs a frame", *header, "Top speed, 10%", "Top speed, median"], rows))


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
