"""A layout lists joints in order, each with its parent. Bones and mirroring follow from that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from mmtennis.utils.errors import InputError

SIDES = ("left", "right")
LIMB_JOINTS = ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")


@dataclass(frozen=True)
class Layout:
    """A tree of named joints. ``parents`` holds indices, and the root is its own parent."""

    joints: tuple[str, ...]
    parents: tuple[int, ...]

    @classmethod
    def from_parents(cls, parents: Mapping[str, str | None]) -> "Layout":
        """Build a layout from ``{joint: parent}``, where the root's parent is ``None``."""
        joints = tuple(parents)
        roots = [joint for joint in joints if parents[joint] is None]
        if len(roots) != 1:
            raise InputError(f"layout: exactly one joint must have the parent None, not {roots}.")
        for joint in joints:
            path = [joint]
            while (parent := parents[path[-1]]) is not None:
                if parent not in parents:
                    raise InputError(f"layout: {parent!r}, the parent of {path[-1]}, is no joint.")
                if parent in path:
                    raise InputError(f"layout: {parent} is its own ancestor.")
                path.append(parent)
        return cls(joints, tuple(joints.index(parents[joint] or joint) for joint in joints))

    def to_dict(self) -> dict[str, str | None]:
        """The inverse of :meth:`from_parents`."""
        return {
            joint: None if index == self.root else self.joints[self.parents[index]]
            for index, joint in enumerate(self.joints)
        }

    def rooted_at(self, joint: str) -> "Layout":
        """The same joints and bones, with those between ``joint`` and the root turned round."""
        parents = list(self.parents)
        below = above = self.joints.index(joint)
        while True:
            parents[above] = below
            if above == self.root:
                return Layout(self.joints, tuple(parents))
            below, above = above, self.parents[above]

    def __len__(self) -> int:
        return len(self.joints)

    @cached_property
    def root(self) -> int:
        return next(joint for joint, parent in enumerate(self.parents) if joint == parent)

    @cached_property
    def bones(self) -> list[tuple[int, int]]:
        """(child, parent) pairs, ordered outwards from the root."""
        order = [self.root]
        for joint in order:
            order += [child for child, p in enumerate(self.parents) if p == joint != child]
        return [(child, self.parents[child]) for child in order[1:]]

    @cached_property
    def mirror(self) -> list[int]:
        """For each joint, its twin by the ``left_`` and ``right_`` prefixes, or itself."""
        other = {"left": "right", "right": "left"}
        split = (joint.partition("_") for joint in self.joints)
        twins = [other.get(side, side) + bar + part for side, bar, part in split]
        return [self.joints.index(t) if t in self.joints else i for i, t in enumerate(twins)]

    @cached_property
    def is_body(self) -> bool:
        """Whether all twelve limb joints are there, as heading and stroke finding need."""
        return all(f"{side}_{part}" in self.joints for side in SIDES for part in LIMB_JOINTS)

    def pair(self, part: str) -> list[int]:
        """Indices of the left and the right ``part``."""
        return [self.joints.index("left_" + part), self.joints.index("right_" + part)]


def _chain(side: str, parent: str, *parts: str) -> dict[str, str | None]:
    names = [f"{side}_{part}" for part in parts]
    return dict(zip(names, [parent, *names], strict=False))


def _arm(side: str, parent: str = "neck", *more: str) -> dict[str, str | None]:
    return _chain(side, parent, *LIMB_JOINTS[:3], *more)


def _leg(side: str, parent: str, *more: str) -> dict[str, str | None]:
    return _chain(side, parent, *LIMB_JOINTS[3:], *more)


def _interleave(*chains: dict[str, str | None]) -> dict[str, str | None]:
    return dict(item for items in zip(*(c.items() for c in chains), strict=True) for item in items)


def _foot(side: str) -> dict[str, str | None]:
    ankle = f"{side}_ankle"
    return _chain(side, ankle, "big_toe", "small_toe") | _chain(side, ankle, "heel")


_BODY14: dict[str, str | None] = {"neck": "torso", "torso": None}
_BODY14 |= _arm("left") | _arm("right") | _leg("left", "torso") | _leg("right", "torso")

_PARENTS: dict[str, dict[str, str | None]] = {
    "body14": _BODY14,
    "body15": {"head": "neck", **_BODY14},
    "body15_racket": {"head": "neck", **_BODY14, "racket": "right_wrist"},
    "coco17": {
        "nose": None,
        **_interleave(*(_chain(side, "nose", "eye", "ear") for side in SIDES)),
        **_interleave(*(_arm(side, "nose") for side in SIDES)),
        **_interleave(*(_leg(side, f"{side}_shoulder") for side in SIDES)),
    },
    "body25": {
        "nose": "neck",
        "neck": "pelvis",
        **_arm("right"),
        **_arm("left"),
        "pelvis": None,
        **_leg("right", "pelvis"),
        **_leg("left", "pelvis"),
        **_interleave(*(_chain(side, "nose", "eye", "ear") for side in ("right", "left"))),
        **_foot("left"),
        **_foot("right"),
    },
    "ntu25": {
        "pelvis": None,
        "spine_mid": "pelvis",
        "upper_neck": "neck",
        "head": "upper_neck",
        **_arm("left", "neck", "hand"),
        **_arm("right", "neck", "hand"),
        **_leg("left", "pelvis", "foot"),
        **_leg("right", "pelvis", "foot"),
        "neck": "spine_mid",
        **_chain("left", "left_hand", "hand_tip"),
        **_chain("left", "left_hand", "thumb"),
        **_chain("right", "right_hand", "hand_tip"),
        **_chain("right", "right_hand", "thumb"),
    },
}
LAYOUTS = {name: Layout.from_parents(parents) for name, parents in _PARENTS.items()}
GRAPH_CENTRES = {"ntu25": "neck"}
"""Where a network's graph has another centre than the root, to equal MMAction2's own graph."""
LayoutLike = str | Mapping[str, str | None] | Sequence[tuple[str, str | None]] | Layout


def get_layout(layout: LayoutLike) -> Layout:
    """Resolve a built-in layout's name, a ``{joint: parent}`` mapping, or a list of such pairs.

    Configs use the list, since MMEngine would merge a mapping into the one it inherits.
    """
    if isinstance(layout, Layout):
        return layout
    if not isinstance(layout, str):
        return Layout.from_parents(dict(layout))
    if layout not in LAYOUTS:
        raise InputError(
            f"layout: {layout!r} is unknown. Choose from {', '.join(LAYOUTS)}, "
            "or give a list of (joint, parent)."
        )
    return LAYOUTS[layout]
