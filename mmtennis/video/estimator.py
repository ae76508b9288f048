"""All that finding and following people asks of a pose estimator."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

if TYPE_CHECKING:
    from mmtennis.video.frame import Frame

CROP_PER_HEIGHT = 1.5  # a crop holds its person with the arms stretched out


class Crop(NamedTuple):
    """A square of the upright picture, in pixels, turned clockwise by ``angle`` radians."""

    x: float
    y: float
    side: float
    angle: float = 0.0

    @property
    def height(self) -> float:
        """How tall the person in it would stand."""
        return self.side / CROP_PER_HEIGHT

    def distance(self, other: Crop) -> float:
        """From centre to centre, in heights of the larger person."""
        return math.hypot(self.x - other.x, self.y - other.y) / max(self.height, other.height)

    def scale_gap(self, other: Crop) -> float:
        """0 for equal sizes, and 1 where one is twice the other."""
        return abs(math.log2(self.side / other.side))

    def matrix(self) -> np.ndarray:
        """The (3, 3) map from the unit square onto this one."""
        cos, sin = self.side * math.cos(self.angle), self.side * math.sin(self.angle)
        left, top = self.x - (cos - sin) / 2, self.y - (sin + cos) / 2
        return np.array([[cos, -sin, left], [sin, cos, top], [0, 0, 1]])


@dataclass(frozen=True)
class Pose:
    """One person in one frame.

    Attributes:
        points: (V, 2), in pixels of the upright picture.
        confidence: (V,), from 0 to 1.
        world: (V, 3), in metres from the hips: x to the right, y down, z away from the camera.
        presence: The probability that there is a person at all.
        clarity: How plainly a body shows, from 0 for a look-alike, such as a logo or a patch of
            crowd, to 1.
        crop: Fits this pose, centred on the hips. It is where to look in the next frame.
    """

    points: np.ndarray
    confidence: np.ndarray
    world: np.ndarray
    presence: float
    clarity: float
    crop: Crop


class Estimator(Protocol):
    """A pose estimator that works on crops. Its joints include COCO's, under those names."""

    name: str
    """Changes whenever the results do, since cached poses are kept under it."""
    joints: tuple[str, ...]

    def detect(self, frame: Frame, region: Crop) -> list[Crop]:
        """Where in ``region`` there may be people, the likeliest first."""

    def estimate(self, frame: Frame, crop: Crop) -> Pose:
        """The pose of the person who fills ``crop``."""
