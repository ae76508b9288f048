"""Contact against the hits that other people marked in real video."""

import csv
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from mmtennis import Motion, load_motion
from mmtennis.motion.check import check_body
from mmtennis.motion.clean import clean
from mmtennis.motion.take import RATE, prepare
from mmtennis.skeletons import LAYOUTS
from mmtennis.sports.tennis.stroke import raw_measures
from mmtennis.sports.tennis.support import wobble
from mmtennis.sports.tennis.swings import find_swings, swing_speed
from mmtennis.utils.markdown import table

LAYOUT = LAYOUTS["body14"]
NEAR, MOVED = 0.5, 0.2
"""Seconds from a mark: within which a peak belongs to it, and by which a finder may be off."""
TIMES = ("The wrists' peak", "Contact from that peak", "Contact from near the mark")

Marked = Iterator[tuple[Motion, np.ndarray, list[str]]]


def cleaned(motion: Motion) -> Motion:
    """As ``analyze`` hands a recording to the measures."""
    return clean(check_body(motion, refuse=False), LAYOUT).motion


def movenet(folder: Path) -> Marked:
    """Clips of 30 frames, which their author cut around the marked frame."""
    for path in sorted(folder.glob("*/shots/*.csv")):
        if (label := path.stem.partition("_")[0]) != "neutral":
            yield load_motion(path, fps=30), np.array([0.5]), [label]


def pickleball(folder: Path, dims: int) -> Marked:
    """Each ``N.mp4``'s main player, with the hits in ``N.csv``."""
    for path in sorted(folder.glob("*.mp4")):
        motion = load_motion(path, dims=dims)
        with path.with_suffix(".csv").open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        frames = np.array([int(row["FrameId"]) for row in rows])
        yield motion, frames / motion.fps, [row["Shot"] for row in rows]


def _times(
    motion: Motion, marks: np.ndarray, labels: list[str], rng: np.random.Generator
) -> np.ndarray:
    """A row for each of ``TIMES``, with NaN where it was not found. The hand is not given."""

    def contact(peaks: np.ndarray) -> np.ndarray:
        timing, _ = raw_measures(motion, np.nan_to_num(peaks), labels, None)
        return np.where(np.isnan(peaks), np.nan, timing.windows.anchors + timing.contact)

    curve = swing_speed(prepare(motion, LAYOUT, refuse=False), LAYOUT)
    swings = np.append(find_swings(curve) / RATE, np.inf)
    peaks = swings[np.abs(swings - marks[:, None]).argmin(1)]
    peaks[np.abs(peaks - marks) > NEAR] = np.nan
    moved = marks + rng.uniform(-MOVED, MOVED, len(marks))
    return np.array([peaks, contact(peaks), contact(moved)])


def contact_errors(sets: dict[str, Marked]) -> str:
    """No model is used, so none can have been trained on these marks."""
    rows, rng = [], np.random.default_rng(0)
    for name, recordings in sets.items():
        errors, wobbles = [], []
        for recording, marks, labels in recordings:
            motion = cleaned(recording)
            errors.append(_times(motion, marks, labels, rng) - marks)
            wobbles.append(wobble(motion))
        print(f"{name}: limbs wobble by {np.median(wobbles):.3f}")
        for kind, error in zip(TIMES, np.concatenate(errors, axis=1), strict=True):
            found = error[~np.isnan(error)]
            figures = [np.median(found), *np.percentile(np.abs(found), [50, 90])]
            count = f"{len(found)} of {len(error)}"
            rows.append([name, kind, count, *(f"{figure:.2f}" for figure in figures)])
    return table(["Data", "Time", "Hits", "Late by (s)", "Median error", "9 in 10 within"], rows)
