"""Contact against the hits that other people marked in real video."""

import csv
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from mmtennis import Motion, load_motion
from mmtennis.motion.retarget import retarget
from mmtennis.motion.take import RATE, prepare
from mmtennis.skeletons import LAYOUTS
from mmtennis.sports.tennis.stroke import raw_measures
from mmtennis.sports.tennis.swings import find_swings, swing_speed
from mmtennis.utils.markdown import table

LAYOUT = LAYOUTS["body14"]
Marked = Iterator[tuple[Motion, np.ndarray, list[str]]]


def cleaned(motion: Motion) -> Motion:
    """As ``analyze`` hands a recording to the measures."""
    return replace(retarget(motion, LAYOUT), up=prepare(motion, LAYOUT).up)


def movenet(folder: Path) -> Marked:
    """Clips of 30 frames, which their author cut around the marked frame."""
    for path in sorted(folder.glob("*/shots/*.csv")):
        if (label := path.stem.partition("_")[0]) != "neutral":
            yield load_motion(path, fps=30), np.array([0.5]), [label]


def pickleball(folder: Path, poses: Path) -> Marked:
    """``folder`` holds ``N.csv``, and ``poses`` the near player of ``N.mp4`` as ``N.npz``."""
    for path in sorted(folder.glob("*.csv")):
        motion = load_motion(poses / f"{path.stem}.npz", person=0)
        with path.open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        yield (
            motion,
            np.array([int(r["FrameId"]) for r in rows]) / motion.fps,
            [r["Shot"] for r in rows],
        )


def contact_errors(sets: dict[str, Marked]) -> str:
    """No model is used, since the default ones have been trained on some of these marks."""
    rows, rng = [], np.random.default_rng(0)
    for name, recordings in sets.items():
        errors = []
        for motion, marks, labels in recordings:
            motion = cleaned(motion)
            swings = find_swings(swing_speed(prepare(motion, LAYOUT), LAYOUT)) / RATE
            swings = np.append(swings, np.inf)
            peaks = swings[np.abs(swings - marks[:, None]).argmin(1)]
            has_peak = np.abs(peaks - marks) <= 0.5
            times = [np.where(has_peak, peaks, np.nan)]
            for start in (
                np.where(has_peak, peaks, marks),
                marks + rng.uniform(-0.2, 0.2, len(marks)),
            ):
                timing, _ = raw_measures(motion, start, labels, None)
                times.append(timing.windows.anchors + timing.contact)
            times[1][~has_peak] = np.nan
            errors.append(np.array(times) - marks)
        kinds = (
            "The wrists' peak",
            "Contact, from that peak",
            "Contact, from 0.2 s around the mark",
        )
        for kind, error in zip(kinds, np.concatenate(errors, axis=1), strict=True):
            found = error[~np.isnan(error)]
            figures = [np.median(found), *np.percentile(np.abs(found), [50, 90])]
            rows.append(
                [name, kind, f"{len(found)} of {len(error)}", *(f"{x:.3f}" for x in figures)]
            )
    return table(["Data", "Time", "Hits", "Late by (s)", "Median error", "9 in 10 within"], rows)
