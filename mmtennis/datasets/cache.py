"""Read and prepare a dataset's recordings once."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import starmap
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from filelock import FileLock

from mmtennis.motion import Motion
from mmtennis.motion.clean import NobodyInView
from mmtennis.motion.take import Take, prepare
from mmtennis.skeletons import Layout
from mmtennis.utils.errors import InputError
from mmtennis.utils.files import atomic, cache_dir, code_digest
from mmtennis.utils.progress import progress

ARRAYS = ("points", "confidence", "tracked", "cuts")


class Hit(NamedTuple):
    """An event at a known second, with the classes that it may be of. Most name one."""

    time: float
    labels: tuple[str, ...]


@dataclass(frozen=True)
class Recording:
    """A file, or the part of one from ``start`` to ``end`` seconds, that shows one action.

    ``labels`` runs from the finest name of that action to the coarsest. ``options`` are for
    the reader. Its take reaches ``margin`` seconds further either way, so that a window sees what
    it will see in an uncut recording, and on to ``quiet_until``, if nothing happens before then.

    An uncut recording has ``hits``, which mark all of its events, and then ``labels`` lists theirs.
    ``side`` is the athlete's, where it is known.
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
    hits: tuple[Hit, ...] | None = None
    side: str | None = None

    @classmethod
    def of_hits(
        cls, path: Path, name: str, player: str, hits: Sequence[Hit], **fields: Any
    ) -> "Recording":
        labels = tuple(dict.fromkeys(label for hit in hits for label in hit.labels))
        return cls(path, name, labels, player, hits=tuple(sorted(hits)), **fields)

    @property
    def span(self) -> tuple[float, float | None]:
        """The seconds of the file that its take covers."""
        end = self.quiet_until or self.end
        return max((self.start or 0) - self.margin, 0), None if end is None else end + self.margin


Reader = Callable[[Recording], Motion]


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


@lru_cache(maxsize=16)
def _read(path: Path) -> dict[int, Take]:
    with np.load(path) as stored:
        arrays = (np.split(stored[name], stored["ends"][:-1]) for name in ARRAYS)
        fields = zip(*arrays, stored["sizes"].tolist(), stored["ups"].tolist(), strict=True)
        return dict(zip(stored["kept"].tolist(), starmap(Take, fields), strict=True))


def _prepare(
    recordings: Sequence[Recording], layout: Layout, read: Reader, *, skips: bool
) -> dict[int, Take]:
    takes: dict[int, Take] = {}
    opened, refused = None, 0
    for index, recording in enumerate(progress(recordings, "Preparing recordings")):
        if opened != (recording.path, recording.options):
            opened, motion = (recording.path, recording.options), read(recording)
        part = _crop(motion, recording)
        try:
            takes[index] = prepare(part, layout)
        except InputError as error:
            # A large dataset has its badly tracked clips. If most are, it was misread.
            if (refused := refused + 1) > len(recordings) / 2:
                raise
            if skips and isinstance(error, NobodyInView):
                continue
            takes[index] = prepare(part, layout, refuse=False)
        first = next(iter(takes))
        if skips and takes[index].dims != part.dims:
            del takes[index]
        elif takes[index].dims != takes[first].dims:
            raise InputError(
                f"{recording.path} is {takes[index].dims}D and {recordings[first].path} is not. "
                "Keep 2D and 3D recordings in separate datasets."
            )
    return takes


def load_takes(
    recordings: Sequence[Recording], layout: Layout, read: Reader, *, skips: bool = False
) -> dict[int, Take]:
    """The takes by their recordings' index. Of several ranks, one builds the cache, others wait.

    With ``skips``, a recording that shows too little of a body is left out, and is no error.
    """
    sources = [(_stamp(r.path), r.span, r.options) for r in recordings]
    code = code_digest("io", "video", "motion", "skeletons", "datasets")
    key = json.dumps([code, layout.to_dict(), sources, skips], default=str)
    path = cache_dir() / "datasets" / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.npz"
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            kept = _prepare(recordings, layout, read, skips=skips)
            takes = kept.values()
            arrays: Any = {n: np.concatenate([getattr(t, n) for t in takes]) for n in ARRAYS}
            with atomic(path) as temporary:
                np.savez(
                    temporary,
                    kept=list(kept),
                    ends=np.cumsum([len(take.points) for take in takes]),
                    sizes=[take.size for take in takes],
                    ups=[take.up for take in takes],
                    **arrays,
                )
    return _read(path)
