"""Read and prepare a dataset's recordings once."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from mmtennis.motion import Motion
from mmtennis.motion.take import Take, prepare
from mmtennis.skeletons import Layout
from mmtennis.utils.errors import InputError
from mmtennis.utils.files import atomic, cache_dir, code_digest
from mmtennis.utils.progress import progress

ARRAYS = ("points", "confidence", "tracked", "cuts")


@dataclass(frozen=True)
class Recording:
    """A file, or the part of one from ``start`` to ``end`` seconds, that shows one action.

    ``labels`` runs from the finest name of that action to the coarsest. ``options`` are for
    the reader. Its take reaches ``margin`` seconds further either way, so that a window sees what
    it will see in an uncut recording, and on to ``quiet_until``, if nothing happens before then.
    """

    path: Path
    name: str
    labels: tuple[str, ...]
    player: str
    start: float | None = None
    end: float | None = None
    options: dict[str, Any] = field(default_factory=dict)
    margin: float = 0.0
    quiet_until: float | None = None

    @property
    def span(self) -> tuple[float, float | None]:
        """The seconds of the file that its take covers."""
        end = self.quiet_until or self.end
        return max((self.start or 0) - self.margin, 0), None if end is None else end + self.margin


def part_of(take: Take, frames: slice) -> Take:
    return replace(take, **{name: getattr(take, name)[frames] for name in ARRAYS})


def _stamp(path: Path) -> Any:
    if path.is_dir():
        return [_stamp(child) for child in sorted(path.iterdir())]
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    stat = path.stat()
    return str(path.resolve()), stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns


def _crop(motion: Motion, recording: Recording) -> Motion:
    start, end = recording.start or 0, recording.end
    if not start and end is None:
        return motion
    if start >= motion.duration or (end is not None and end > motion.duration + 1):
        raise InputError(
            f"{recording.name}: the recording lasts {motion.duration:.2f} s. "
            "Give start and end in seconds."
        )
    start, end = recording.span
    frames = slice(round(start * motion.fps), None if end is None else round(end * motion.fps) + 1)
    return replace(motion.part(frames), source=recording.name)


@lru_cache(maxsize=4)
def _read(path: Path) -> list[Take]:
    with np.load(path) as stored:
        arrays = (np.split(stored[name], stored["ends"][:-1]) for name in ARRAYS)
        fields = zip(*arrays, stored["sizes"].tolist(), stored["ups"].tolist(), strict=True)
        return [Take(*values) for values in fields]


def load_takes(
    recordings: Sequence[Recording], layout: Layout, read: Callable[[Recording], Motion]
) -> list[Take]:
    """One take per recording. Of several ranks, one builds the cache while the others wait."""
    sources = [(_stamp(r.path), r.span, r.options) for r in recordings]
    key = json.dumps(
        [code_digest("io", "motion", "skeletons", "datasets"), layout.to_dict(), sources],
        default=str,
    )
    path = cache_dir() / "datasets" / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.npz"
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            takes: list[Take] = []
            opened, refused = None, 0
            for recording in progress(recordings, "Preparing recordings"):
                if opened != (recording.path, recording.options):
                    opened, motion = (recording.path, recording.options), read(recording)
                part = _crop(motion, recording)
                try:
                    takes.append(prepare(part, layout))
                except InputError:
                    # A large dataset has its badly tracked clips. If most are, it was misread.
                    if (refused := refused + 1) > len(recordings) / 2:
                        raise
                    takes.append(prepare(part, layout, refuse=False))
                if takes[-1].dims != takes[0].dims:
                    raise InputError(
                        f"{recording.path} is {takes[-1].dims}D and {recordings[0].path} is not. "
                        "Keep 2D and 3D recordings in separate datasets."
                    )
            arrays: Any = {n: np.concatenate([getattr(t, n) for t in takes]) for n in ARRAYS}
            with atomic(path) as temporary:
                np.savez(
                    temporary,
                    ends=np.cumsum([len(take.points) for take in takes]),
                    sizes=[take.size for take in takes],
                    ups=[take.up for take in takes],
                    **arrays,
                )
    return _read(path)
