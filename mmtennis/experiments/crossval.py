"""Train and test a config over several splits of the players, through MMEngine's Runner."""

import copy
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from mmengine.config import Config

from mmtennis.engine.folder import BEST
from mmtennis.evaluation import Predictions
from mmtennis.evaluation.plots import plot_confusion, plot_curves
from mmtennis.evaluation.trials import compare, summarise
from mmtennis.experiments.configs import LOADERS, build_datasets, build_runner
from mmtennis.experiments.summaries import LEVELS, comparison_table, crossval_page
from mmtennis.utils.errors import InputError
from mmtennis.utils.files import write_text
from mmtennis.utils.progress import progress

PREDICTIONS = "test_predictions.npz"


@dataclass(frozen=True)
class Protocol:
    """``trials`` random 70/15/15 splits, as in the paper, or ``folds`` folds by player."""

    trials: int = 5
    folds: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.trials < 1 or (self.folds is not None and self.folds < 2) or self.seed < 0:
            raise InputError("Give at least 1 trial or 2 folds, and a seed of 0 or more.")

    def splits(self, selects_epoch: bool) -> list[dict[str, Any]]:
        if self.folds is None:
            return [dict(val=0.15, test=0.15, seed=self.seed + n) for n in range(self.trials)]
        val = 0.15 if selects_epoch else 0  # players who would decide nothing train instead
        return [dict(val=val, folds=self.folds, fold=n, seed=self.seed) for n in range(self.folds)]


def trial_folders(folder: Path) -> list[Path]:
    """The work directories of a finished cross-validation."""
    if not (folder / "summary.json").is_file():
        raise InputError(f"{folder}: holds no finished cross-validation (no summary.json).")
    count = len(json.loads((folder / "summary.json").read_text())["test_players"])
    return [folder / f"trial_{n}" for n in range(count)]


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


def cross_validate(cfg: Config, folder: Path, protocol: Protocol) -> dict[str, Any]:
    """Run the trials that ``folder`` lacks, then write and return the summary.

    Test players reach only the final test: the epoch is chosen on validation players, or not
    at all.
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
    folders = [folder / f"trial_{n}" for n in range(len(splits))]
    trials = [
        _run_trial(_trial_config(cfg, splits[n], protocol.seed + n, folders[n]))
        for n in progress(range(len(splits)), f"Trials of {folder.name}")
    ]
    summary = summarise(trials)
    matrices = {level: np.array(summary[level]["pooled"]["confusion"]) for level in LEVELS}
    plot_confusion(folder / "confusion.png", trials[0].classes, matrices)
    curves = {f.name: json.loads((f / "curves.json").read_text()) for f in folders}
    plot_curves(folder / "curves.png", curves)
    write_text(folder / "summary.md", crossval_page(folder.name, summary))
    write_text(folder / "summary.json", json.dumps(summary, indent=1))
    return summary


def compare_runs(first: Path, second: Path) -> str:
    """Pair two finished cross-validations, write the result into ``first``, return its table."""
    comparison = compare(trial_predictions(first), trial_predictions(second))
    text = comparison_table(first.name, second.name, comparison)
    write_text(first / f"versus_{second.name}.json", json.dumps(comparison, indent=1))
    write_text(first / f"versus_{second.name}.md", text)
    return text
