"""Leave a run's results in its work directory."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from mmaction.registry import HOOKS
from mmengine.dist import master_only
from mmengine.hooks import Hook
from mmengine.runner import Runner

from mmtennis.evaluation import Predictions, StrokeMetric
from mmtennis.evaluation.plots import plot_confusion, plot_curves
from mmtennis.evaluation.predictions import FORMAT_VERSION, UNLABELLED
from mmtennis.utils.files import write_text


def write_results(predictions: Predictions, folder: Path, prefix: str) -> None:
    """Write ``<prefix>_predictions.{csv,npz}`` and, given labels, the metrics and their plot."""
    predictions.save_csv(folder / f"{prefix}_predictions.csv")
    if UNLABELLED not in predictions.labels:
        levels = predictions.levels()
        summaries = {level: part.summary() for level, part in levels.items()}
        report = dict(format_version=FORMAT_VERSION, classes=predictions.classes, **summaries)
        write_text(folder / f"{prefix}_metrics.json", json.dumps(report, indent=1))
        matrices = {level: part.confusion() for level, part in levels.items()}
        plot_confusion(folder / f"{prefix}_confusion.png", predictions.classes, matrices)
    predictions.save(folder / f"{prefix}_predictions.npz")  # last: it marks the rest as done


def _predictions(loop: Any) -> Predictions | None:
    ours = (metric for metric in loop.evaluator.metrics if isinstance(metric, StrokeMetric))
    return next((metric.predictions for metric in ours), None)


@HOOKS.register_module()
class ResultsHook(Hook):
    """Writes learning curves, the best epoch's validation results, and the test results.

    The curves live in the message hub, so they survive a resume.
    """

    def __init__(self) -> None:
        self.losses: list[float] = []

    def _record(self, runner: Runner, measure: str, epoch: int, value: float) -> None:
        curves = runner.message_hub.get_info("curves", {})
        curves.setdefault(measure, {})[str(epoch)] = float(value)
        runner.message_hub.update_info("curves", curves)

    def after_train_iter(
        self, runner: Runner, batch_idx: int, data_batch: Any = None, outputs: Any = None
    ) -> None:
        self.losses.append(outputs["loss"].item())

    def after_train_epoch(self, runner: Runner) -> None:
        self._record(runner, "Training loss", runner.epoch + 1, float(np.mean(self.losses)))
        self.losses.clear()

    @master_only
    def after_val_epoch(self, runner: Runner, metrics: Any = None) -> None:
        if predictions := _predictions(runner.val_loop):
            self._record(runner, "Validation top-1", runner.epoch, predictions.correct.mean())

    @master_only
    def after_val(self, runner: Runner) -> None:
        predictions = _predictions(runner.val_loop)
        if predictions and runner.message_hub.get_info("best_epoch") == runner.epoch:
            predictions.save(Path(runner.work_dir) / "val_predictions.npz")

    @master_only
    def after_train(self, runner: Runner) -> None:
        folder = Path(runner.work_dir)
        if curves := runner.message_hub.get_info("curves"):
            write_text(folder / "curves.json", json.dumps(curves))
            plot_curves(folder / "curves.png", {"run": curves})
        if runner.val_loop is not None and (best := folder / "val_predictions.npz").exists():
            write_results(Predictions.load(best), folder, "val")

    @master_only
    def after_test_epoch(self, runner: Runner, metrics: Any = None) -> None:
        if predictions := _predictions(runner.test_loop):
            part = getattr(runner.test_dataloader.dataset, "part", "train")
            prefix = "test" if part == "train" else part
            write_results(predictions, Path(runner.work_dir), prefix)
            runner.logger.info(f"Results are in {Path(runner.work_dir) / prefix}_*")
