"""Split what a file holds into people, and choose among them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mmtennis.io.capture import Capture, Options, blank_zeros
from mmtennis.io.clock import read_clock
from mmtennis.motion.tracking import follow
from mmtennis.skeletons.names import split_subjects


def choose(people: Sequence[Capture], wanted: str | int) -> Capture | None:
    """The person of that name or id, or else at that place in the list."""
    ids = {id_: p for p in people for id_ in (p.person, *p.later_ids) if id_ is not None}
    folded = {id_.casefold(): person for id_, person in ids.items()}
    places = {str(place): person for place, person in enumerate(people)}
    key = str(wanted)
    return ids.get(key) or folded.get(key.casefold()) or places.get(key)


def by_subject(capture: Capture) -> list[Capture]:
    """Split points by the prefixes of their names. Everyone keeps the props, such as a racket."""
    subjects, _, people = split_subjects(capture.names)
    if len(people) < 2:
        return [replace(capture, person=capture.person or "".join(people) or None)]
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


def by_track(
    capture: Capture, ids: Sequence[str | None], options: Options, *, join_ids: bool = True
) -> list[Capture]:
    """Split a capture that has a row for each detection, whose frames are its ``rows``."""
    points, confidence, rows = capture.points, capture.confidence, capture.rows
    assert rows is not None
    blank_zeros(points, rooted=points.shape[2] == 3)
    if confidence is not None:
        points[options.doubts(confidence)] = np.nan
    clock = read_clock(capture, options)
    return [
        replace(
            capture,
            points=points[track.members],
            confidence=None if confidence is None else confidence[track.members],
            rows=rows[track.members],
            person=next(iter(track.ids), None),
            later_ids=track.ids[1:],
        )
        for track in follow(
            points, rows, clock.frames / clock.fps, clock.fps, ids, join_ids=join_ids
        )
    ]
