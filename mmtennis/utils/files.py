"""Writing files so that a kill leaves the old content or the new, never a part."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from itertools import chain, count
from pathlib import Path

from platformdirs import user_cache_path

LONGEST_STEM = 232
"""Bytes. File systems allow names of 255, and a number and a suffix must fit after the stem."""
_STAGING = ".mmtennis-staging-"


def short_stem(stem: str) -> str:
    """``stem``, without the characters that would make a file's name too long."""
    while len(os.fsencode(stem)) > LONGEST_STEM:
        stem = stem[:-1]
    return stem


def readable(name: str | Path) -> str:
    """A file's name as text that can be shown and stored, whatever bytes it has."""
    return os.fsencode(name).decode(errors="replace")


@contextmanager
def atomic(path: str | Path) -> Iterator[Path]:
    """Yield a hidden path for a file or folder, which replaces ``path`` if the block succeeds."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{short_stem(path.stem)}.{os.getpid()}{path.suffix}")
    try:
        yield temporary
        temporary.replace(path)
    finally:
        shutil.rmtree(temporary, ignore_errors=True)
        temporary.unlink(missing_ok=True)


def _move_in(staging: Path) -> None:
    for file in sorted(staging.glob("new/*")):
        with suppress(FileNotFoundError):  # a reader has finished the job
            file.replace(staging.parent / file.name)


def finish_replacing(folder: Path) -> None:
    """Complete each :func:`together` in ``folder`` that was killed after its first file."""
    for staging in folder.glob(f"{_STAGING}*"):
        if not any(staging.glob("first/*")) and any(staging.glob("new/*")):
            _move_in(staging)


@contextmanager
def together(first: Path) -> Iterator[Path]:
    """Yield a hidden folder, whose files all replace those beside ``first``, or none does.

    The block must write one named as ``first``. Its move decides: after an error everything is
    put back, and after a later kill :func:`finish_replacing` moves the rest.
    """
    folder = first.parent
    staging = folder / f"{_STAGING}{hashlib.sha256(os.fsencode(first.name)).hexdigest()[:16]}"
    finish_replacing(folder)
    shutil.rmtree(staging, ignore_errors=True)
    waiting, new, old = staging / "first" / first.name, staging / "new", staging / "old"
    try:
        for part in (waiting.parent, new, old):
            part.mkdir(parents=True)
        waiting.touch()
        yield new
        targets = [folder / file.name for file in new.iterdir()]
        for target in filter(Path.exists, targets):
            shutil.copy2(target, old)
        (new / first.name).replace(waiting)
        try:
            waiting.replace(first)
            _move_in(staging)
        except BaseException:
            moved = [target for target in targets if not (new / target.name).exists()]
            for target in [] if waiting.exists() else moved:
                if (old / target.name).exists():
                    (old / target.name).replace(target)
                else:
                    target.unlink()
            raise
    finally:
        shutil.rmtree(new, ignore_errors=True)  # first, or the rest would look decided
        shutil.rmtree(staging, ignore_errors=True)


def write_text(path: str | Path, text: str) -> None:
    with atomic(path) as temporary:
        temporary.write_text(text, encoding="utf-8", newline="")


def sha256(path: Path) -> str:
    """The digest of a file, or of the files in a folder."""
    if path.is_dir():
        parts = "".join(sha256(child) for child in sorted(path.iterdir()))
        return hashlib.sha256(parts.encode()).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def code_digest(*packages: str) -> str:
    """Changes with the code of those packages, so that no cache outlives what built it."""
    files: list[Path] = []
    for name in packages:  # by name, since importing a package may import torch
        if not (found := list((Path(__file__).parents[1] / name).rglob("*.py"))):
            raise ModuleNotFoundError(f"mmtennis has no package {name!r} to take a digest of.")
        files += found
    return hashlib.sha256("".join(map(sha256, sorted(files))).encode()).hexdigest()[:16]


def cache_dir() -> Path:
    """Where prepared datasets, compiled graphs and downloaded models go. Safe to delete."""
    return Path(os.environ.get("MMTENNIS_CACHE") or user_cache_path("mmtennis"))


def fetch(url: str, path: str | Path) -> None:
    """Download ``url`` to ``path``. Every failure is an ``OSError``."""
    import pooch  # slow to import, and rarely needed

    pooch.HTTPDownloader(chunk_size=2**20, timeout=30)(url, str(path), None)


def free_paths(
    folder: Path, stem: str, suffixes: Sequence[str], reusable: Callable[[Path], bool] | None = None
) -> list[Path]:
    """Paths that overwrite nothing: ``stem``, or else ``stem-2`` and so on, with each suffix.

    ``reusable`` may accept a taken name by its first path.
    """
    stem = short_stem(stem)
    stems = chain([stem], (f"{stem}-{number}" for number in count(2)))
    candidates = ([folder / f"{name}{suffix}" for suffix in suffixes] for name in stems)
    return next(
        paths
        for paths in candidates
        if not any(path.exists() for path in paths) or (reusable and reusable(paths[0]))
    )
