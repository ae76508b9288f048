"""The table in which following writes down poses: one row for a person in a frame."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mmtennis.video.estimator import Crop


class Sighting(NamedTuple):
    """A row. The last three fields are those of ``Pose``.

    Attributes:
        track: Numbers an unbroken stretch of one person.
        time: Seconds on the video's clock.
        joined: Any frames since the track's last row were skipped, and the person not lost in them.
        small: The person was too small to analyse, and so was looked at only now and then.
        clarity, crop: As in ``Pose``.
        clothes: RGB of the shirt and of the shorts, (2, 3). NaN where out of the picture.
    """

    track: int
    time: float
    joined: bool
    small: bool
    clarity: float
    crop: Crop
    clothes: np.ndarray
    points: np.ndarray
    confidence: np.ndarray
    world: np.ndarray


def table(rows: Sequence[Sighting], joints: int) -> np.ndarray:
    """The rows as a structured array."""
    types = [
        (np.int64,),
        (np.float64,),
        (bool,),
        (bool,),
        (np.float32,),
        (np.float64, 4),
        (np.float16, (2, 3)),
        (np.float32, (joints, 2)),
        (np.float16, joints),
        (np.float16, (joints, 3)),
    ]
    return np.array(rows, [(n, *kind) for n, kind in zip(Sighting._fields, types, strict=True)])


def sightings(rows: np.ndarray) -> list[Sighting]:
    """The reverse of ``table``."""
    return [Sighting(*row)._replace(crop=Crop(*row[5].tolist())) for row in rows.tolist()]


RAISED = 0.08
"""Body heights above the hips. A walker's hands hang lower, and every stroke lifts one higher."""


def min_height(size: Sequence[int]) -> float:
    """The height in pixels below which a pose is too rough to show a stroke.

    That is a tenth of the picture's short side, less what a crouching player seems to lose.
    """
    return float(np.clip(0.085 * min(size), 36, 100))


def colour_gap(one: np.ndarray, other: np.ndarray) -> float:
    """The mean difference of two people's ``clothes``, from 0 to 1, as far as both are known."""
    known = np.isfinite(gaps := abs(one - other))
    return float(gaps[known].mean()) if known.any() else 0.0


def pairs(joints: Sequence[str], *parts: str) -> np.ndarray:
    """The indices of the left and right joint of each part, (parts, 2)."""
    return np.array([[joints.index(f"{side}_{p}") for side in ("left", "right")] for p in parts])
