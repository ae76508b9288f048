"""Draw a skeleton and a caption on a picture, and write pictures as a video that phones play."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from mmtennis.utils.files import atomic

WHITE, BLACK, YELLOW = (255, 255, 255), (0, 0, 0), (255, 214, 10)
TICK = Fraction(1, 90_000)
_SUBPIXEL_BITS = 4  # whole pixels would make a slow joint shiver


def draw_skeleton(
    picture: np.ndarray, points: np.ndarray, parents: Sequence[int], marked: Sequence[bool]
) -> None:
    """Join each of ``points`` (V, 2) to its parent. The bones of ``marked`` joints stand out."""
    width = max(round(min(picture.shape[:2]) / 240), 1)
    for joint, parent in enumerate(parents):
        if np.isfinite(bone := points[[joint, parent]]).all():
            start, end = np.round(bone * 2**_SUBPIXEL_BITS).astype(int).tolist()
            colour = YELLOW if marked[joint] else WHITE
            for ink, thickness in ((BLACK, width + 2), (colour, width)):
                cv2.line(picture, start, end, ink, thickness, cv2.LINE_AA, _SUBPIXEL_BITS)


def draw_caption(picture: np.ndarray, text: str) -> None:
    """Write one line on a dark band along the top."""
    height, font = picture.shape[0] // 13, cv2.FONT_HERSHEY_SIMPLEX
    (length, _), _ = cv2.getTextSize(text, font, 1, 1)
    scale = min(height / 52, (picture.shape[1] - height / 2) / length)
    picture[:height] //= 3
    cv2.putText(picture, text, (height // 4, height * 7 // 10), font, scale, WHITE, 1, cv2.LINE_AA)


def write_video(
    path: Path, size: tuple[int, int], shots: Iterable[tuple[float, np.ndarray]]
) -> None:
    """Write (seconds, RGB bytes) as 8-bit H.264 with the index in front, as phones want it."""
    with (
        atomic(path.absolute()) as temporary,
        av.open(str(temporary), "w", format="mp4", options={"movflags": "faststart"}) as container,
    ):
        stream = container.add_stream("libx264", rate=30, options={"preset": "veryfast"})
        stream.width, stream.height, stream.pix_fmt = *size, "yuv420p"
        stream.codec_context.time_base = TICK
        for seconds, picture in shots:
            frame = av.VideoFrame.from_ndarray(picture, format="rgb24")
            frame.pts, frame.time_base = round(seconds / TICK), TICK
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
