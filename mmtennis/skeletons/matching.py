"""Work out which of a recording's points make each joint of a layout."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from difflib import get_close_matches

from mmtennis.skeletons.aliases import CENTRAL, DERIVED, SEGMENTS, SIDED
from mmtennis.skeletons.layouts import LAYOUTS, LIMB_JOINTS, SIDES, Layout
from mmtennis.skeletons.names import every_spelling, normalise, spellings, split_subjects
from mmtennis.utils.errors import InputError

Weights = dict[int, float]  # point index -> share; empty for a joint that is not there

_BUILT_IN = {joint for layout in LAYOUTS.values() for joint in layout.joints}
# Legs are often out of frame, and a stroke can be told without them.
_REQUIRED = {f"{side}_{part}" for side in SIDES for part in LIMB_JOINTS[:4]} | {"racket"}


class _Points:
    """A recording's points by name. Those in ``absent`` are never seen, and so never match."""

    def __init__(
        self, names: Sequence[str], parents: Sequence[int] | None, absent: Set[int]
    ) -> None:
        self.names, self.parents, self.absent = names, parents, absent
        _, self.bare, people = split_subjects(names)
        if len(people) > 1:
            raise InputError(f"holds several people ({', '.join(people)}). Pick one with --person.")
        self.by_name: dict[str, list[int]] = defaultdict(list)
        for index, name in enumerate(names):
            for key in {self.bare[index], normalise(name)}:
                self.by_name[key].append(index)

    def named(self, name: str, side: str = "") -> list[int]:
        """The one point of that normalised name, or none."""
        for key in spellings(side, name):
            found = [index for index in self.by_name.get(key, ()) if index not in self.absent]
            if len(found) > 1:
                raise InputError(
                    f"{' and '.join(self.names[index] for index in found)} name the same point. "
                    "Choose with --joint JOINT=NAME, or rename one."
                )
            if found:
                return found
        return []

    def first(self, aliases: str, side: str = "", taken: Sequence[int] = ()) -> list[int]:
        """The points of the best alias that is there."""
        for alias in aliases.split():
            found = [i for name in re.split("[+&]", alias) for i in self.named(name, side)]
            if len(found) > alias.count("&") and not set(found) <= set(taken):
                return found
        return []

    def mapped(self, joint: str, text: str) -> list[int]:
        """The points that a user chose for ``joint``."""
        found = []
        for name in [text] if text in self.names else map(str.strip, text.split("+")):
            if name in self.names:
                found.append(self.names.index(name))
            elif normalise(name) in self.by_name:
                found += self.named(normalise(name)) or self.by_name[normalise(name)]
            else:
                near = get_close_matches(name, self.names, n=5, cutoff=0)
                raise InputError(
                    f"--joint {joint}={text}: no point is called {name!r}. "
                    f"The nearest names are {', '.join(near)}."
                )
        return [index for index in found if index not in self.absent]

    def ancestor(self, of: list[int], side: str, aliases: str) -> list[int]:
        """The nearest ancestor with one of these names. This passes over twist bones."""
        if self.parents is not None and of:
            index = of[0]
            for _ in self.parents:
                if (index := self.parents[index]) < 0:
                    break
                if self.bare[index] in every_spelling(side, aliases):
                    return [] if index in self.absent else [index]
        return []


