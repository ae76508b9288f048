"""Put a file's rows on an even clock, by their time stamps or their frame numbers."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from mmtennis.io.capture import Capture, Options, check_size
from mmtennis.io.fields import SECONDS_PER_STAMP
from mmtennis.io.text import clock_time, parse_number
from mmtennis.motion.motion import FPS_RANGE, MAX_HOURS
from mmtennis.skeletons.names import normalise
from mmtennis.utils.errors import InputError

JITTER = 0.25
"""Frames by which the stamps of an even recording may stray, beyond their rounding."""
LATE_JITTER = 1.25
"""The same for stamps that were taken once each frame was processed, not when it was filmed."""
PAUSE_STEPS = 2.5
"""A step this many times as long as those around it is a pause, and is not bridged."""
SAME_RATE = 0.03  # as a share
FASTEST_CAMERA = 300  # per second; steps of 1, 2 or 3 count frames, not milliseconds
COMPARED_ROWS = 5000
NEIGHBOURS = 9  # the steps that tell the rate at one moment


@dataclass(frozen=True)
class Clock:
    """``frames`` tells where each row falls among frames at ``fps``: whole numbers, or fractions
    if the rows came unevenly. ``inferred`` names the rate if it was not plainly stated."""

    frames: np.ndarray
    fps: float
    inferred: tuple[str, ...] = ()

    @property
    def is_even(self) -> bool:
        return self.frames.dtype.kind == "i"

    def __len__(self) -> int:
        return int(self.frames[-1] + 1e-3) + 1

    def place(self, values: np.ndarray, rows: np.ndarray | None) -> np.ndarray:
        """The values of all rows, or of those ``rows``, in every frame. NaN where there is none."""
        check_size(len(self), values.shape[1])
        frames = self.frames if rows is None else self.frames[rows]
        if not self.is_even:
            return _interpolate(_scatter(values, rows, len(self.frames)), self.frames, len(self))
        return _scatter(values, frames, len(self))


def _scatter(values: np.ndarray, places: np.ndarray | None, length: int) -> np.ndarray:
    if len(values) == length:
        return values
    result = np.full((length, *values.shape[1:]), np.nan, np.float32)
    result[places] = values
    return result


def to_seconds(stamps: np.ndarray, title: str) -> np.ndarray | None:
    """Stamps in the unit that their ``title`` names, or else in the one that gives a usual rate.

    Returns None for stamps that merely count frames.
    """
    if (unit := SECONDS_PER_STAMP.get(normalise(title))) or len(stamps) < 2:
        return stamps * (unit or 1)
    steps = np.diff(stamps)
    step = np.median(steps) or steps.mean()
    # Milliseconds, microseconds, the 100 ns of Windows, and nanoseconds.
    for unit in (1e-3, 1e-6, 1e-7, 1e-9):
        if FPS_RANGE[0] <= 1 / (step * unit) <= FASTEST_CAMERA:
            return stamps * unit
    return None if step >= 1 and not np.any(stamps % 1) else stamps


def runs_like_a_clock(cells: Iterable[object]) -> bool:
    """Whether a field of no known name holds stamps, and not each frame's time to process, say."""
    try:
        steps = np.diff([clock_time(c) if ":" in c else parse_number(c) for c in map(str, cells)])
    except InputError:
        return False
    return bool((steps >= 0).all() and steps.any())


