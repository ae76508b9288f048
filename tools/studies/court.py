"""Score the default models end to end, through ``analyze``, on what each fold never saw.

The last fold was set aside while the recipe was chosen, and has a column of its own. The court
clips that are wrong are listed on the standard error.

usage: court.py CROSSVAL_3D CROSSVAL_2D [TEST...]
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from held_out import models, unseen
from scipy.optimize import linear_sum_assignment

from mmtennis import InputError, Motion, datasets, load_motion, load_people
from mmtennis.analysis.model import Model
from mmtennis.datasets.base import data_root
from mmtennis.evaluation.statistics import interval
from mmtennis.motion.gaps import runs
from mmtennis.motion.take import RATE
from mmtennis.sports.tennis.labels import NO_STROKE, SLICE, STROKES
from mmtennis.utils.markdown import span, table

Row = tuple[str, str, float, float]
"""A figure's name, the player or scene, and what this case adds above and below its line."""
THROWS = ("a5_", "a7_", "a12_", "a14_", "a21_", "baseball", "bowl", "golf")
"""Actions of UTD-MHAD and Penn Action that resemble strokes, and so are no everyday movement."""


@cache
def _data(name: str) -> Any:
    return getattr(datasets, name)(clip=dict(layout="body14", follow=True))


def _strokes(model: Model, people: Motion | list[Motion]) -> list[Any]:
    """A recording that is refused gives none."""
    with suppress(InputError):
        return model.analyze(people).strokes
    return []


def _matches(found: list[float], true: list[float], tolerance: float) -> list[tuple[int, int]]:
    gaps = np.abs(np.subtract.outer(found, true))
    pairs = zip(*linear_sum_assignment(np.where(gaps <= tolerance, gaps, 1e6)), strict=True)
    return [(n, k) for n, k in pairs if gaps[n, k] <= tolerance]


def _f1(name: str, who: str, hits: int, found: int, true: int) -> Row:
    return f"{name}: F1", who, 2 * hits, found + true


def court(model: Model) -> Iterator[Row]:
    """The most confident stroke of a clip is its answer, and a clip without one is wrong."""
    for clip in _data("CourtClipsDataset").find_recordings():
        if f"court_clips/{clip.player}" in model.info.players:
            continue
        strokes, scene = _strokes(model, load_people(clip.path)), clip.player
        best = max(strokes, key=lambda stroke: stroke.confidence, default=None)
        right = best is not None and best.label == clip.labels[-1]
        styled = right and best is not None and (best.style == "slice") == (SLICE in clip.labels)
        yield "Court clips: six strokes", scene, right, 1
        yield "Court clips: with the slice as a seventh", scene, styled, 1
        yield "Court clips: right, and no second stroke", scene, right and len(strokes) == 1, 1
        yield "Court clips: no stroke found", scene, best is None, 1
        if best:
            yield "Court clips: confidence less accuracy", scene, best.confidence - right, 1
        if not right:
            said = f"{best.label} {best.style or ''} {best.confidence:.2f}" if best else "nothing"
            print(f"{scene} {clip.name}: {said}", file=sys.stderr)


def pickleball(model: Model) -> Iterator[Row]:
    for rally in unseen(model, _data("PickleballDataset")):
        found = [stroke.peak for stroke in _strokes(model, load_motion(rally.path))]
        true = [hit.time for hit in rally.hits or ()]
        hits = len(_matches(found, true, 0.5))
        yield _f1("Pickleball hits within 0.5 s", rally.player, hits, len(found), len(true))


def _everyday(model: Model, dataset: str, title: str, *, seen: bool = False) -> Iterator[Row]:
    data = _data(dataset)
    for clip in data.recordings if seen else unseen(model, data):
        strokes = _strokes(model, data.read(clip))
        if clip.labels[0] != NO_STROKE:
            best = max(strokes, key=lambda stroke: stroke.confidence, default=None)
            right = best is not None and best.label == clip.labels[0]
            yield f"{title}: its forehands and serves", clip.player, right, 1
        else:
            kind = "throws and swings" if clip.name.startswith(THROWS) else "everyday clips"
            yield f"{title}: {kind} that give a stroke", clip.player, bool(strokes), 1


def penn(model: Model, *, seen: bool = False) -> Iterator[Row]:
    return _everyday(model, "PennActionDataset", "Penn Action", seen=seen)


def utd(model: Model) -> Iterator[Row]:
    return _everyday(model, "UTDMHADDataset", "UTD-MHAD")


def movenet(model: Model, *, seen: bool = False) -> Iterator[Row]:
    """The files as they are, in shares of a wide frame."""
    data = _data("MoveNetDataset")
    for clip in data.recordings if seen else unseen(model, data):
        strokes, video = _strokes(model, load_motion(clip.path, fps=30)), clip.player
        if clip.labels[0] == NO_STROKE:
            yield "MoveNet: neutral clips that give a stroke", video, bool(strokes), 1
            continue
        hand = strokes[0].hand if strokes else None
        yield "MoveNet: the stroke", video, any(s.label == clip.labels[0] for s in strokes), 1
        yield "MoveNet: the racket hand is given", video, hand is not None, 1
        yield "MoveNet: and right when given", video, hand == clip.side, hand is not None


