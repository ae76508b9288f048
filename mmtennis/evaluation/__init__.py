"""Scores, and the metric that MMAction2's ``METRICS`` knows as ``StrokeMetric``."""

import mmtennis.upstream  # noqa: F401  (before anything imports mmaction)
from mmtennis.evaluation.metric import StrokeMetric
from mmtennis.evaluation.predictions import Predictions

__all__ = ["Predictions", "StrokeMetric"]
