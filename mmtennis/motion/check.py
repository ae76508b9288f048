"""Check that a recording is of a body, and settle how its numbers are to be read."""

from dataclasses import replace
from typing import Any

import numpy as np

from mmtennis.motion import anatomy
from mmtennis.motion.anatomy import BODY, HUMAN, mean, quantile, wobble
from mmtennis.motion.damage import blank_origin
from mmtennis.motion.motion import METRES_PER_UNIT, Motion
from mmtennis.motion.physical import fitting_units, infer_units
from mmtennis.motion.retarget import can_retarget, retarget
from mmtennis.skeletons.orders import joints_in, orders_of
from mmtennis.utils.errors import InputError

HUMAN_IN_2D, SHORTEST_IN_2D = 0.5, 5.0
"""The lowest ``humanness`` in 2D, and the seconds that it takes to tell. In a shorter clip a limb
may point at the camera, or be mistracked, from start to end."""
CLEARLY = 0.1
"""The lead in ``humanness`` by which another reading replaces the given one."""
FLAT, STILL = 0.08, 0.02
"""The share of another axis's extent, and of its movement, below which an axis has none."""
LOOSE = 0.15
"""The ``wobble`` of limbs whose depth is not measured. A Kinect's reaches 0.14."""
RIGID = 0.02
"""The ``wobble`` below which no picture comes, whatever depth it is given."""
STRAIGHT_KNEE = 0.3
"""The sine of a bend that a tracker may give to a straight leg, either way."""


def check_body(motion: Motion, *, refuse: bool = True) -> Motion:
    """Return ``motion`` with real depth or none, right-handed axes, ``up``, and its true units.

    What was settled is added to ``inferred``. A recording whose names make no human body, such as
    one for a layout of the user's own, is only rid of its ``placeholders``.

    Args:
        refuse: Raise an ``InputError`` where no reading fits, or more than one does.
    """
    motion = blank_origin(motion)
    sample = motion.part(anatomy.sample_frames(motion.keypoints))
    if not can_retarget(sample, BODY):
        return motion
    if names := _truer_names(sample):
        motion = _settled(motion, "layout", joint_names=names)
        sample = replace(sample, joint_names=names)
    points = retarget(sample, BODY).keypoints
    if not 0 < (size := anatomy.usual_size(points)) < np.inf:
        return motion
    if motion.dims == 3 and (depth := false_depth(points)) is not None:
        motion, points = _flatten(motion, depth), np.delete(points, depth, axis=2)
    if refuse:
        _check_build(motion, points)
    units = _units(motion, size, refuse) if motion.dims == 3 else None
    if motion.units is None or (motion.dims == 3 and units != motion.units):
        motion = _settled(motion, "units")
    motion = replace(motion, units=units)
    if motion.up is None:
        motion = _settled(motion, "up", up=anatomy.infer_up(points))
    if motion.dims == 2:
        return motion
    if motion.axes is None and _is_reflected(motion, points, refuse):
        motion = _settled(motion, "left_handed_axes", axes="left")
    return _right_handed(motion)


def _settled(motion: Motion, what: str, **changes: Any) -> Motion:
    return replace(motion, inferred=tuple(dict.fromkeys((*motion.inferred, what))), **changes)


def _truer_names(motion: Motion) -> tuple[str, ...] | None:
    """Another tool's order of joints, where the names are of one tool's and make no body."""
    count = len(motion.joint_names)
    others = [joints_in(order, count) for order in orders_of(count)]
    if motion.joint_map or len(others) < 2 or motion.joint_names not in others:
        return None
    if (given := anatomy.humanness(motion.keypoints, motion.joint_names)) >= HUMAN:
        return None
    clearly = max(HUMAN, given) + CLEARLY
    fitting = [names for names in others if anatomy.humanness(motion.keypoints, names) >= clearly]
    return fitting[0] if len(fitting) == 1 else None