def read_clock(capture: Capture, options: Options) -> Clock:
    """The rate is the user's ``fps``, or else the stamps', the header's or ``default_fps``."""
    times, numbers, given = capture.times, capture.frames, options.fps
    stated = capture.fps and _tidy(capture.fps)
    if times is not None and len(times) > 1:
        try:
            clock = _stamped_clock(capture, times, stated)
        except InputError:
            # Without frame numbers, repeated times may be people whose rows must not be mixed.
            is_ignored = (given and numbers is not None) or stated or not np.ptp(times)
            if not is_ignored:
                raise
        else:
            if not given or (not clock.is_even and _keeps_up(times, given)):
                return clock
            if clock.is_even and (numbers is None or abs(clock.fps / given - 1) < SAME_RATE):
                return Clock(clock.frames, given)
    if numbers is None:
        numbers = np.arange(len(capture.points if times is None else times))
    frames = _counted(numbers)
    if not (fps := given or stated or options.default_fps):
        raise InputError("stores no frame rate. Give it with --fps.")
    # Where only every nth frame was kept, the rate is an nth.
    stride = int(np.gcd.reduce(frames)) if len(frames) > 2 else 1
    return (
        Clock(frames // stride, fps / stride)
        if fps / stride >= FPS_RANGE[0]
        else Clock(frames, fps)
    )


def _keeps_up(times: np.ndarray, fps: float) -> bool:
    """Whether uneven stamps run at ``fps`` for a good while, and so agree with it."""
    steps = _local_steps(np.diff(times))
    return bool(steps[np.abs(steps * fps - 1) < SAME_RATE].sum() > 0.2 * steps.sum())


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


def _stamped_clock(capture: Capture, times: np.ndarray, stated: float | None) -> Clock:
    numbers, rounding = capture.frames, _rounding(times)
    if not np.ptp(times) <= MAX_HOURS * 3600:
        raise InputError(f"its times span more than the limit of {MAX_HOURS} hours. Check them.")
    clock = _even_clock(times, numbers, rounding)
    if clock is None:
        times = _rising(times)
        clock = _even_clock(times, numbers, rounding) or _uneven_clock(times)
    # Uneven frames, or even ones with late stamps? On the true clock the movement is smoother.
    if not clock.is_even and (even := _even_clock(times, numbers, rounding, LATE_JITTER)):
        clock = min(clock, even, key=lambda clock: _roughness(capture, clock))
    if not stated or not clock.is_even:
        return clock
    if (
        abs(stated / clock.fps - 1) * (times[-1] - times[0])
        <= min(2 * rounding, 0.5 / stated) + 1e-3
    ):
        return Clock(clock.frames, stated)  # the same rate, and more exact than rounded stamps
    return Clock(clock.frames, clock.fps, ("fps",))


def _roughness(capture: Capture, clock: Clock) -> float:
    """The summed changes of the points' velocities, over the first rows."""
    frames = clock.frames if capture.rows is None else clock.frames[capture.rows]
    seconds = np.diff(frames[:COMPARED_ROWS])[:, None, None] / clock.fps
    velocities = np.diff(capture.points[:COMPARED_ROWS], axis=0) / seconds
    return float(np.nansum(np.abs(np.diff(velocities, axis=0))))


def _rising(times: np.ndarray) -> np.ndarray:
    """Mend a few stamps that stall, as OpenCV's do for the last frames of a video."""
    rows = np.arange(len(times))
    good = np.append(True, times[1:] > np.maximum.accumulate(times)[:-1])
    if good.mean() < 0.9:
        at = good.argmin()
        raise InputError(
            f"the time {times[at]:.12g} s follows {times[at - 1]:.12g} s. Times must rise, with "
            "one row each. Add a person column for several people, or a frame column and --fps."
        )
    beyond = np.maximum(rows - rows[good][-1], 0) * np.median(np.diff(times[good]))
    return np.interp(rows, rows[good], times[good]) + beyond


def _rounding(times: np.ndarray) -> float:
    """The last decimal place that the stamps use, in seconds. Late ones may have fewer places."""
    late = times[-200:]
    for place in (1, 0.1, 0.01, 0.001):
        if np.abs(late / place - np.round(late / place)).max() < 0.01:
            return place
    return 1e-4


def _even_clock(
    times: np.ndarray, numbers: np.ndarray | None, rounding: float, jitter: float = JITTER
) -> Clock | None:
    """The clock of rows that came at one rate, bar skipped frames and pauses, or else None."""
    steps = np.diff(times)
    # Stamps that repeat are too coarse to give a rate, unless they go on for long.
    if steps.min() < 0 or (steps.min() == 0 and steps.sum() < 50 * rounding):
        return None
    usual = steps[steps <= 1.6 * np.quantile(steps, 0.5, method="lower") + rounding / 2].mean()
    paused = steps > max(PAUSE_STEPS * usual, 1.5 * rounding)
    guesses = [np.ones(len(steps)), np.maximum(np.round(steps / (usual or np.inf)), 1)]
    if numbers is not None and (counts := np.diff(numbers)).min() >= 1:
        guesses.insert(0, counts / counts.min())
    for counts in (guess for guess in guesses if not np.any(guess % 1)):
        period = steps[~paused].sum() / counts[~paused].sum()
        stray = np.cumsum(np.append(0, (steps - counts * period)[~paused]))
        # Stamps as coarse as the frames are exact, and a step of two is a skipped frame.
        slack = rounding if steps.min() == 0 or rounding < 0.9 * period else 0
        if period and np.ptp(stray) <= 1.2 * slack + jitter * period:
            counts[paused] = np.diff(np.round(np.cumsum(steps[paused]) / period), prepend=0)
            if counts.max() > 1 and _local_steps(counts).max() > 1:
                return None  # skipping frames for long is another rate
            return Clock(np.cumsum(np.append(0, counts)).astype(np.intp), _tidy(1 / period))
    return None


def _local_steps(steps: np.ndarray) -> np.ndarray:
    around = np.pad(steps, NEIGHBOURS // 2, mode="symmetric")
    return np.median(np.lib.stride_tricks.sliding_window_view(around, NEIGHBOURS), axis=1)


def _uneven_clock(times: np.ndarray) -> Clock:
    """Frames at the highest rate that the recording keeps up, so that no detail is lost."""
    fastest = 1 / np.quantile(_local_steps(np.diff(times)), 0.05)
    fps = float(np.clip(np.round(fastest), 1, FPS_RANGE[1] + 1))
    return Clock((times - times[0]) * fps, fps, ("fps",))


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