def mocap(model: Model) -> Iterator[Row]:
    """The reference events are model-labelled: the peaks of wrist speed, under the take's label."""
    data = _data("TennisMoCapDataset")
    for take in unseen(model, data):
        motion, label, who = data.read(take), take.labels[0], take.player
        true = (model.find_clips(motion, None)[1] / RATE).tolist()
        stream = model.stream(motion.joint_names, motion.fps, parents=motion.parents)
        ways = {
            "": _strokes(model, motion),
            ", live": stream.push(motion.keypoints) + stream.flush(),
        }
        for way, strokes in ways.items():
            near = _matches([stroke.peak for stroke in strokes], true, 0.3)
            right = sum(strokes[n].label == label for n, _ in near)
            yield _f1(f"Tennis-MoCap events{way}", who, right, len(strokes), len(true))
            if not way:
                yield "Tennis-MoCap: six strokes, of those found", who, right, len(near)
                yield "Tennis-MoCap: six strokes, a missed one wrong", who, right, len(true)


def thetis(model: Model) -> Iterator[Row]:
    data = _data("THETISDataset")
    for take in unseen(model, data):
        strokes = _strokes(model, data.read(take))
        answer = max(STROKES, key=lambda label: sum(s.scores[label] for s in strokes))
        right = bool(strokes) and answer == take.labels[-1]
        yield "THETIS: six strokes, per recording", take.player, right, 1


def skating(model: Model) -> Iterator[Row]:
    """No model has seen skating. In 2D, the same jumps are seen from the side."""
    for path in sorted(data_root("fs_jump3d").rglob("*.npy")):
        motion = load_motion(path, fps=60, layout="h36m17", dims=3)
        if model.clip.dims == 2:
            motion = replace(motion, keypoints=motion.keypoints[..., ::2] * [1, -1], units=None)
        name = f"FS-Jump3D in {model.clip.dims}D: strokes in 100 minutes"
        yield name, path.parts[-3], len(_strokes(model, motion)), motion.duration / 60


def broadcast_skating(model: Model) -> Iterator[Row]:
    """A real estimator's poses from a camera that follows the skater. The rate is assumed."""
    for path in sorted(data_root("fs_jump3d").resolve().rglob("alphapose-results.json")):
        people = load_people(path, fps=30)
        name, minutes = "Broadcast skating: strokes in 100 minutes", people[0].duration / 60
        yield name, path.parent.name, len(_strokes(model, people)), minutes


def marked_times(path: Path) -> list[float]:
    """The middle of each run of frames that a file of uncut_practice marks as a stroke."""
    marked = np.genfromtxt(path, delimiter=",", skip_header=1)[:, -1] > 0
    return (runs(marked).mean(1) / 30).tolist()


def uncut(model: Model, part: str = "*") -> Iterator[Row]:
    """Coarse poses of another estimator, which no model has seen. A slice counts by its side."""
    for path in sorted(data_root("uncut_practice").glob(f"{part}/*.csv")):
        strokes, true = _strokes(model, load_motion(path, fps=30)), marked_times(path)
        near = _matches([stroke.peak for stroke in strokes], true, 0.5)
        right = sum(strokes[n].label[:4] == path.stem[:4] for n, _ in near)
        yield _f1("uncut_practice, any label", path.stem, len(near), len(strokes), len(true))
        yield _f1("uncut_practice, the right side", path.stem, right, len(strokes), len(true))


TESTS: dict[int, list[Callable[[Model], Iterator[Row]]]] = {
    2: [court, pickleball, penn, movenet, skating, broadcast_skating, uncut],
    3: [mocap, thetis, utd, skating],
}


def _cell(rows: list[Row]) -> str:
    if not (rows := [row for row in rows if row[3]]):
        return ""
    _, players, above, below = (np.array(column) for column in zip(*rows, strict=True))
    spread = f" ({span(interval(above, players, below))})" * (len(set(players)) > 1)
    return f"{100 * above.sum() / below.sum():.1f}{spread}"


def main(folders: dict[int, Path], chosen: list[str]) -> None:
    found: dict[str, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
    for dims, tests in TESTS.items():
        for test in (test for test in tests if not chosen or test.__name__ in chosen):
            for fold, model in enumerate(folds := models(folders[dims])):
                for row in test(model):
                    found[row[0]][fold == len(folds) - 1].append(row)
    lines = [[name, *map(_cell, (a + b, a, b))] for name, (a, b) in found.items()]
    print(table(["Test (%)", "All five folds", "The four for tuning", "Set aside"], lines))


if __name__ == "__main__":
    main({3: Path(sys.argv[1]), 2: Path(sys.argv[2])}, sys.argv[3:])
