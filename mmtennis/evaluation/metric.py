"""The registered metric."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from mmaction.registry import METRICS
from mmengine.evaluator import BaseMetric

from mmtennis.datasets.base import Origin
from mmtennis.evaluation.predictions import UNLABELLED, Predictions
from mmtennis.utils.errors import InputError


@METRICS.register_module()
class StrokeMetric(BaseMetric):
    """Top-1, balanced accuracy and macro F1, per stroke and per recording.

    ``ResultsHook`` writes the rest of :attr:`predictions`, with the confusion matrices.

    Args:
        per_class: Also log each class's accuracy, precision, recall and F1.
    """

    default_prefix = ""

    def __init__(self, per_class: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.per_class = per_class
        self.predictions: Predictions | None = None

    def process(self, data_batch: Any, data_samples: Sequence[dict[str, Any]]) -> None:
        for sample in data_samples:
            score, origin = sample["pred_score"].float().cpu().numpy(), sample.get("origin")
            label = int(sample["gt_label"]) if "gt_label" in sample else None
            name = origin or f"sample {len(self.results)}"
            if not np.isfinite(score).all():
                raise InputError(f"{name}: the scores are NaN. The clip or the weights hold NaN.")
            if label is not None and not 0 <= label < len(score):
                raise InputError(f"{name}: the label {label} is outside 0-{len(score) - 1}.")
            self.results.append((score, UNLABELLED if label is None else label, origin))

    def compute_metrics(self, results: list[Any]) -> dict[str, float]:
        scores, labels, given = zip(*results, strict=True)
        # Samples of MMAction2's own datasets have no origin: each is a recording.
        origins = [origin or Origin(str(index), "") for index, origin in enumerate(given)]
        self.predictions = Predictions(
            tuple((self.dataset_meta or {}).get("classes") or map(str, range(len(scores[0])))),
            np.stack(scores),
            np.array(labels),
            *(np.array([vars(o)[key] for o in origins]) for key in ("recording", "player", "time")),
        )
        if UNLABELLED in labels:
            return {"unlabelled": len(labels)}
        metrics: dict[str, float] = {}
        for level, predictions in self.predictions.levels().items():
            summary = predictions.summary()
            metrics |= {f"{level}/{key}": summary[key] for key in ("top1", "balanced", "macro_f1")}
            for name, measures in summary["per_class"].items() if self.per_class else ():
                metrics |= {f"{level}/{name}/{key}": value for key, value in measures.items()}
        return metrics
