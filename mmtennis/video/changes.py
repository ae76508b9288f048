"""What changes between frames: the shot as a whole, or things that move in it."""

import cv2
import numpy as np

from mmtennis.video.estimator import CROP_PER_HEIGHT, Crop
from mmtennis.video.frame import Frame

CUT_PIXELS = (64, 36)
MIN_CUT = 12  # mean change of brightness, out of 255
CUT_OVER_USUAL = 3  # a fast pan changes much too, but in every frame
MOTION_PIXELS = 270  # on the short side, which leaves the smallest player 27
MIN_CHANGE = 10  # of a pixel's brightness, beyond noise and compression
MIN_BLOB = 12  # changed pixels; a ball has fewer


class Cuts:
    """Tells, frame after frame, whether a new shot starts."""

    def __init__(self) -> None:
        self._previous: np.ndarray | None = None
        self._usual = np.inf

    def __call__(self, frame: Frame) -> bool:
        previous, self._previous = self._previous, frame.gray(CUT_PIXELS, smooth=False)
        if previous is None:
            return False
        change = float(cv2.absdiff(previous, self._previous).mean())
        is_cut = change > max(MIN_CUT, CUT_OVER_USUAL * self._usual)
        # It falls slowly, since converted footage repeats frames.
        self._usual = change if is_cut or self._usual == np.inf else max(change, 0.8 * self._usual)
        return is_cut


def moving_things(before: Frame, after: Frame, known: list[Crop]) -> list[tuple[Crop, float]]:
    """What moved against the background, apart from the ``known`` people.

    Each comes as the crop that would fit it if it were a person, and with its amount of change.
    """
    scale = MOTION_PIXELS / min(after.size)
    size = (round(after.size[0] * scale), round(after.size[1] * scale))
    new = after.gray(size)
    old, overlap = _aligned(before.gray(size), new)
    # What is left of the camera's movement shifts edges by a pixel, which is no change.
    near = np.ones((3, 3), np.uint8)
    change = np.zeros_like(new)
    for one, other in ((new, old), (old, new)):
        brighter = cv2.subtract(one, cv2.dilate(other, near))
        darker = cv2.subtract(cv2.erode(other, near), one)
        change = np.maximum(change, np.maximum(brighter, darker))
    moved = ((change > MIN_CHANGE) & overlap).astype(np.uint8)
    for crop in known:
        reach = (round(0.45 * crop.height * scale), round(0.7 * crop.height * scale))
        cv2.ellipse(moved, (round(crop.x * scale), round(crop.y * scale)), reach, 0, 0, 360, 0, -1)
    joined = cv2.dilate(moved, np.ones((9, 5), np.uint8))  # a person's parts lie above each other
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(joined)
    where = moved > 0
    pixels = np.bincount(labels[where], minlength=count)
    amounts = np.bincount(labels[where], change[where], minlength=count)
    things = []
    for label in np.flatnonzero(pixels >= MIN_BLOB):
        left, top, width, height = boxes[label, :4] / scale
        side = CROP_PER_HEIGHT * max(height - 4 / scale, 0.7 * width)
        things.append((Crop(left + width / 2, top + height / 2, side), float(amounts[label])))
    return things


def _aligned(old: np.ndarray, new: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """``old`` as the camera of ``new`` would have seen it, and where the two overlap."""
    everywhere = np.ones_like(new)
    corners = cv2.goodFeaturesToTrack(old[::2, ::2].copy(), 80, 0.01, minDistance=12)
    if corners is None or len(corners) < 8:
        return old, everywhere > 0
    corners *= 2
    shifted, _, _ = cv2.calcOpticalFlowPyrLK(old, new, corners, corners.copy(), winSize=(15, 15))
    camera, _ = cv2.estimateAffinePartial2D(corners, shifted, ransacReprojThreshold=1.0)
    if camera is None:
        return old, everywhere > 0
    size = new.shape[::-1]
    overlap = cv2.warpAffine(everywhere, camera, size, flags=cv2.INTER_NEAREST)
    return cv2.warpAffine(old, camera, size, borderMode=cv2.BORDER_REPLICATE), overlap > 0
