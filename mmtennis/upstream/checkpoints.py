"""Repairs to how MMEngine writes and reads checkpoints."""

from collections import Counter
from functools import partial
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import numpy as np
import torch
from mmengine.config import Config
from mmengine.logging import HistoryBuffer
from mmengine.runner import CheckpointLoader, Runner
from mmengine.runner import checkpoint as checkpoint_module
from mmengine.runner import runner as runner_module

from mmtennis.utils.errors import InputError
from mmtennis.utils.files import atomic


def _history_statistic(owner: Any, name: str) -> Any:
    """Stands in for the ``getattr`` that ``HistoryBuffer`` pickles. The real one runs anything."""
    if owner is not HistoryBuffer or name not in ("min", "max", "mean", "current"):
        raise UnpicklingError(f"a checkpoint may not look up {name!r}")
    return getattr(HistoryBuffer, name)


def allow_plain_training_state() -> None:
    """No MMEngine checkpoint loads under ``weights_only=True``: it holds NumPy log history."""
    builders: list[Any] = [np.zeros(0).__reduce__()[0], np.float64(0).__reduce__()[0]]
    torch.serialization.add_safe_globals(
        [
            HistoryBuffer,
            Counter,
            np.ndarray,
            np.dtype,
            *builders,
            # The names that NumPy 1 wrote, as in MMAction2's published checkpoints.
            *((builder, f"numpy.core.multiarray.{builder.__name__}") for builder in builders),
            *{type(np.dtype(code)) for code in "?bhilqBHILQefd"},
            (_history_statistic, "builtins.getattr"),
        ]
    )


def load_from_local(filename: str, map_location: Any = "cpu") -> dict[str, Any]:
    """Read a ``.pth`` file as plain data. MMEngine logs the end of this function's name."""
    path = Path(filename).expanduser()
    if not path.is_file():
        raise InputError(f"{filename}: no such checkpoint.")
    try:
        checkpoint = torch.load(path, map_location=map_location, weights_only=True)
    except Exception as error:  # torch raises a dozen kinds for damaged files
        raise InputError(
            f"{filename}: not a checkpoint of plain tensors. It is cut off, of another kind, "
            "or holds code, which is never run."
        ) from error
    if not isinstance(checkpoint, dict):
        raise InputError(f"{filename}: holds a {type(checkpoint).__name__}, not a checkpoint.")
    return checkpoint


def load_plain_data_only() -> None:
    """URLs load with ``weights_only`` off, and an environment variable can do the same to files."""
    CheckpointLoader.register_scheme("", load_from_local, force=True)
    checkpoint_module.load_url = partial(checkpoint_module.load_url, weights_only=True)


def fine_tune_when_nothing_to_resume() -> None:
    """``--resume`` discards ``load_from``, so a run killed before its first save loses it."""
    stock_load = Runner.load_or_resume

    def load_or_resume(self: Runner) -> None:
        automatic = self._resume and self._load_from is None and self.cfg.filename
        if automatic and not runner_module.find_latest_checkpoint(self.work_dir):
            self._resume, self._load_from = (
                False,
                Config.fromfile(self.cfg.filename).get("load_from"),
            )
        stock_load(self)

    Runner.load_or_resume = load_or_resume


def never_run_stored_config() -> None:
    """``Runner.resume`` executes the config text that a checkpoint holds."""
    stock_load = Runner.load_checkpoint

    def load_checkpoint(self: Runner, *args: Any, **kwargs: Any) -> dict[str, Any]:
        checkpoint = stock_load(self, *args, **kwargs)
        checkpoint.get("meta", {}).pop("config", None)
        return checkpoint

    Runner.load_checkpoint = load_checkpoint


def save_atomically() -> None:
    """Checkpoints are rewritten in place, so a kill corrupts one."""
    stock_save = runner_module.save_checkpoint

    def save_checkpoint(checkpoint: dict[str, Any], filename: str, **kwargs: Any) -> None:
        if "://" in filename:  # object stores replace a whole object at once
            stock_save(checkpoint, filename, **kwargs)
        else:
            with atomic(filename) as temporary:
                torch.save(checkpoint, temporary)

    runner_module.save_checkpoint = save_checkpoint


def resume_from_newest_file() -> None:
    """``last_checkpoint`` is written in place, late, and with a path that a move breaks."""
    stock_find = runner_module.find_latest_checkpoint

    def find_latest_checkpoint(work_dir: str) -> str | None:
        saved = list(Path(work_dir).glob("epoch_*.pth"))
        if not saved:
            return stock_find(work_dir) or None
        return str(max(saved, key=lambda path: (path.stat().st_mtime_ns, len(path.name), path)))

    runner_module.find_latest_checkpoint = find_latest_checkpoint
