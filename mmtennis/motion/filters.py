"""Interpolating and smoothing along time, which is the first axis."""

import numpy as np


def interpolate(values: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """Read ``values`` (T, ...) at fractional frame ``positions`` (any shape), within 0..T-1."""
    before = positions.astype(np.intp)
    share = (positions - before).astype(np.float32).reshape(before.shape + (1,) * (values.ndim - 1))
    first = values[before]
    return first + (values[np.minimum(before + 1, len(values) - 1)] - first) * share


def smooth(values: np.ndarray, sigma: float) -> np.ndarray:
    """A Gaussian filter along the first axis, with ``sigma`` in frames."""
    from scipy.ndimage import gaussian_filter1d  # slow to import, and readers do not need it

    return gaussian_filter1d(values, sigma, axis=0, mode="nearest", truncate=3)
