"""What all checks share: the data, the stock scripts, and turning a check into a row."""

import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import torch

from mmtennis import config_path
from mmtennis.experiments.scripts import run_stock_script
from mmtennis.simulation import write_dataset

PASSED, FAILED = "passed", "FAILED"
CONFIG = "ffgcan_3dtennis"
TOLERANCE = 2e-3
"""Of the largest reference value. A device adds float32 numbers up in an order of its own."""

Row = tuple[str, str, str]


@dataclass(frozen=True)
class Bench:
    """A scratch folder, and the device under test."""

    folder: Path
    device: str

    def write_data(self) -> None:
        write_dataset(self.folder / "data", players=5, trials=1, strokes=1)

    def script(self, name: str, run: str, *arguments: Any, options: tuple[str, ...] = ()) -> Path:
        """Run MMAction2's train.py or test.py in this process, and return its work directory."""
        work, root = self.folder / run, self.folder / "data"
        roots = [f"{part}_dataloader.dataset.root={root}" for part in ("train", "val", "test")]
        short = ["train_cfg.max_epochs=1", "train_dataloader.batch_size=4", "log_level=ERROR"]
        command = [name, config_path(CONFIG), *arguments, "--work-dir", work, "--cfg-options"]
        with patch.object(sys, "argv", list(map(str, [*command, *roots, *short, *options]))):
            run_stock_script(name)
        return work


def attempt(title: str, check: Callable[..., str], *arguments: Any) -> Row:
    """Run a check, which returns its detail or raises. One failure does not stop the others."""
    print(f"Checking: {title}", file=sys.stderr, flush=True)
    try:
        with redirect_stdout(sys.stderr):
            return title, PASSED, check(*arguments)
    except (Exception, SystemExit) as error:
        traceback.print_exc()
        return title, FAILED, " ".join(f"{type(error).__name__}: {error}".split())[:200]


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def agreement(actual: Any, expected: Any) -> str:
    """Require two arrays or CPU tensors to agree, and say how closely they do."""
    actual, expected = np.asarray(actual), np.asarray(expected)
    error = np.abs(actual - expected).max() / np.abs(expected).max()
    require(error <= TOLERANCE, f"differs by {error:.1e} of the largest value")
    return f"within {error:.0e}"


def full_float32() -> Any:
    """A context without TF32, to which cuDNN rounds by default. It would mask small faults."""
    return torch.backends.cudnn.flags(enabled=True, allow_tf32=False)
