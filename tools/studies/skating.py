"""Score the skating models end to end, through ``analyze``, on what they never saw.

FS-Jump3D is scored by the fold that held each skater out. Every other set is new to all models,
and is scored by those of the zoo, or by MODEL_3D and MODEL_2D.

usage: skating.py CROSSVAL_3D CROSSVAL_2D [MODEL_3D MODEL_2D]
"""

import csv
import json
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from held_out import models
from scipy.spatial.transform import Rotation

from mmtennis import InputError, Motion, load_model, load_motion, load_people
from mmtennis.analysis.model import Model
from mmtennis.datasets import FSJump3DDataset, TennisMoCapDataset
from mmtennis.datasets.base import data_root
from mmtennis.utils.markdown import table

Row = tuple[str, str, float]
"""A figure's name, the skater, and this case's value."""
BROADCAST_FPS = 30
"""Its authors state none."""


def jumps_in(model: Model, people: Motion | list[Motion]) -> list[Any]:
    """A recording that is refused gives none."""
    with suppress(InputError):
        return model.analyze(people).events
    return []


def recordings() -> Iterator[tuple[str, str, Motion]]:
    """The skater, the label and the motion of each recording of FS-Jump3D."""
    data = FSJump3DDataset(clip=dict(layout="body14", follow=True), test_mode=True)
    for recording in data.files():
        yield recording.player, recording.labels[0], data.read(recording)


def filmed(motion: Motion, rng: np.random.Generator) -> Motion:
    """From a still camera 20 m away on any side, up to 20 degrees above the ice, at 30 Hz."""
    angles = [rng.uniform(0, 360), rng.uniform(0, 20) - 90]
    points = motion.keypoints[::2] - motion.keypoints.mean((0, 1))
    x, y, z = (points @ Rotation.from_euler("zx", angles, degrees=True).as_matrix().T).T
    pixels = np.stack([x, -y]).T * (1500 / (20_000 - z.T[..., None])) + [960, 540]
    return Motion(pixels, motion.joint_names, motion.fps / 2)


def mirrored(motion: Motion) -> Motion:
    """The same jump by a skater who turns the other way."""
    other = dict(left="right", right="left")
    split = (name.partition("_") for name in motion.joint_names)
    names = [other.get(side, side) + bar + part for side, bar, part in split]
    return replace(motion, keypoints=motion.keypoints * [-1, 1, 1], joint_names=names)


def held_out(folder: Path) -> Iterator[Row]:
    rng = np.random.default_rng(0)
    for skater, label, motion in recordings():
        model = next(m for m in models(folder) if f"fs_jump3d/{skater}" not in m.info.players)
        for way, shown in (("anticlockwise", motion), ("clockwise", mirrored(motion))):
            jumps = jumps_in(model, shown if model.clip.dims == 3 else filmed(shown, rng))
            if label == FSJump3DDataset.COMBINATION:
                yield f"Combinations, {way}: two jumps found", skater, len(jumps) == 2
                continue
            best = max(jumps, key=lambda jump: jump.confidence, default=None)
            yield f"Jumps, {way}: exactly one found", skater, len(jumps) == 1
            yield f"Jumps, {way}: found and named", skater, bool(best and best.label == label)
            yield f"Jumps, {way}: direction", skater, bool(best and best.direction == way)


def lutz(model: Model) -> Iterator[Row]:
    """Whole recordings, but for the T-pose in the first frame."""
    with np.load(next(data_root("lutz").resolve().rglob("lutz_positions.npz"))) as stored:
        names = stored["joint_names"]
        for key in (key for key in stored.files if key != "joint_names"):
            jumps = jumps_in(model, Motion(stored[key][1:], names, 60, "cm", "y"))
            best = max(jumps, key=lambda jump: jump.confidence, default=None)
            label, skater = best and best.label, key.rpartition("_")[2]
            yield "Lutz: exactly one found", skater, len(jumps) == 1
            yield "Lutz: found and called lutz or flip", skater, label in ("lutz", "flip")
            yield "Lutz: with a time in the air", skater, bool(best and best.take_off)


def broadcast(model: Model) -> str:
    """A jump counts if its peak lies within the marked frames. Anyone's jumps are counted."""
    marks = next(data_root("fs_jump3d").resolve().rglob("iceskatingjump.csv"))
    rows = {name: cells for name, *cells in csv.reader(marks.read_text().splitlines())}
    found = marked = hits = 0
    errors = []
    for path in sorted(marks.parent.glob("*/*/alphapose-results.json")):
        spans = np.reshape(
            [int(cell) for cell in rows[path.parent.name] if cell.isdigit()], (-1, 2)
        )
        first = min(int(Path(pose["image_id"]).stem) for pose in json.loads(path.read_text()))
        jumps = jumps_in(model, load_people(path, fps=BROADCAST_FPS))
        found, marked = found + len(jumps), marked + len(spans)
        for start, end in (spans - first) / BROADCAST_FPS:
            if jump := next((j for j in jumps if start - 1e-3 <= j.peak <= end + 1e-3), None):
                hits += 1
                errors += [(jump.take_off - start, jump.landing - end)] if jump.take_off else []
    medians = np.median(errors, axis=0), np.median(np.abs(errors), axis=0)
    return (
        f"Broadcast: {hits} of {marked} jumps found, and {found - hits} others: "
        f"F1 {2 * hits / (found + marked):.2f}. {len(errors)} have a take-off and a landing, which "
        f"are {medians[0].round(2)} s after the marks (median; unsigned {medians[1].round(2)})."
    )


def tennis(model: Model) -> str:
    data = TennisMoCapDataset()
    motions = [load_motion(recording.path) for recording in data.recordings]
    count = sum(len(model.analyze(motion).events) for motion in motions)
    minutes = sum(motion.duration for motion in motions) / 60
    return f"Tennis-MoCap: {count} jumps in {len(motions)} recordings, {minutes:.0f} minutes."


def summary(rows: Iterable[Row]) -> str:
    figures: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for name, skater, value in rows:
        figures[name][skater].append(value)
    lines = []
    for name, skaters in figures.items():
        values = np.concatenate(list(skaters.values()))
        each = ", ".join(f"{100 * np.mean(skaters[key]):.0f}" for key in sorted(skaters))
        lines.append([name, f"{values.sum()} of {len(values)}", f"{100 * values.mean():.1f}", each])
    return table(["Test", "Cases", "%", "By skater"], lines)


def main(folder_3d: str, folder_2d: str, solid: str = "skating", flat: str = "skating_2d") -> None:
    print("3D", summary([*held_out(Path(folder_3d)), *lutz(load_model(solid))]), sep="\n")
    print("2D", summary(held_out(Path(folder_2d))), sep="\n")
    print(broadcast(load_model(flat)), tennis(load_model(solid)), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
