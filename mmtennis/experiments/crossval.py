"""Train and test a config over several splits of the players, through MMEngine's Runner."""

import copy
import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from mmengine.config import Config

from mmtennis.engine.folder import BEST, lock, set_aside
from mmtennis.evaluation import Predictions
from mmtennis.evaluation.plots import plot_confusion, plot_curves
from mmtennis.evaluation.trials import compare, summarise
from mmtennis.experiments.code import training_digest
from mmtennis.experiments.configs import LOADERS, build_datasets, build_runner
from mmtennis.experiments.summaries import LEVELS, comparison_table, crossval_page
from mmtennis.utils.errors import InputError
from mmtennis.utils.files import write_text
from mmtennis.utils.progress import progress

PREDICTIONS = "test_predictions.npz"
RESULTS = ("summary.*", "versus_*", "*.png", "trial_*", "code.sha256")
SEED_STEP = 1000
"""Between a split's training seeds, so that none is another split's."""


@dataclass(frozen=True)
class Protocol:
    """``trials`` random 70/15/15 splits, as in the paper, or ``folds`` folds by player.

    ``seed`` draws the splits. Each split is trained ``seeds`` times, from other random numbers.
    """

    trials: int = 5
    folds: int | None = None
    seed: int = 0
    seeds: int = 1

    def __post_init__(self) -> None:
        if self.trials < 1 or (self.folds is not None and self.folds < 2) or self.seed < 0:
            raise InputError("Give at least 1 trial or 2 folds, and a seed of 0 or more.")
        if self.seeds < 1:
            raise InputError("--seeds is how often each split is trained: 1 or more.")

    def splits(self, selects_epoch: bool) -> list[dict[str, Any]]:
        if self.folds is None:
            return [dict(val=0.15, test=0.15, seed=self.seed + n) for n in range(self.trials)]
        val = 0.15 if selects_epoch else 0  # players who would decide nothing train instead
        return [dict(val=val, folds=self.folds, fold=n, seed=self.seed) for n in range(self.folds)]

    @property
    def name(self) -> str:
        """How a folder's name ends. More trials or seeds add to the same folder."""
        kind = f"{self.folds}folds" if self.folds else "trials"
        return f"{kind}_seed{self.seed}" if self.seed else kind


def _trial_folders(folder: Path, splits: int, seeds: int) -> dict[tuple[int, int], Path]:
    """By the numbers of the seed and of the split, in that order."""
    return {
        (seed, split): folder / (f"trial_{split}_seed_{seed}" if seed else f"trial_{split}")
        for seed, split in product(range(seeds), range(splits))
    }


def read_summary(folder: Path) -> dict[str, Any]:
    if not (folder / "summary.json").is_file():
        raise InputError(f"{folder}: holds no finished cross-validation (no summary.json).")
    return {"seeds": 1} | json.loads((folder / "summary.json").read_text())


def trial_folders(folder: Path) -> list[Path]:
    """The work directories of a finished cross-validation."""
    summary = read_summary(folder)
    splits = len(summary["test_players"]) // summary["seeds"]
    return list(_trial_folders(folder, splits, summary["seeds"]).values())


def trial_predictions(folder: Path) -> list[Predictions]:
    return [Predictions.load(trial / PREDICTIONS) for trial in trial_folders(folder)]


def _trial_config(cfg: Config, split: dict[str, Any], seed: int, folder: Path) -> Config:
    cfg = copy.deepcopy(cfg)
    if not split["val"]:
        cfg.val_dataloader = cfg.val_cfg = cfg.val_evaluator = None
    for loader in LOADERS:
        if cfg.get(loader):
            cfg[loader].dataset.subset, cfg[loader].dataset.split = loader.partition("_")[0], split
    cfg.merge_from_dict(dict(work_dir=str(folder), randomness=dict(seed=seed)))
    cfg.setdefault("log_level", "ERROR")
    return cfg


