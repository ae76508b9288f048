"""Follow the people of a video file once, and keep their poses under the digest of its content.

The poses are written segment by segment. A segment starts from nothing but the last sightings of
the one before, so a killed run continues to the very result of an unbroken one.
"""

import hashlib
import json
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count, groupby, takewhile
from math import ceil
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

import numpy as np
from filelock import FileLock

from mmtennis.utils.errors import InputError
from mmtennis.utils.files import atomic, cache_dir, sha256, write_text
from mmtennis.utils.progress import progress
from mmtennis.video.estimator import Estimator

if TYPE_CHECKING:
    from mmtennis.video.frame import Frame

METHOD = 2
"""Raise it with every change to decoding, searching or following that alters the sightings."""
SEGMENT_SECONDS = 15
TRACKS_PER_SEGMENT = 100_000
FACTS = "video.json"


@dataclass(frozen=True)
class Followed:
    """All that was seen in a video.

    Attributes:
        segments: Files with the ``times`` of frames, and the ``rows`` of sightings in them.
        size: Width and height of the upright picture.
        recorded: When it was filmed, where the file says so.
    """

    segments: list[Path]
    size: tuple[int, int]
    recorded: str | None

    def times(self) -> np.ndarray:
        return np.concatenate([_read(segment, "times") for segment in self.segments])

    def tables(self) -> Iterator[np.ndarray]:
        return (_read(segment, "rows") for segment in self.segments)


def followed(video: Path, estimator: Estimator) -> Followed:
    """What ``estimator`` sees in ``video``, from the cache as far as that goes."""
    root = cache_dir() / "poses"
    try:
        root.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=root).close()
    except OSError as error:
        raise InputError(
            f"its poses cannot be kept in {root} ({error.strerror}). "
            "Name another folder in MMTENNIS_CACHE."
        ) from None
    folder = root / f"{_digest(video, root)}-{estimator.name}-{METHOD}"
    with FileLock(folder.with_suffix(".lock")):
        if not (known := _finished(folder)):
            _follow(video, folder, estimator)
            known = _finished(folder)
    assert known
    return known


def _digest(video: Path, root: Path) -> str:
    """The content's digest. Reading gigabytes takes seconds, so it is noted for the next run."""
    stat = video.stat()
    stamp = repr((str(video.resolve()), stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))
    note = root / "digests" / hashlib.sha256(stamp.encode()).hexdigest()
    if not (note.is_file() and (digest := note.read_text()).isalnum()):
        write_text(note, digest := sha256(video))
    return digest


def _read(segment: Path, key: str) -> np.ndarray:
    with np.load(segment) as stored:
        return stored[key]


def _segment(folder: Path, number: int) -> Path:
    return folder / f"{number:05}.npz"


def _segments(folder: Path) -> list[Path]:
    """Those that are whole, up to the first that is not."""
    return list(takewhile(zipfile.is_zipfile, (_segment(folder, number) for number in count())))


def _finished(folder: Path) -> Followed | None:
    try:
        facts = json.loads((folder / FACTS).read_text())
    except (FileNotFoundError, json.JSONDecodeError):
        return None
    if len(segments := _segments(folder)) != facts["segments"]:
        return None
    return Followed(segments, tuple(facts["size"]), facts["recorded"])


def _follow(video: Path, folder: Path, estimator: Estimator) -> None:
    """Write the segments that ``folder`` lacks, and then the facts that mark it as finished."""
    from mmtennis.video import decode
    from mmtennis.video.follow import Follower

    duration, done = decode.checked_duration(video), _segments(folder)
    number, start, present, size = len(done), 0.0, None, None
    if done:
        start = _read(done[-1], "times")[-1] + 1e-6
        present, size = _read(done[-1], "present"), _read(done[-1], "size").tolist()
    with decode.open_file(video) as container:
        frames = _with_bar(decode.read_frames(container, start), video.name, start, duration)
        for _, segment in groupby(frames, key=lambda frame: frame.time // SEGMENT_SECONDS):
            follower, times = Follower(estimator, number * TRACKS_PER_SEGMENT, present), []
            for frame in segment:
                follower.push(frame)
                times.append(frame.time)
                size = frame.size
            follower.finish()
            rows = follower.take()
            present = rows[rows["time"] == follower.time]
            with atomic(_segment(folder, number)) as temporary:
                np.savez(temporary, times=times, rows=rows, present=present, size=frame.size)
            number += 1
        recorded = decode.recording_date(container)
    if size is None:
        raise InputError("has no frame that can be decoded. Export it again, as H.264 or HEVC.")
    write_text(folder / FACTS, json.dumps(dict(segments=number, size=size, recorded=recorded)))


def _with_bar(frames: Iterable["Frame"], name: str, start: float, end: float) -> Iterator["Frame"]:
    """Pass ``frames`` on, with a progress bar over the seconds from ``start`` to ``end``."""
    seconds = iter(progress(range(int(start), ceil(end)), f"Following players in {name}"))
    reached = -1.0
    for frame in frames:
        while reached + 1 <= frame.time:
            reached = next(seconds, np.inf)
        yield frame
    for _ in seconds:  # closes the bar
        pass
