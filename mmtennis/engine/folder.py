"""A work folder holds one run: its config, checkpoints and results."""

import re
from collections.abc import Iterable
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from mmtennis.utils.errors import InputError
from mmtennis.utils.files import free_paths

BEST, LEFT_OUT = "best.pth", "weights_left_out.txt"
RUN_FILES = ["epoch_*.pth", "iter_*.pth", "last_checkpoint", BEST, LEFT_OUT, "curves.json"]
RUN_FILES += ["curves.png", "*_predictions.npz", "*_predictions.csv", "*_metrics.json"]
RUN_FILES += ["*_confusion.png"]


def lock(folder: Path) -> BaseFileLock:
    """Take ``folder`` until the lock is released or this process ends, however it ends."""
    folder.mkdir(parents=True, exist_ok=True)
    held = FileLock(folder.resolve() / ".lock", is_singleton=True)
    try:
        held.acquire(timeout=0)
    except Timeout:
        raise InputError(
            f"{folder}: another run is training there. Wait for it, or choose another folder."
        ) from None
    return held


def set_aside(folder: Path, paths: Iterable[Path]) -> Path:
    """Move ``paths`` into a new ``earlier_run`` in ``folder``, to lose and mix nothing."""
    (target,) = free_paths(folder, "earlier_run", [""])
    for path in list(paths):
        target.mkdir(exist_ok=True)
        path.rename(target / path.name)
    return target


def run_files(folder: Path) -> list[Path]:
    """The weights and results of the run in ``folder``, and the config that it left there."""
    files = {path for pattern in RUN_FILES for path in folder.glob(pattern) if path.is_file()}
    configs = [path for path in folder.glob("*.py") if is_dumped(path)]
    return sorted(path for path in (*files, *configs) if not path.name.startswith("."))


def is_dumped(config: Path) -> bool:
    """A Runner's copy spells out what a config that someone wrote inherits or leaves open."""
    keys = set(re.findall(rb"^(\w+) = ", config.read_bytes(), re.M))
    return {b"work_dir", b"default_scope", b"model"} <= keys and b"_base_" not in keys


def numbered(folder: Path, unit: str) -> dict[int, Path]:
    """The checkpoints in ``folder`` by their ``"epoch"`` or ``"iter"``."""
    matches = (re.fullmatch(rf"{unit}_(\d+)\.pth", path.name) for path in folder.iterdir())
    return {int(match[1]): folder / match[0] for match in matches if match}


def latest_checkpoint(folder: Path) -> str | None:
    """Where to resume from.

    The highest number goes before ``last_checkpoint``, which is written late, in place, and with
    a path that a move breaks. That file still tells which kind of checkpoint the run saves.
    """
    pointer = folder / "last_checkpoint"
    named = pointer.read_text().strip() if pointer.is_file() else ""
    by_iter = Path(named).name.startswith("iter_")
    for unit in ("iter", "epoch") if by_iter else ("epoch", "iter"):
        if saved := numbered(folder, unit):
            return str(saved[max(saved)])
    return named or None
