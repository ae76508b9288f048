"""Pick the reader for a file, and apply the user's options to what it returns."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from mmtennis.io.arrays import read_arrays
from mmtennis.io.bvh import read_bvh
from mmtennis.io.c3d import read_c3d
from mmtennis.io.capture import Capture, Options, check_size, naming
from mmtennis.io.clock import Clock, read_clock
from mmtennis.io.delimited import read_delimited
from mmtennis.io.folders import read_folder
from mmtennis.io.ntu import read_ntu
from mmtennis.io.people import choose
from mmtennis.io.poses import read_poses
from mmtennis.io.unnamed import name_joints
from mmtennis.io.video import VIDEO_SUFFIXES, read_video
from mmtennis.io.xsens import read_mvnx
from mmtennis.motion.motion import METRES_PER_UNIT, Motion
from mmtennis.utils.errors import InputError

_READERS: dict[str, Callable[[Path, Options], list[Capture]]] = {
    ".bvh": read_bvh,
    ".c3d": read_c3d,
    ".mvnx": read_mvnx,
    ".skeleton": read_ntu,
    **dict.fromkeys((".json", ".jsonl"), read_poses),
    **dict.fromkeys((".csv", ".trc", ".tsv", ".txt"), read_delimited),
    **dict.fromkeys((".npy", ".npz"), read_arrays),
    **dict.fromkeys(VIDEO_SUFFIXES, read_video),
}
SUFFIXES = tuple(_READERS)
MOST_LISTED = 20
ROOM = 30_000_000  # positions for all people together: 16 people for an hour at 30 Hz
PASSING = 30  # seconds


def load_motion(path: str | PathLike[str], **options: Any) -> Motion:
    """Read one person's motion from a file, or from a folder with one file per frame.

    Args:
        path: The recording. Its suffix tells the format.
        options: See :class:`Options`. ``person`` is needed where the file holds several people.

    Raises:
        InputError: The file cannot be used. The message gives the cause and the way out.
    """
    return _load(path, options, only_one=True)[0]


def load_people(path: str | PathLike[str], **options: Any) -> list[Motion]:
    """Read everyone in a recording, the main player first, or only ``person`` if that is given.

    All share the file's clock, and are NaN while out of view. Where there are several, each has an
    id in ``Motion.person``: the file's own, or else their place in this list.
    """
    return _load(path, options, only_one=False)


def _load(path: str | PathLike[str], given: dict[str, Any], only_one: bool) -> list[Motion]:
    with naming(path), np.errstate(all="ignore"):  # Motion refuses what overflowed
        options = Options(**given)
        if not (people := name_joints(_read(Path(path), options), options)):
            raise InputError(
                "nobody is tracked in it. Check the export, or lower --min-confidence."
            )
        clock = read_clock(people[0], options)
        if len(people) > 1:
            _number(people)
        if only_one and options.person is None and people[0].footage:
            del people[1:]  # in a video, the main player is known by their strokes
        if options.person is not None or (only_one and len(people) > 1):
            people = [_pick(people, options.person, clock)]
        people = _within_memory(people, clock)
        placed = [_place(person, clock, options) for person in people]
    return [_motion(person, options, str(path)) for person in placed]


def _number(people: list[Capture]) -> None:
    """Give those without an id their place in the list, or the next free number."""
    taken = {id_ for person in people for id_ in (person.person, *person.later_ids)}
    for place, person in enumerate(people):
        if person.person is None:
            person.person = next(str(n) for n in count(place) if str(n) not in taken)
            taken.add(person.person)


def _within_memory(people: list[Capture], clock: Clock) -> list[Capture]:
    """Each person spans the whole recording, so an hour with a crowd keeps no passers-by."""
    joints = people[0].points.shape[1]
    room = max(ROOM // (len(clock) * joints), 1)
    kept = people[:room] + [p for p in people[room:] if len(p.points) >= PASSING * clock.fps]
    check_size(len(kept) * len(clock), joints)
    return kept


def _pick(people: list[Capture], wanted: str | int | None, clock: Clock) -> Capture:
    if wanted is not None and (person := choose(people, wanted)):
        return person
    listed = "; ".join(_describe(person, clock) for person in people[:MOST_LISTED])
    cause = f"holds {len(people)} people" if wanted is None else f"has no person {wanted!r}"
    raise InputError(f"{cause}. Pick one with --person: {listed}.")


def _describe(person: Capture, clock: Clock) -> str:
    """The id, with when and where that person is seen."""
    seen = np.isfinite(person.points).all(axis=-1)
    if not len(rows := np.flatnonzero(seen.any(axis=1))):
        return person.person or "0"
    frames = clock.frames if person.rows is None else clock.frames[person.rows]
    start, end = frames[rows[[0, -1]]] / clock.fps
    x, y = np.median(person.points[seen], axis=0)[:2]
    return f"{person.person or 0} ({start:.1f}-{end:.1f} s, around x={x:.4g} y={y:.4g})"


def _place(person: Capture, clock: Clock, options: Options) -> Capture:
    """Blank the points that are not to be trusted, and put the rest on the clock."""
    points, confidence = person.points[..., : options.dims], person.confidence
    if options.dims not in (None, points.shape[-1]):
        raise InputError(f"holds {points.shape[-1]}D positions. Leave out --dims {options.dims}.")
    missing = np.isnan(points).any(axis=-1)
    if confidence is not None and np.isnan(confidence).all():
        confidence = None
    if confidence is not None:  # a keypoint without a score is trusted
        confidence = np.where(np.isfinite(confidence), confidence, ~missing).astype(np.float32)
        missing |= options.doubts(confidence)
        confidence = np.nan_to_num(clock.place(confidence, person.rows))
    points[missing] = np.nan
    return replace(
        person,
        points=clock.place(points, person.rows),
        confidence=confidence,
        fps=clock.fps,
        inferred=tuple(dict.fromkeys(clock.inferred + person.inferred)),
    )


def _motion(person: Capture, options: Options, source: str) -> Motion:
    stated = (person.units or "").lower()
    assert person.fps  # set with the clock
    return Motion(
        person.points,
        person.names if options.joint_names is None else options.joint_names,
        person.fps,
        options.units or (stated if stated in METRES_PER_UNIT else None),
        options.up,
        person.confidence,
        person.parents,
        dict(options.joint_map or {}),
        source,
        axes=options.axes,
        person=person.person,
        inferred=person.inferred,
        footage=person.footage,
    )


def _read(path: Path, options: Options) -> list[Capture]:
    if path.is_dir():
        return read_folder(path, options)
    if not path.stat().st_size:
        raise InputError("is empty. Export or copy it again.")
    if not (reader := _READERS.get(path.suffix.lower())):
        raise InputError(f"has no known suffix. Convert it to one of {', '.join(SUFFIXES)}.")
    return reader(path, options)
