"""Choose one of the people in a file."""

from collections.abc import Sequence
from dataclasses import replace

from mmtennis.io.capture import Capture
from mmtennis.skeletons.names import split_subjects
from mmtennis.utils.errors import InputError


def choose(names: Sequence[str], person: str | int | None, notes: Sequence[str] = ()) -> int:
    """The index of ``person``, given by name or else by index. ``notes`` tell who is who."""
    if not names:
        raise InputError("nobody is tracked in it. Check the export, or lower --min-confidence.")
    if person is None and len(names) == 1:
        return 0
    numbers = [str(index) for index in range(len(names))]
    for keys in (list(names), [name.casefold() for name in names], numbers):
        for wanted in (str(person), str(person).casefold()):
            if person is not None and wanted in keys:
                return keys.index(wanted)
    listed = "; ".join(
        f"{name or index} ({notes[index]})" if notes else name or str(index)
        for index, name in enumerate(names[:20])
    )
    cause = f"holds {len(names)} people" if person is None else f"has no person {person!r}"
    raise InputError(f"{cause}. Pick one with --person: {listed}.")


def one_subject(recording: Capture, person: str | int | None) -> Capture:
    """Drop the points of all people but one, by their prefixes. Props, such as a racket, stay."""
    subjects, _, people = split_subjects(recording.names)
    people = people or [""]
    others = set(people) - {people[choose(people, person)]}
    if not others:
        return recording
    keep = [index for index, subject in enumerate(subjects) if subject not in others]
    moved = {old: new for new, old in enumerate(keep)}
    parents, confidence = recording.parents, recording.confidence
    return replace(
        recording,
        points=recording.points[:, keep],
        names=[recording.names[index] for index in keep],
        confidence=None if confidence is None else confidence[:, keep],
        parents=None if parents is None else [moved.get(parents[index], -1) for index in keep],
    )
