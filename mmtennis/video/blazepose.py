"""BlazePose (Bazarevsky et al., 2020), with the steps that MediaPipe puts around its networks."""

from __future__ import annotations

import math
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from mmtennis.video.estimator import Crop, Pose
from mmtennis.video.networks import DETECTOR, LANDMARKS

if TYPE_CHECKING:
    from mmtennis.video.frame import Frame
    from mmtennis.video.litert import LiteNetwork

_PAIRS = "shoulder elbow wrist pinky index thumb hip knee ankle heel foot_index".split()  # noqa: SIM905
JOINTS = (
    "nose",
    *(f"{side}_eye{part}" for side in ("left", "right") for part in ("_inner", "", "_outer")),
    *("left_ear", "right_ear", "mouth_left", "mouth_right"),
    *(f"{side}_{joint}" for joint in _PAIRS for side in ("left", "right")),
)
DETECTOR_PIXELS, LANDMARK_PIXELS = 224, 256
MIN_DETECTION = 0.3  # low, since the pose network checks every candidate
HIDDEN_CONFIDENCE = 0.3  # of a joint behind the body, which the network still places well
_HIPS, _ABOVE_HEAD = 33, 34  # two more points, which frame the next crop
_TRUNK = (11, 12, 23, 24, _HIPS)
_CLARITY_RANGE = (0.3, 0.8)  # the usual height of those peaks on look-alikes, and on people
_WINDOW = np.arange(-3, 4)  # the heat map's cells around a point


class BlazePose:
    """The ``Estimator`` that mmtennis uses. A network is fetched when it is first needed."""

    name = f"blazepose-{DETECTOR.digest[:8]}-{LANDMARKS.digest[:8]}"
    joints = JOINTS

    @cached_property
    def _detector(self) -> LiteNetwork:
        from mmtennis.video.litert import LiteNetwork

        return LiteNetwork(DETECTOR.path(), outputs=[0, 1])

    @cached_property
    def _landmarks(self) -> LiteNetwork:
        from mmtennis.video.litert import LiteNetwork

        # Output 2 is a mask of the body, which takes two fifths of the network's time.
        return LiteNetwork(LANDMARKS.path(), outputs=[0, 1, 3, 4])

    def detect(self, frame: Frame, region: Crop) -> list[Crop]:
        offsets, logits = self._detector(frame.rgb(region, DETECTOR_PIXELS) * 2 - 1)
        scores, found = _sigmoid(logits[:, 0]), list[Crop]()
        for anchor in np.argsort(-scores)[: (scores > MIN_DETECTION).sum()]:
            in_region = _ANCHORS[anchor] + offsets[anchor, 4:8].reshape(2, 2) / DETECTOR_PIXELS
            crop = _crop_around(*_to_picture(in_region, region))
            if all(crop.distance(other) > 0.3 for other in found):
                found.append(crop)
        return found

    def estimate(self, frame: Frame, crop: Crop) -> Pose:
        landmarks, presence, heat, world = self._landmarks(frame.rgb(crop, LANDMARK_PIXELS))
        landmarks, count = landmarks.reshape(-1, 5), len(JOINTS)
        points = _to_picture(_refine(landmarks[:, :2] / LANDMARK_PIXELS, heat), crop)
        visible, present = _sigmoid(landmarks[:count, 3:]).T
        in_picture = ((points[:count] >= 0) & (points[:count] <= frame.size)).all(axis=1)
        confidence = in_picture * present * (HIDDEN_CONFIDENCE + (1 - HIDDEN_CONFIDENCE) * visible)
        world = world.reshape(-1, 3)[:count]
        world[:, :2] = world[:, :2] @ crop.matrix()[:2, :2].T / crop.side  # undo the crop's turn
        following = _crop_around(points[_HIPS], points[_ABOVE_HEAD])
        # The network is often sure of a body in a shoe or a logo, but its heat map is not.
        peaks = _sigmoid(np.array([heat[..., joint].max() for joint in _TRUNK]))
        clarity = float(np.interp(peaks.mean(), _CLARITY_RANGE, (0, 1)))
        return Pose(points[:count], confidence, world, float(presence[0]), clarity, following)


def _anchors() -> np.ndarray:
    """The centres of the detector's cells in the unit square, (2254, 2)."""
    grids = []
    for cells, each in ((28, 2), (14, 2), (7, 6)):
        y, x = (np.mgrid[:cells, :cells] + 0.5) / cells
        grids.append(np.column_stack([x.ravel(), y.ravel()]).repeat(each, axis=0))
    return np.concatenate(grids)


_ANCHORS = _anchors()


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)  # cannot overflow


def _to_picture(points: np.ndarray, crop: Crop) -> np.ndarray:
    matrix = crop.matrix()
    return points @ matrix[:2, :2].T + matrix[:2, 2]


def _crop_around(hips: np.ndarray, above_head: np.ndarray) -> Crop:
    """The framing that the pose network was trained on."""
    right, down = above_head - hips
    side = max(2.5 * math.hypot(right, down), 1.0)
    return Crop(float(hips[0]), float(hips[1]), side, math.atan2(right, -down))


def _refine(points: np.ndarray, heat: np.ndarray) -> np.ndarray:
    """Move ``points`` (V, 2) to the centre of their ``heat`` (H, W, V) nearby, where it is high."""
    size = len(heat)
    cells = np.floor(points * size).astype(int)[..., None] + _WINDOW  # (V, 2, 7)
    inside = (cells >= 0) & (cells < size)
    columns, rows = cells.clip(0, size - 1).transpose(1, 0, 2)
    joints = np.arange(len(points))[:, None, None]
    weights = _sigmoid(heat[rows[:, :, None], columns[:, None, :], joints])  # (V, 7, 7)
    weights *= inside[:, 1, :, None] & inside[:, 0, None, :]
    marginals = np.stack([weights.sum(axis=1), weights.sum(axis=2)], axis=1)  # (V, 2, 7)
    centres = (marginals * cells).sum(axis=2) / marginals.sum(axis=2).clip(1e-6) / size
    return np.where(weights.max(axis=(1, 2))[:, None] >= 0.5, centres, points)