class _Matcher:
    """Finds joints on demand, so that points which the layout does not need raise no error."""

    def __init__(self, points: _Points, layout: Layout, joint_map: Mapping[str, str]) -> None:
        self.points = points
        self.built_in = layout in LAYOUTS.values()
        self.kinect_trunk = layout.is_body and layout.joints[layout.root] == "torso"
        # A layout written in the file's own names means them literally.
        self.literal = not self.built_in and all(
            normalise(joint) in points.by_name for joint in layout.joints
        )
        self.chosen = {joint: points.mapped(joint, text) for joint, text in joint_map.items()}

    def find(self, joint: str) -> list[int]:
        if joint in self.chosen:
            return self.chosen[joint]
        if self.kinect_trunk and joint in ("neck", "torso"):
            return []
        if self.literal or joint not in _BUILT_IN:
            return self.points.named(normalise(joint))
        if joint in CENTRAL:
            taken = self.find("neck") if joint == "upper_neck" else []
            return self.points.first(CENTRAL[joint], taken=taken)
        side, _, part = joint.partition("_")
        for limb in (LIMB_JOINTS[:3], LIMB_JOINTS[3:]):
            if part in limb:
                return self.limb(side, limb)[limb.index(part)]
        taken = self.find(f"{side}_wrist") + self.find(f"{side}_ankle")
        return self.points.first(SIDED[part], side, taken)

    def limb(self, side: str, parts: Sequence[str]) -> list[list[int]]:
        """The upper, middle and end joint of an arm or a leg."""
        first, ancestor = self.points.first, self.points.ancestor
        upper, middle, end = (f"{SIDED[part]} {SEGMENTS[part]}" for part in parts)
        base, hinge, tip = (self.chosen.get(f"{side}_{part}", []) for part in parts)
        tip = tip or first(end, side)
        hinge = hinge or ancestor(tip, side, f"{middle} arm")
        if base := base or ancestor(hinge, side, upper):
            return [base, hinge or first(middle, side), tip]
        if not (elbow := first(SIDED[parts[1]], side)):
            # Where the elbow is called ForeArm, the shoulder is Arm, and Shoulder a collarbone.
            elbow = first(SEGMENTS[parts[1]], side)
            upper = f"{SEGMENTS[parts[0]]} {upper}" if elbow or tip else SIDED[parts[0]]
        return [first(upper, side, taken=hinge or elbow), hinge or elbow, tip]

    def weights(self, joint: str) -> Weights:
        found = list(dict.fromkeys(self.find(joint)))
        if found or joint not in DERIVED or (joint == "head" and not self.built_in):
            return {index: 1 / len(found) for index in found}
        total: Weights = defaultdict(float)
        for other, share in DERIVED[joint].items():
            if not (weights := self.weights(other)):
                return {}
            for index, weight in weights.items():
                total[index] += share * weight
        return total


def match_joints(
    names: Sequence[str],
    parents: Sequence[int] | None,
    absent: Set[int],
    joint_map: Mapping[str, str],
    layout: Layout,
) -> list[Weights]:
    """For each joint of ``layout``, the points whose weighted sum it is.

    ``joint_map`` may hold joints of other built-in layouts, so that one map serves every model.
    """
    if unknown := sorted(joint_map.keys() - _BUILT_IN - set(layout.joints)):
        raise InputError(
            f"--joint {unknown[0]}=...: there is no such joint. "
            f"Choose from {', '.join(layout.joints)}."
        )
    matcher = _Matcher(_Points(names, parents, absent), layout, joint_map)
    weights = [matcher.weights(joint) for joint in layout.joints]
    # A joint of the body that is named but never seen was lost, which is no fault of the names.
    named = _Matcher(_Points(names, parents, set()), layout, joint_map) if absent else matcher
    lacking = [
        joint
        for joint, found in zip(layout.joints, weights, strict=True)
        if not found
        and (joint in _REQUIRED or not matcher.built_in)
        and (joint == "racket" or not named.weights(joint))
    ]
    if lacking:
        seen = [name for index, name in enumerate(names) if index not in absent]
        listed = ", ".join(seen[:12]) + (f" and {len(seen) - 12} more" if len(seen) > 12 else "")
        needed = "The arms and hips are needed. " * bool(set(lacking) & _REQUIRED - {"racket"})
        raise InputError(
            f"no marker for {', '.join(lacking)} (it tracks {listed or 'nothing'}). {needed}"
            f"Map one with --joint {lacking[0]}=NAME."
        )
    return weights
