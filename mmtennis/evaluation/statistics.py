"""Uncertainty over players, and calibration."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from mmtennis.evaluation.predictions import Predictions

RESAMPLES = 10_000


def interval(
    values: np.ndarray, players: np.ndarray, sizes: np.ndarray | None = None
) -> list[float]:
    """The 95% interval of the mean of ``values``, by bootstrap over players.

    One player's strokes rise and fall together, so resampling strokes would be too sure.
    With ``sizes``, each value is the sum over that many cases.
    """
    _, index = np.unique(players, return_inverse=True)
    sums, counts = np.bincount(index, values), np.bincount(index, sizes)
    draws = np.random.default_rng(0).integers(len(counts), size=(RESAMPLES, len(counts)))
    return np.quantile(sums[draws].sum(1) / counts[draws].sum(1), [0.025, 0.975]).tolist()


def _cooled(predictions: Predictions) -> Callable[[float], np.ndarray]:
    logits = np.log(np.maximum(predictions.scores.astype(float), 1e-12))
    return lambda temperature: log_softmax(logits / temperature, axis=1)


def fit_temperature(predictions: Predictions) -> float:
    """The divisor of the logits under which held-out ``predictions`` are most likely."""
    cooled, rows = _cooled(predictions), np.arange(len(predictions))
    result = minimize_scalar(lambda t: -cooled(t)[rows, predictions.labels].mean(), bounds=(0.2, 5))
    return float(result.x)


def calibration_error(predictions: Predictions, temperature: float = 1.0) -> float:
    """The mean gap between confidence and accuracy over ten confidence bins (ECE)."""
    confidence = np.exp(_cooled(predictions)(temperature).max(1))
    bins = np.minimum(confidence * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, confidence - predictions.correct)).sum() / len(bins))