def false_depth(points: np.ndarray) -> int | None:
    """The axis that holds no measured depth, if there is one, in ``points`` (T, BODY, 3)."""
    hips = points[:, BODY.pair("hip")].mean(1)
    pose = points - hips[:, None]
    extents = np.array([mean(np.abs(along)) for along in pose.T])
    movements = np.array([mean(np.abs(along)) for along in (pose - quantile(pose, 0.5)).T])
    # A depth that is set for each joint may change its sign whenever the player turns round.
    steps = np.nan_to_num(quantile(np.abs(np.diff(pose, axis=0)).reshape(-1, 3), 0.8))
    for amounts, share in ((extents, FLAT), (movements, STILL), (steps, STILL)):
        least, middle, _ = np.argsort(amounts)
        if amounts[least] < share * amounts[middle] and amounts[middle] > 1e-3 * extents.max():
            return int(least)
    # Measured depth makes limbs keep their lengths, which in a picture they do not.
    if (solid := wobble(points)) < RIGID:
        return None
    flat = wobble(points[..., :2])
    # MediaPipe's picture coordinates count z from the hips, and x and y from a corner.
    away = quantile(np.abs(hips), 0.9)
    from_hips = away[2] < STILL / 2 * away[:2].min() and solid > flat / 2
    loosens = solid > max(LOOSE, 1.25 * flat)
    deforms = solid > flat / 2 and (
        anatomy.likeness(points) < HUMAN <= anatomy.likeness(points[..., :2]) - CLEARLY
    )
    return 2 if from_hips or loosens or deforms else None


def _flatten(motion: Motion, depth: int) -> Motion:
    up, kept = motion.up, "xyz".replace("xyz"[depth], "")
    if up is not None:
        up = up[:-1] + "xy"[kept.index(up[-1])] if up[-1] in kept else None
    return _settled(motion, "dims", keypoints=np.delete(motion.keypoints, depth, axis=2), up=up)


def _check_build(motion: Motion, points: np.ndarray) -> None:
    lowest = HUMAN if motion.dims == 3 else HUMAN_IN_2D
    if anatomy.likeness(points) >= lowest:
        return
    shown = np.count_nonzero(~np.isnan(motion.keypoints[..., 0]).all(axis=1)) / motion.fps
    if motion.dims == 2 and shown < SHORTEST_IN_2D:
        return
    cause = "its limbs do not keep their lengths"
    if anatomy.misfit(points) > wobble(points):
        lengths = anatomy.usual_lengths(points)
        order = np.argsort(lengths / anatomy.SHARES[:, None], axis=None)
        seen = order[: np.count_nonzero(~np.isnan(lengths))]
        names = [f"{side} {name}" for name in anatomy.SEGMENTS for side in ("left", "right")]
        short, long = lengths.flat[seen[[0, -1]]]
        cause = f"its {names[seen[-1]]} is {long:.3g} long and its {names[seen[0]]} {short:.3g}"
    raise InputError(
        f"{motion.source}: is no human body as it was read: {cause}. Give the joints' true order "
        "with --layout or --joint, or --dims 2 if the third number is no depth."
    )


def _units(motion: Motion, size: float, refuse: bool) -> str | None:
    """The stated unit if it gives a human's size, or else the only one that does."""
    fitting = fitting_units(size)
    if motion.units in fitting:
        return motion.units
    units = infer_units(size)
    if refuse and motion.units and fitting and not units:
        raise InputError(
            f"{motion.source}: in {motion.units}, the body measures "
            f"{size * METRES_PER_UNIT[motion.units]:.3g} m from shoulder to ankle. "
            f"Give the true unit with --units: {' or '.join(fitting)} would fit."
        )
    return units


def _is_reflected(motion: Motion, points: np.ndarray, refuse: bool) -> bool:
    """Knees bend one way only. Where they are straight or unseen, hands are mostly in front."""
    bends = anatomy.knee_bends(points)
    usual, reverse = (mean(np.maximum(sign * bends - STRAIGHT_KNEE, 0)) for sign in (1, -1))
    arms = mean(anatomy.forearms_forward(points))
    evidence = 4 * (usual - reverse) + arms  # a knee that is bent at all settles it
    if refuse and min(usual, reverse) > 0.04 and abs(evidence) < 0.2:
        raise InputError(
            f"{motion.source}: the knees bend forwards as often as backwards, so the axes may be "
            "right- or left-handed. Say which with --axes, or drop the depth with --dims 2."
        )
    return evidence < -0.1


def _right_handed(motion: Motion) -> Motion:
    """Reverse one level axis of a left-handed recording."""
    if motion.axes != "left":
        return replace(motion, axes="right")
    signs = np.array([1, 1, -1] if motion.up in ("x", "-x") else [-1, 1, 1], np.float32)
    return replace(motion, keypoints=motion.keypoints * signs, axes="right")
