"""Move a recording onto a layout, matching joints by name."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from mmtennis.motion.motion import Motion
from mmtennis.skeletons import Layout, LayoutLike, get_layout
from mmtennis.skeletons.aliases import DERIVED
from mmtennis.skeletons.matching import match_joints
from mmtennis.utils.errors import InputError

Plan = tuple[np.ndarray, list[tuple[int, np.ndarray, np.ndarray]]]
"""A point to copy for each joint, then (joint, points, weights) where a copy will not do."""


@lru_cache(maxsize=512)
def _match(
    names: tuple[str, ...],
    parents: tuple[int, ...] | None,
    absent: frozenset[int],
    joint_map: tuple[tuple[str, str], ...],
    layout: Layout,
) -> Plan | str:
    """The plan, or why there is none: an error that was raised would not be cached."""
    try:
        matches = match_joints(names, parents, absent, dict(joint_map), layout)
    except InputError as error:
        return str(error)
    sums = [
        (joint, np.array(list(match), int), np.array(list(match.values()), np.float32))
        for joint, match in enumerate(matches)
        if len(match) != 1
    ]
    return np.array([next(iter(match), 0) for match in matches]), sums


def _plan(motion: Motion, layout: Layout) -> Plan | str:
    absent = frozenset(np.flatnonzero(np.isnan(motion.keypoints[..., 0]).all(axis=0)).tolist())
    parents = None if motion.parents is None else tuple(motion.parents)
    joint_map = tuple(motion.joint_map.items())
    return _match(tuple(motion.joint_names), parents, absent, joint_map, layout)


def can_retarget(motion: Motion, layout: Layout) -> bool:
    """Whether ``motion`` has all the joints that ``layout`` cannot do without."""
    return not isinstance(_plan(motion, layout), str)


def retarget(motion: Motion, layout: LayoutLike) -> Motion:
    """Return ``motion`` with exactly the joints of ``layout``, in its order.

    A joint made of several markers is missing in any frame that lacks one of them, since the mean
    of the others would jump. Its confidence is the lowest of theirs.
    """
    layout = get_layout(layout)
    points, scores = motion.keypoints, motion.confidence
    if isinstance(plan := _plan(motion, layout), str):
        raise InputError(f"{motion.source}: {plan}")
    copies, sums = plan
    joints = points.take(copies, axis=1)
    for joint, indices, weights in sums:
        joints[:, joint] = weights @ points.take(indices, axis=1) if len(indices) else np.nan
    confidence = None
    if scores is not None:
        confidence = np.take(scores, copies, axis=1)
        for joint, indices, _ in sums:
            confidence[:, joint] = np.take(scores, indices, 1).min(axis=1) if len(indices) else 0
    return replace(
        motion,
        keypoints=joints,
        joint_names=layout.joints,
        confidence=confidence,
        parents=None,
        joint_map={},
    )


def rederive(points: np.ndarray, layout: Layout, frames: np.ndarray) -> None:
    """Where neck and torso follow from shoulders and hips, redo them in ``frames``, in place."""
    if len(frames) and layout.joints[layout.root] == "torso":
        for joint in {"neck", "torso"}.intersection(layout.joints):
            points[frames, layout.joints.index(joint)] = sum(
                share * points[frames, layout.joints.index(other)]
                for other, share in DERIVED[joint].items()
            )
