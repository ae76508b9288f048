"""Split what a file holds into people, and choose among them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mmtennis.io.capture import Capture
from mmtennis.skeletons.names import split_subjects
from mmtennis.utils.errors import InputError


def choose(names: Sequence[str], person: str | int | None) -> int | None:
    """The index of ``person``, given by name or else by index."""
    numbers = [str(index) for index in range(len(names))]
    for keys in (list(names), [name.casefold() for name in names], numbers):
        for wanted in (str(person), str(person).casefold()):
            if person is not None and wanted in keys:
                return keys.index(wanted)
    return None


def by_subject(capture: Capture) -> list[Capture]:
    """Split points by the prefixes of their names. Everyone keeps the props, such as a racket."""
    subjects, _, people = split_subjects(capture.names)
    if len(people) < 2:
        return [replace(capture, person=next(iter(people), None) or None)]
    captures = []
    parents, confidence = capture.parents, capture.confidence
    for person in people:
        keep = [i for i, name in enumerate(subjects) if name == person or name not in people]
        moved = {old: new for new, old in enumerate(keep)}
        captures.append(
            replace(
                capture,
                points=capture.points[:, keep],
                names=[capture.names[index] for index in keep],
                confidence=None if confidence is None else confidence[:, keep],
                parents=None if parents is None else [moved.get(parents[i], -1) for i in keep],
                person=person or None,
            )
        )
    return captures


def by_id(capture: Capture, ids: np.ndarray) -> list[Capture]:
    """Split rows by their ids."""
    key = capture.times if capture.frames is None else capture.frames
    if key is None:
        raise InputError("has a person column, but no frame or time column. Add one.")
    _, first, rows = np.unique(key, return_index=True, return_inverse=True)
    return [
        replace(
            capture,
            points=capture.points[ids == id_],
            confidence=None if capture.confidence is None else capture.confidence[ids == id_],
            person=f"{id_:g}",
            times=None if capture.times is None else capture.times[first],
            frames=None if capture.frames is None else capture.frames[first],
            rows=rows[ids == id_],
        )
        for id_ in np.unique(ids[np.isfinite(ids)])
    ]