def _run_trial(cfg: Config) -> Predictions:
    folder = Path(cfg.work_dir)
    settings, stored = cfg.to_dict(), folder / "settings.json"
    del settings["work_dir"], settings["log_level"]
    settings["data"] = [dataset.fingerprint() for dataset in build_datasets(cfg).values()]
    text = json.dumps(settings, default=str, sort_keys=True, indent=1)
    if stored.exists() and stored.read_text() != text:
        raise InputError(f"{folder} holds a run with other settings or data. Choose another --out.")
    write_text(stored, text)
    if not (folder / PREDICTIONS).exists():
        resumed = dict(resume=True, load_from=None) if any(folder.glob("epoch_*.pth")) else {}
        build_runner(cfg, **resumed).train()
        build_runner(cfg, load_from=str(folder / BEST), resume=False).test()
    return Predictions.load(folder / PREDICTIONS)


def _drop_outdated(folder: Path, code: str) -> None:
    """Move aside what other code trained."""
    stamp = folder / "code.sha256"
    if any(folder.glob("trial_*")) and not (stamp.exists() and stamp.read_text() == code):
        outdated = (path for pattern in RESULTS for path in folder.glob(pattern))
        target = set_aside(folder, outdated)
        print(
            f"The code has changed, so the earlier trials are moved to {target}.", file=sys.stderr
        )
    write_text(stamp, code)


def write_summary(folder: Path, trials: Sequence[Predictions], **fields: Any) -> dict[str, Any]:
    """``fields`` go into the summary, and must tell the number of ``seeds``."""
    summary = summarise(trials, fields["seeds"]) | fields
    matrices = {level: np.array(summary[level]["pooled"]["confusion"]) for level in LEVELS}
    plot_confusion(folder / "confusion.png", trials[0].classes, matrices)
    write_text(folder / "summary.md", crossval_page(folder.name, summary))
    write_text(folder / "summary.json", json.dumps(summary, indent=1))
    return summary


def cross_validate(
    cfg: Config, folder: Path, protocol: Protocol, code: str | None = None
) -> dict[str, Any]:
    """Run the trials that ``folder`` lacks, then write and return the summary.

    Test players reach only the final test: the epoch is chosen on validation players, or not
    at all. ``code`` is the ``training_digest`` as it was when the config was loaded.
    """
    kinds = {
        (cfg.get(f"{s}_dataloader") or {}).get("dataset", {}).get("type") for s in ("train", "test")
    }
    if len(kinds) > 1 or "clip" not in cfg.train_dataloader.dataset:
        raise InputError(
            f"{cfg.filename}: must train and test on one and the same mmtennis dataset."
        )
    selects = cfg.get("val_dataloader") and cfg.default_hooks.checkpoint.get("select", True)
    splits = protocol.splits(bool(selects))
    folders, trials = _trial_folders(folder, len(splits), protocol.seeds), []
    held = lock(folder)
    try:
        _drop_outdated(folder, code or training_digest(cfg))
        for (repeat, split), trial in progress(list(folders.items()), f"Trials of {folder.name}"):
            seed = protocol.seed + split + SEED_STEP * repeat
            trials.append(_run_trial(_trial_config(cfg, splits[split], seed, trial)))
    finally:
        held.release()
    curves = {f.name: json.loads((f / "curves.json").read_text()) for f in folders.values()}
    plot_curves(folder / "curves.png", curves)
    return write_summary(folder, trials, seeds=protocol.seeds)


def compare_runs(first: Path, second: Path) -> str:
    """Pair two finished cross-validations, write the result into ``first``, return its table."""
    comparison = compare(trial_predictions(first), trial_predictions(second))
    text = comparison_table(first.name, second.name, comparison)
    write_text(first / f"versus_{second.name}.json", json.dumps(comparison, indent=1))
    write_text(first / f"versus_{second.name}.md", text)
    return text
