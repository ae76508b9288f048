"""Put a file's rows on an even clock, by their time stamps or their frame numbers."""

from dataclasses import dataclass

import numpy as np

from mmtennis.io.capture import Capture, Options, check_size
from mmtennis.motion.motion import FPS_RANGE, MAX_HOURS
from mmtennis.utils.errors import InputError

JITTER = 0.2
"""Frames by which the stamps of an even recording may stray, beyond their rounding."""
PAUSE_STEPS = 2.5
"""A step this many times as long as those around it is a pause, and is not bridged."""
NEIGHBOURS = 9  # the steps that tell the rate at one moment


@dataclass(frozen=True)
class Clock:
    """``frames`` tells where each row falls among frames at ``fps``: whole numbers, or fractions
    if the rows came unevenly. ``inferred`` names the rate if it was not plainly stated."""

    frames: np.ndarray
    fps: float
    inferred: tuple[str, ...] = ()

    def __len__(self) -> int:
        return int(self.frames[-1] + 1e-3) + 1

    def place(self, values: np.ndarray, rows: np.ndarray | None) -> np.ndarray:
        """The values of all rows, or of those ``rows``, in every frame. NaN where there is none."""
        check_size(len(self), values.shape[1])
        frames = self.frames if rows is None else self.frames[rows]
        if frames.dtype.kind == "f":
            return _interpolate(_scatter(values, rows, len(self.frames)), self.frames, len(self))
        return _scatter(values, frames, len(self))


def _scatter(values: np.ndarray, places: np.ndarray | None, length: int) -> np.ndarray:
    if len(values) == length:
        return values
    result = np.full((length, *values.shape[1:]), np.nan, np.float32)
    result[places] = values
    return result


def read_clock(capture: Capture, options: Options) -> Clock:
    """The rate is the user's ``fps``, or else the stamps', the header's or ``default_fps``."""
    if capture.times is not None and len(capture.times) > 1:
        return _stamped_clock(capture.times, capture.frames, capture.fps, options.fps)
    numbers = np.arange(len(capture.points)) if capture.frames is None else capture.frames
    frames = _counted(numbers)
    fps = options.fps or (capture.fps and _tidy(capture.fps)) or options.default_fps
    if not fps:
        raise InputError("stores no frame rate. Give it with --fps.")
    return Clock(frames, fps)


def _counted(numbers: np.ndarray) -> np.ndarray:
    steps = np.diff(numbers)
    if (faults := ~(steps >= 1) | (steps != np.round(steps))).any():
        at = faults.argmax()
        raise InputError(
            f"frame {numbers[at + 1]:g} follows frame {numbers[at]:g}. "
            "Frames must count upwards, with one row each."
        )
    if (length := steps.sum() + 1) > 100 * len(numbers) + 10_000:
        raise InputError(f"holds only {len(numbers)} of {length:,.0f} frames. Check their numbers.")
    return np.cumsum(np.append(0, steps)).astype(np.intp)


def _stamped_clock(
    times: np.ndarray, numbers: np.ndarray | None, stated: float | None, given: float | None
) -> Clock:
    seconds = times - times[0]
    steps, rounding = np.diff(seconds), _rounding(times)
    if seconds[-1] > MAX_HOURS * 3600:
        raise InputError(f"its times span more than the limit of {MAX_HOURS} hours. Check them.")
    clock = _even_clock(seconds, numbers, rounding)
    if clock is None:
        if (faults := ~(steps > 0)).any():
            at = faults.argmax()
            raise InputError(
                f"the time {times[at + 1]:.12g} s follows {times[at]:.12g} s. Times must rise, "
                "with one row each. Add a person column if there are several people."
            )
        clock = _uneven_clock(seconds)
    fps, inferred = clock.fps, clock.inferred
    if stated and abs(stated / fps - 1) * seconds[-1] <= rounding + 1 / fps:
        fps = _tidy(stated)  # the same rate, and more exact than rounded stamps
    elif stated:
        inferred = ("fps",)
    # No single rate is right for an uneven recording, so one that it does reach changes nothing.
    if given and not (clock.inferred and 0.9 / np.quantile(steps, 0.9) <= given <= 1.1 * fps):
        fps, inferred = given, ()
    return Clock(clock.frames, fps, inferred)


