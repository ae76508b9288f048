"""The frames around many events at once, and ways to search curves over them.

A curve is shaped (N, W): N events by W frames. Times are seconds from each event's anchor, shaped
(N,). NaN stands for unknown throughout, so whatever rests on a lost joint comes out as NaN.
"""

from math import ceil

import numpy as np

from mmtennis.motion import Motion
from mmtennis.motion.anatomy import quantile
from mmtennis.motion.filters import smooth
from mmtennis.motion.gaps import bridge, long_runs
from mmtennis.motion.take import turn_upright

HIGHEST_RATE = 250
"""Frames per second. Of a faster recording, only every so many frames are read."""
LONGEST_BRIDGED_GAP = 0.1
"""Seconds of lost frames that smoothing carries a curve across."""

Times = np.ndarray | float


class Windows:
    """``motion``'s own frames from ``before`` seconds ahead of each anchor to ``after`` behind.

    Attributes:
        anchors: The time in the recording of the frame nearest to each anchor.
        times: Of the W frames.
        inside: Shaped (N, W); false beyond the recording's ends.
        first, last: The times of each window's first and last frame inside the recording.
    """

    def __init__(self, motion: Motion, anchors: np.ndarray, before: float, after: float) -> None:
        stride = ceil(motion.fps / HIGHEST_RATE)
        self.motion, self.rate = motion, motion.fps / stride
        steps = np.arange(-ceil(before * self.rate), ceil(after * self.rate) + 1)
        centres = np.rint(anchors * motion.fps).astype(np.intp)
        frames = centres[:, None] + stride * steps
        self.anchors, self.times = centres / motion.fps, steps / self.rate
        self._frames = frames.clip(0, len(motion.keypoints) - 1)
        self._joints: dict[str, np.ndarray] = {}
        self.inside = frames == self._frames
        self.first = np.maximum(self.times[0], -self.anchors)
        self.last = np.minimum(self.times[-1], motion.duration - self.anchors)

    def joint(self, name: str) -> np.ndarray:
        """Positions (N, W, 2 or 3), with Y up in 2D as well. The recording's ends are held."""
        if name not in self._joints:
            track = self.motion.keypoints[:, self.motion.joint_names.index(name)]
            points = turn_upright(track[self._frames], self.motion.up or "y")
            if self.motion.dims == 2:
                points[..., 1] *= -1
            self._joints[name] = points
        return self._joints[name]

    def middle(self, part: str) -> np.ndarray:
        """Halfway between the left and the right ``part``."""
        return (self.joint(f"left_{part}") + self.joint(f"right_{part}")) / 2

    def smooth(self, values: np.ndarray, seconds: float) -> np.ndarray:
        """A Gaussian filter over ``values`` (N, W, ...), which bridges only short gaps."""
        filled, gaps = values.copy(), []
        for row in np.flatnonzero(np.isnan(values.reshape(len(values), -1)).any(1)):
            lost = np.isnan(values[row].reshape(len(self.times), -1)[:, 0])
            filled[row] = bridge(values[row], ~lost)
            gaps.append((row, long_runs(lost, LONGEST_BRIDGED_GAP * self.rate + 1)))
        smoothed = smooth(filled.swapaxes(0, 1), seconds * self.rate).swapaxes(0, 1)
        for gap in gaps:
            smoothed[gap] = np.nan
        return smoothed

    def rate_of(self, values: np.ndarray, seconds: float) -> np.ndarray:
        """The change per second of ``values`` (N, W, ...), after smoothing."""
        return np.gradient(self.smooth(values, seconds), 1 / self.rate, axis=1)

    def between(self, start: Times, end: Times) -> np.ndarray:
        """Which frames (N, W) of the recording lie from ``start`` to ``end``, to half a frame."""
        start, end, slack = np.reshape(start, (-1, 1)), np.reshape(end, (-1, 1)), 0.5 / self.rate
        return self.inside & (start - slack <= self.times) & (self.times <= end + slack)

    def at(self, curve: np.ndarray, time: np.ndarray) -> np.ndarray:
        """``curve`` at ``time``, read linearly between frames."""
        position = (np.nan_to_num(time) - self.times[0]) * self.rate
        before = position.astype(np.intp).clip(0, len(self.times) - 2)
        first, second = (curve[np.arange(len(curve)), before + step] for step in (0, 1))
        return np.where(np.isnan(time), np.nan, first + (second - first) * (position - before))

    def top(self, curve: np.ndarray, start: Times, end: Times) -> np.ndarray:
        """The highest value from ``start`` to ``end``."""
        highest = np.where(self.between(start, end), curve, -np.inf).max(1)
        return np.where(np.isfinite(highest), highest, np.nan)

    def time_of_top(self, curve: np.ndarray, start: Times, end: Times) -> np.ndarray:
        """When that value is reached: the vertex of a parabola through it and its neighbours."""
        frame = np.where(self.between(start, end), curve, -np.inf).argmax(1)
        around = (frame[:, None] + [-1, 0, 1]).clip(0, len(self.times) - 1)
        left, top, right = np.take_along_axis(curve, around, 1).T
        rise, fall = top - left, top - right
        is_peak = (rise > 0) & (fall >= 0)
        shift = np.divide(rise - fall, 2 * (rise + fall), out=np.zeros_like(top), where=is_peak)
        time = self.times[frame] + shift / self.rate
        return np.where(np.isnan(self.top(curve, start, end)), np.nan, time)

    def centre(self, weights: np.ndarray, start: Times, end: Times) -> np.ndarray:
        """The mean time from ``start`` to ``end``, by ``weights``. Negative ones count as 0."""
        weights = np.where(self.between(start, end), np.maximum(weights, 0), 0)
        total = weights.sum(1)
        return weights @ self.times / nonzero(total)

    def falls_to(
        self, curve: np.ndarray, level: np.ndarray, start: np.ndarray, *, backwards: bool
    ) -> np.ndarray:
        """The first time from ``start`` on, or back, at which ``curve`` is down to ``level``.

        It is unknown if a gap or an end of the recording comes first.
        """
        direction = -1 if backwards else 1
        times = self.times[::direction]
        excess = np.where(self.inside, curve - level[:, None], np.nan)[:, ::direction]
        stops = (direction * (times - start[:, None]) > 0) & ~(excess > 0)
        frame, rows = stops.argmax(1), np.arange(len(curve))
        below, above = excess[rows, frame], np.maximum(excess[rows, frame - 1], 0)
        overshoot = np.divide(below, below - above, out=0 * below, where=below < 0)
        return np.where(stops.any(1), times[frame] - direction * overshoot / self.rate, np.nan)


def nonzero(divisor: np.ndarray) -> np.ndarray:
    """A length or a sum to divide by: NaN where it is 0."""
    return np.where(divisor > 0, divisor, np.nan)


def median(curve: np.ndarray, where: np.ndarray) -> np.ndarray:
    """The median of each row's known values at ``where``."""
    return quantile(np.where(where, curve, np.nan).T, 0.5)
