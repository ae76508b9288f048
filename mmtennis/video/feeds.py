"""Frames that come at their own pace: from a camera, a stream, or a file played in real time."""

import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue

import av
import cv2
import numpy as np

from mmtennis.utils.errors import InputError
from mmtennis.video.decode import checked_duration, open_file, read_frames, to_frame
from mmtennis.video.frame import Frame

BACKLOG = 45  # frames that may wait, as they do during a search; then the oldest are dropped
TIMEOUT = 10  # seconds of silence from a stream


def live_frames(source: str) -> Iterator[Frame]:
    """The frames of a camera's number, a stream's address or a file, never far behind the present.

    A machine that cannot keep up skips frames, where a queue would make it later and later.
    """
    waiting: Queue[Frame | Exception | None] = Queue()
    stop = threading.Event()

    def receive() -> None:
        try:
            for frame in _frames(source):
                if stop.is_set():
                    break
                if waiting.qsize() >= BACKLOG:
                    with suppress(Empty):
                        waiting.get_nowait()
                waiting.put(frame.compact())
            waiting.put(None)
        except Exception as error:  # raised again in the caller's thread
            waiting.put(error)

    receiver = threading.Thread(target=receive, daemon=True)
    receiver.start()
    try:
        while (item := waiting.get()) is not None:
            if isinstance(item, Exception):
                raise item
            yield item
    finally:
        stop.set()
        receiver.join(timeout=1)


def _frames(source: str) -> Iterator[Frame]:
    if source.isdecimal():
        return _camera(int(source))
    return _stream(source) if "://" in source else _played(Path(source))


def _camera(number: int) -> Iterator[Frame]:
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    camera, start = cv2.VideoCapture(number), None
    try:
        if not camera.isOpened():
            raise InputError("no camera has that number, or it is in use. The first one is 0.")
        camera.set(cv2.CAP_PROP_FRAME_WIDTH, 1280)  # most start at 640, too coarse for a court
        camera.set(cv2.CAP_PROP_FRAME_HEIGHT, 720)
        while (shot := camera.read())[0]:
            start = start or time.monotonic()
            picture = av.VideoFrame.from_ndarray(shot[1].astype(np.uint8), format="bgr24")
            size = (picture.width, picture.height)
            yield to_frame(picture, time.monotonic() - start, size, turn=np.eye(3))
        raise InputError("the camera sends no more frames. Check its cable.")
    finally:
        camera.release()


def _stream(address: str) -> Iterator[Frame]:
    try:
        with av.open(address, timeout=TIMEOUT, metadata_errors="ignore") as container:
            yield from _paced(read_frames(container))
    except av.FFmpegError as error:
        cause = "no answer" if isinstance(error, av.ExitError) else str(error.strerror).lower()
        raise InputError(f"the stream cannot be read ({cause}). Check its address.") from None


def _played(path: Path) -> Iterator[Frame]:
    path.stat()  # a missing file is no damaged one
    checked_duration(path)
    with open_file(path) as container:
        yield from _paced(read_frames(container))


def _paced(frames: Iterator[Frame]) -> Iterator[Frame]:
    """Hold each frame back until its time. Some streams send several seconds at once."""
    start = None
    for frame in frames:
        start = time.monotonic() - frame.time if start is None else start
        time.sleep(max(start + frame.time - time.monotonic(), 0))
        yield frame
