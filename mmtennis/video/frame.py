"""One decoded picture, from which small upright parts are cut.

Converting a whole 1080p frame to RGB costs as much as a pose. So a frame stays as the decoder left
it, and a crop is cut, turned upright and scaled in one step, before its colours are converted.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from mmtennis.video.estimator import Crop

MAX_RATE = 65  # frames a second that are looked at: 120 and 240 fps are thinned to 60
COMPACT_PIXELS = 1920 * 1440

cv2.setNumThreads(0)  # on crops this small, waiting for a second thread takes longer than the work


@dataclass(frozen=True)
class Frame:
    """A picture in planar YUV.

    Attributes:
        time: Seconds on the video's clock.
        size: Width and height of the upright picture, as a player shows it.
        planes: Y, U and V as stored, each at its own resolution.
        turn: The (3, 3) map from the upright picture to the stored one, both as unit squares.
        to_rgb: The (3, 4) map from the stored Y, U, V and 1 to R, G and B between 0 and 1.
    """

    time: float
    size: tuple[int, int]
    planes: tuple[np.ndarray, ...]
    turn: np.ndarray
    to_rgb: np.ndarray

    def rgb(self, crop: Crop, pixels: int) -> np.ndarray:
        """``crop`` as (pixels, pixels, 3) floats from 0 to 1, black outside the picture."""
        width, height = self.size
        return self._rgb(np.diag([1 / width, 1 / height, 1]) @ crop.matrix(), (pixels, pixels))

    def picture(self, size: tuple[int, int]) -> np.ndarray:
        """The whole upright picture at that width and height, as RGB bytes."""
        smaller = replace(self, planes=tuple(_shrink(plane, max(size)) for plane in self.planes))
        return cv2.convertScaleAbs(smaller._rgb(np.eye(3), size), alpha=255)

    def gray(self, size: tuple[int, int], smooth: bool = True) -> np.ndarray:
        """Its brightness, as bytes. Unless it is ``smooth``, most pixels are never read."""
        luma = _shrink(self.planes[0], max(size)) if smooth else self.planes[0]
        small = _warp(luma, self.turn, size, outside=None)
        return cv2.convertScaleAbs(small, alpha=255 * self.to_rgb[0, 0])

    def compact(self) -> "Frame":
        """This frame in no more memory than about 1080p at 8 bits takes, to keep for a while."""
        frame = self
        while frame.planes[0].size > COMPACT_PIXELS:
            frame = replace(frame, planes=tuple(map(_halve, frame.planes)))
        if frame.planes[0].dtype == np.uint8:
            return frame
        planes = tuple(cv2.convertScaleAbs(plane, alpha=1 / 4) for plane in frame.planes)
        return replace(frame, planes=planes, to_rgb=frame.to_rgb * [4, 4, 4, 1])

    def _rgb(self, region: np.ndarray, size: tuple[int, int]) -> np.ndarray:
        black = np.linalg.solve(self.to_rgb[:, :3], -self.to_rgb[:, 3])
        stored = self.turn @ region
        parts = [_warp(p, stored, size, fill) for p, fill in zip(self.planes, black, strict=True)]
        rgb = cv2.transform(cv2.merge(parts).astype(np.float32), self.to_rgb)
        return rgb.clip(0, 1, out=rgb)


def _warp(
    plane: np.ndarray, region: np.ndarray, size: tuple[int, int], outside: float | None
) -> np.ndarray:
    """Resample the part of ``plane`` onto which ``region`` maps the unit square."""
    (width, height), (rows, columns) = size, plane.shape
    # A pixel's index is half a pixel less than the position of its centre.
    from_index = [[1 / width, 0, 0.5 / width], [0, 1 / height, 0.5 / height], [0, 0, 1]]
    to_index = np.array([[columns, 0, -0.5], [0, rows, -0.5]])
    return cv2.warpAffine(
        plane,
        to_index @ region @ from_index,
        size,
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE if outside is None else cv2.BORDER_CONSTANT,
        borderValue=(outside or 0,),
    )


def _halve(plane: np.ndarray) -> np.ndarray:
    rows, columns = plane.shape[0] // 2, plane.shape[1] // 2
    even = plane[: 2 * rows, : 2 * columns]  # OpenCV is much faster at exactly a half
    return cv2.resize(even, (columns, rows), interpolation=cv2.INTER_AREA)


def _shrink(plane: np.ndarray, pixels: int) -> np.ndarray:
    """Halve ``plane`` while its longer side keeps that many ``pixels``, against aliasing."""
    while max(plane.shape) >= 2 * pixels and min(plane.shape) > 1:
        plane = _halve(plane)
    return plane
