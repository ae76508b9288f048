"""Measure points against a human's build. ``points`` are (T, V, D) in ``BODY``, with NaN."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from mmtennis.motion.motion import UP_AXES, Motion
from mmtennis.motion.retarget import retarget
from mmtennis.skeletons import LAYOUTS, Layout
from mmtennis.utils.errors import InputError

BODY = LAYOUTS["body15"]
SEGMENTS = {
    "trunk": ("shoulder", "hip", 0.37),
    "thigh": ("hip", "knee", 0.32),
    "shank": ("knee", "ankle", 0.31),
    "upper arm": ("shoulder", "elbow", 0.21),
    "forearm": ("elbow", "wrist", 0.19),
}
"""Each segment's ends, and its usual length in body sizes. The first three make up that size."""
SHARES = np.array([share for *_, share in SEGMENTS.values()], np.float32)
WIDEST = {"shoulder": 0.35, "hip": 0.25}
FURTHEST_HEAD = 0.3
"""Body sizes between left and right, and from the neck. A view can only make these shorter."""
HUMAN = 0.6
"""The lowest ``humanness`` of a body that was tracked well."""
SAMPLE = 300
"""Frames that suffice to tell a build."""


def length(vectors: np.ndarray) -> np.ndarray:
    """The norm over the last axis, several times as fast as ``np.linalg.norm`` for 2 or 3."""
    return np.sqrt(np.einsum("...d,...d->...", vectors, vectors))


def _cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """``np.cross`` spends most of a short recording's time on moving axes."""
    following, previous = (1, 2, 0), (2, 0, 1)
    return a.take(following, -1) * b.take(previous, -1) - a.take(previous, -1) * b.take(
        following, -1
    )


def quantile(values: np.ndarray, share: float) -> np.ndarray:
    """Along the first axis, of what is not NaN. ``np.nanquantile`` loops in Python, and warns."""
    ordered = np.sort(values, axis=0)  # NaN comes last
    if not np.isnan(ordered[-1]).any():
        return ordered[int(share * (len(values) - 1) + 0.5)]
    ranks = (share * (np.count_nonzero(~np.isnan(values), axis=0) - 1) + 0.5).astype(np.intp)
    return np.take_along_axis(ordered, np.asarray(ranks)[None], axis=0)[0]


def mean(values: np.ndarray) -> float:
    """Of what is not NaN, or 0."""
    known = values[~np.isnan(values)]
    return float(known.sum(dtype=float)) / max(known.size, 1)


def sample_frames(keypoints: np.ndarray) -> np.ndarray:
    """Up to ``SAMPLE`` frames, spread evenly over those in which anything is seen."""
    frames = np.flatnonzero(~np.isnan(keypoints[..., 0]).all(axis=1))
    if len(frames) < 2:
        return np.arange(2)
    if len(frames) <= SAMPLE:
        return frames
    return frames[np.linspace(0, len(frames) - 1, SAMPLE).astype(np.intp)]


@cache
def _segment_ends(layout: Layout) -> np.ndarray:
    """Joints, shaped (upper and lower, segments, left and right)."""
    return np.array([(layout.pair(a), layout.pair(b)) for a, b, _ in SEGMENTS.values()]).swapaxes(
        0, 1
    )


def segment_lengths(
    points: np.ndarray, layout: Layout = BODY, count: int = len(SEGMENTS)
) -> np.ndarray:
    """Of the first ``count`` segments, shaped (T, segments, left and right)."""
    upper, lower = _segment_ends(layout)[:, :count]
    return length(points.take(upper, axis=1) - points.take(lower, axis=1))


def usual_lengths(points: np.ndarray) -> np.ndarray:
    """Shaped (segments, 2). In 2D a limb shows its length only when it lies across the view."""
    return quantile(segment_lengths(points), 0.5 if points.shape[2] == 3 else 0.75)


def usual_size(points: np.ndarray) -> float:
    """The body size, from whichever of the trunk and the legs are seen, or else NaN."""
    lengths = usual_lengths(points)[:3]
    shares = (SHARES[:3, None] * ~np.isnan(lengths)).sum()
    return float(np.nansum(lengths) / shares) if shares else np.nan


def wobble(points: np.ndarray) -> float:
    """How much the limbs change in length against the rest of the body, as a share of it."""
    lengths = segment_lengths(points).reshape(len(points), -1)
    with np.errstate(all="ignore"):
        changes = np.log(lengths / quantile(lengths, 0.5))
        changes -= quantile(changes.T, 0.5)[:, None]  # a person may come nearer
    return mean(np.minimum(np.abs(changes), 1))


def misfit(points: np.ndarray) -> float:
    """How far the proportions are from a human's: about the typical logarithm of their ratio."""
    with np.errstate(all="ignore"):
        sizes = np.log(usual_lengths(points) / SHARES[:, None]).ravel()
        size = quantile(sizes, 0.5)
        spans = [length(np.diff(points[:, BODY.pair(part)], axis=1)[:, 0]) for part in WIDEST]
        spans.append(
            length(points[:, BODY.joints.index("head")] - points[:, BODY.joints.index("neck")])
        )
        excess = (
            np.log(quantile(np.stack(spans, 1), 0.5) / [*WIDEST.values(), FURTHEST_HEAD]) - size
        )
    if not np.isfinite(size):
        return np.inf
    return float(np.sqrt(mean(np.square(sizes - size)) + np.nansum(np.maximum(excess, 0) ** 2)))


def likeness(points: np.ndarray) -> float:
    """From 0 to 1. A person's limbs have a human's proportions, and keep their lengths."""
    return float(np.exp(-misfit(points) - wobble(points)))


def humanness(keypoints: np.ndarray, joint_names: Sequence[str]) -> float:
    """How much ``keypoints`` (T, V, 2 or 3) look like a person under those names, from 0 to 1."""
    try:
        motion = Motion(keypoints[sample_frames(keypoints)], joint_names, fps=30)
        points = retarget(motion, BODY).keypoints
    except (InputError, IndexError):
        return 0.0
    return likeness(points)


def infer_up(points: np.ndarray) -> str:
    """The axis along which the shoulders lie furthest from the ankles, or else from the hips."""
    for lowest in ("ankle", "hip"):
        rises = points[:, BODY.pair("shoulder")] - points[:, BODY.pair(lowest)]
        if not np.isnan(rises).all():
            break
    rise = np.zeros(3)
    rise[: points.shape[2]] = [mean(along) for along in rises.T]
    return UP_AXES[int(np.argmax([*rise, *-rise]))]


def _unit(vectors: np.ndarray) -> np.ndarray:
    with np.errstate(all="ignore"):
        return vectors / length(vectors)[..., None]


def knee_bends(points: np.ndarray) -> np.ndarray:
    """The sine of each knee's bend (T, 2): positive in a human, given right-handed axes."""
    hips, knees, ankles = (points[:, BODY.pair(part)] for part in ("hip", "knee", "ankle"))
    leftwards = _unit(hips[:, :1] - hips[:, 1:])
    return (_cross(_unit(knees - hips), _unit(ankles - knees)) * leftwards).sum(2)


def forearms_forward(points: np.ndarray) -> np.ndarray:
    """How far each forearm (T, 2) points the way that the chest faces in right-handed axes."""
    shoulders, elbows, wrists, hips = (
        points[:, BODY.pair(part)] for part in ("shoulder", "elbow", "wrist", "hip")
    )
    forwards = _unit(_cross((shoulders - hips).sum(1), shoulders[:, 1] - shoulders[:, 0]))
    return (_unit(wrists - elbows) * forwards[:, None]).sum(2)