def _rounding(times: np.ndarray) -> float:
    """The last decimal place that the stamps use, in seconds."""
    for place in (1, 0.1, 0.01, 0.001):
        if np.abs(times / place - np.round(times / place)).max() < 1e-3:
            return place
    return 1e-4


def _even_clock(seconds: np.ndarray, numbers: np.ndarray | None, rounding: float) -> Clock | None:
    """The clock of rows that came at one rate, bar skipped frames and pauses, or else None."""
    steps = np.diff(seconds)
    if not (np.all(steps >= 0) and seconds[-1] > 0):
        return None
    usual = steps[steps <= 1.6 * np.quantile(steps, 0.5, method="lower") + rounding / 2].mean()
    guesses = [np.ones(len(steps)), np.maximum(np.round(steps / usual), 1)] if usual else []
    if numbers is not None and np.all((counts := np.diff(numbers)) >= 1) and not np.any(counts % 1):
        # Only every nth frame may have been kept, and the rate is then an nth.
        guesses.insert(0, counts / counts.min())
    paused = steps > max(PAUSE_STEPS * usual, 1.5 * rounding)
    for counts in (guess for guess in guesses if not np.any(guess % 1)):
        period = steps[~paused].sum() / counts[~paused].sum()
        stray = np.cumsum(np.append(0, (steps - counts * period)[~paused]))
        # Stamps as coarse as the frames are exact, and a step of two is a skipped frame.
        slack = rounding if steps.min() == 0 or rounding < 0.9 * steps.min() + 0.3 * period else 0
        if period and np.ptp(stray) <= 1.2 * slack + 2 * JITTER * period:
            counts[paused] = np.diff(np.round(np.cumsum(steps[paused]) / period), prepend=0)
            return Clock(np.cumsum(np.append(0, counts)).astype(np.intp), _tidy(1 / period))
    return None


def _local_steps(steps: np.ndarray) -> np.ndarray:
    around = np.pad(steps, NEIGHBOURS // 2, mode="symmetric")
    return np.median(np.lib.stride_tricks.sliding_window_view(around, NEIGHBOURS), axis=1)


def _uneven_clock(seconds: np.ndarray) -> Clock:
    """Frames at the highest rate that the recording keeps up, so that no detail is lost."""
    fastest = 1 / np.quantile(_local_steps(np.diff(seconds)), 0.05)
    fps = float(np.clip(np.round(fastest), 1, FPS_RANGE[1] + 1))
    return Clock(seconds * fps, fps, ("fps",))


def _interpolate(values: np.ndarray, frames: np.ndarray, length: int) -> np.ndarray:
    """Read ``values``, which lie at fractional ``frames``, at whole ones.

    The curve is a cubic Hermite spline, since straight lines would cut the top off a swing's speed.
    SciPy's splines refuse missing values, which here spoil only the steps on either side.
    """
    steps = np.diff(frames)
    column = (-1,) + (1,) * (values.ndim - 1)
    width = steps.astype(np.float32).reshape(column)
    chords = np.diff(values, axis=0) / width
    chords[steps > PAUSE_STEPS * _local_steps(steps) + 1] = np.nan
    inner = (chords[:-1] * width[1:] + chords[1:] * width[:-1]) / (width[:-1] + width[1:])
    slopes = np.concatenate([chords[:1], inner, chords[-1:]])

    wanted = np.arange(length)
    row = np.minimum(np.searchsorted(frames, wanted, "right") - 1, len(steps) - 1)
    share = ((wanted - frames[row]) / steps[row]).astype(np.float32).reshape(column)
    chord = chords[row]
    leaving, arriving = (np.nan_to_num(slopes[at] - chord) for at in (row, row + 1))
    bend = (1 - share) * ((1 - share) * leaving - share * arriving)
    result = values[row] + share * width[row] * (chord + bend)
    on_frame = np.abs(frames - np.round(frames)) < 0.01
    result[np.minimum(np.round(frames[on_frame]).astype(np.intp), length - 1)] = values[on_frame]
    return result


def _tidy(fps: float) -> float:
    """Undo the rounding of a frame time: 0.008333 s means 120 Hz. NTSC's 29.97 stays."""
    whole = float(np.round(fps))
    return whole if abs(fps - whole) < 5e-4 * fps else float(fps)
