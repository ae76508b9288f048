"""Compare joint names whatever their case, separators, spelling of the side or subject prefix."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache

from mmtennis.skeletons.aliases import SEGMENTS, SIDED
from mmtennis.skeletons.layouts import LIMB_JOINTS, SIDES

MIN_LIMB_JOINTS = 4  # a subject with fewer is a prop
Subjects = tuple[list[str], list[str], list[str]]


def normalise(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def spellings(side: str, part: str) -> tuple[str, ...]:
    """The normalised names of ``part`` on ``side``, which is empty for a central joint."""
    if "|" in part:
        return (part.replace("|", side[0]),)
    return (side + part, side[0] + part, part + side, part + side[0]) if side else (part,)


@cache
def every_spelling(side: str, aliases: str) -> frozenset[str]:
    """The spellings of each name in a string of aliases."""
    return frozenset(key for name in re.split("[ +&]", aliases) for key in spellings(side, name))


@cache
def _limb_joints() -> dict[str, tuple[str, str]]:
    return {
        spelling: (side, part)
        for side in SIDES
        for part in LIMB_JOINTS
        for spelling in every_spelling(side, f"{SIDED[part]} {SEGMENTS[part]}")
    }


def split_subjects(names: Sequence[str]) -> Subjects:
    """Return each name's subject, each name normalised without it, and the subjects with limbs.

    A subject ends at a colon. It may also end at another separator (``Ann_LeftArm``,
    ``Bip01 L Thigh``), but only limb joints can tell such a prefix from a part of the name.
    """
    return _split_subjects(tuple(names))


@lru_cache(maxsize=64)
def _split_subjects(names: tuple[str, ...]) -> Subjects:
    limbs: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for name in names:
        first = name.rfind(":") + 1
        starts = [first, *(first + gap.end() for gap in re.finditer(r"[\W_]+", name[first:][:80]))]
        for start in starts:
            if joint := _limb_joints().get(normalise(name[start:])):
                limbs[name[:start]].add(joint)
                break
    people = [prefix for prefix, joints in limbs.items() if len(joints) >= MIN_LIMB_JOINTS]
    prefixes = [
        max([name[: name.rfind(":") + 1], *filter(name.startswith, people)], key=len)
        for name in names
    ]
    bare = [normalise(name[len(prefix) :]) for name, prefix in zip(names, prefixes, strict=True)]
    label = {prefix: prefix.rstrip(":_-.| ") for prefix in {*prefixes, *people}}
    return [label[p] for p in prefixes], bare, list(dict.fromkeys(label[p] for p in people))
