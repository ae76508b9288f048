"""Writing files so that a kill leaves the old content or the new, never a part."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import chain, count
from pathlib import Path

from platformdirs import user_cache_path


@contextmanager
def atomic(path: str | Path) -> Iterator[Path]:
    """Yield a hidden path for a file or folder, which replaces ``path`` if the block succeeds."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.stem}.{os.getpid()}{path.suffix}")
    try:
        yield temporary
        temporary.replace(path)
    finally:
        shutil.rmtree(temporary, ignore_errors=True)
        temporary.unlink(missing_ok=True)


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
    stems = chain([stem], (f"{stem}-{number}" for number in count(2)))
    candidates = ([folder / f"{name}{suffix}" for suffix in suffixes] for name in stems)
    return next(
        paths
        for paths in candidates
        if not any(path.exists() for path in paths) or (reusable and reusable(paths[0]))
    )
