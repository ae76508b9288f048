"""When a body flies: while its centre of mass falls freely.

The feet would not tell. Few recordings hold the blades, and a rink is seldom level in them.
"""

import numpy as np

from mmtennis.motion import Motion
from mmtennis.motion.anatomy import length
from mmtennis.motion.motion import METRES_PER_UNIT
from mmtennis.motion.turning import heading
from mmtennis.sports.windows import Windows, median, nonzero

MASSES = {
    "shoulder": 0.29,
    "elbow": 0.045,
    "wrist": 0.025,
    "hip": 0.39,
    "knee": 0.18,
    "ankle": 0.07,
}
"""The share of the body's mass that moves with each pair of joints, from usual segment tables."""
REACH, APEX_REACH, LONGEST_RISE = 1.0, 0.3, 0.5
"""Seconds: read around a jump's peak, from there to the apex, and from the apex to the ice."""
SMOOTHING = {3: 0.02, 2: 0.04}
"""Seconds, by the recording's dimensions. Pose estimators are noisier than marker systems."""
TURN_SMOOTHING = 0.04
INSIDE = 0.08
"""Seconds from the fastest rise or fall at which the body surely flies."""
FREE_FALL = (4.0, 14.0)
"""Body sizes per second squared. Gravity is 7 for an adult and 11 for a child."""
GRAVITY = (7.8, 11.8)
"""Metres per second squared: a fifth either way, where the unit is known."""


def _centre_of_mass(windows: Windows) -> np.ndarray:
    """Its level (N, W). Limbs that are lost near a jump, as in a blur, are left out throughout."""
    levels = np.stack([windows.middle(part)[..., 1] for part in MASSES])
    near = np.abs(windows.times) <= APEX_REACH + LONGEST_RISE
    is_trunk = np.isin(list(MASSES), ("shoulder", "hip"))[:, None, None]
    counts = is_trunk | ~np.isnan(levels[..., near]).any(2, keepdims=True)
    masses = np.array(list(MASSES.values()))[:, None, None] * counts
    return (np.where(counts, levels, 0) * masses).sum(0) / masses.sum(0)


class Flights:
    """The flights near ``peaks``. Each attribute is shaped (N,), with NaN where it is unknown.

    Attributes:
        take_off, landing: Seconds from the windows' anchors.
        gravity: The mean downward acceleration in flight, in the recording's units.
        is_free: Whether that is about a free fall's. If not, the times mean nothing.
    """

    def __init__(self, motion: Motion, peaks: np.ndarray) -> None:
        self.windows = windows = Windows(motion, peaks, REACH, REACH)
        seconds = SMOOTHING[motion.dims]
        level = _centre_of_mass(windows)
        self.level, rise = windows.smooth(level, seconds), windows.rate_of(level, seconds)
        apex = windows.time_of_top(self.level, -APEX_REACH, APEX_REACH)
        first = windows.time_of_top(rise, apex - LONGEST_RISE, apex)
        last = windows.time_of_top(-rise, apex, apex + LONGEST_RISE)
        # A recording's ends are held, which would pass for a push and a landing.
        margin = 3 * seconds + 2 / windows.rate
        first[(first < windows.first + margin) | (last > windows.last - margin)] = np.nan
        inside = np.minimum(INSIDE, (last - first) / 4)
        first, last = first + inside, last - inside
        self.gravity = (windows.at(rise, first) - windows.at(rise, last)) / nonzero(last - first)
        # The ice's push comes and goes within a few frames. It counts from half the body's weight.
        falling = -np.gradient(rise, 1 / windows.rate, axis=1)
        self.take_off = windows.falls_to(falling, self.gravity / 2, first, backwards=True)
        self.landing = windows.falls_to(falling, self.gravity / 2, last, backwards=False)
        if motion.units and motion.dims == 3:
            pull, (low, high) = self.gravity * METRES_PER_UNIT[motion.units], GRAVITY
        else:
            pull, (low, high) = self.gravity / nonzero(self._body_size()), FREE_FALL
        self.is_free = (low < pull) & (pull < high)

    def _body_size(self) -> np.ndarray:
        chain = np.stack([self.windows.middle(p) for p in ("shoulder", "hip", "knee", "ankle")])
        return median(length(np.diff(chain, axis=0)).sum(0), self.windows.inside)

    def height(self) -> np.ndarray:
        """Above the mean of both ends, which cancels a tilt of the recording's axes."""
        ends = self.windows.at(self.level, self.take_off) + self.windows.at(
            self.level, self.landing
        )
        return self.windows.top(self.level, self.take_off, self.landing) - ends / 2

    def rotation(self) -> tuple[np.ndarray, np.ndarray]:
        """The turns in the air, and the top turning speed. For 3D only."""
        windows = self.windows
        right = np.sum(
            [windows.joint(f"right_{p}") - windows.joint(f"left_{p}") for p in ("shoulder", "hip")],
            axis=0,
        )
        # Turns are counted across a gap, so that one outside the flight spoils nothing.
        right = windows.smooth(right, 0.1 / windows.rate)
        lost = np.isnan(right[..., 0])
        turns = np.where(lost, np.nan, heading(np.nan_to_num(right)))
        speed = np.abs(windows.rate_of(turns, TURN_SMOOTHING))
        in_air = np.abs(windows.at(turns, self.landing) - windows.at(turns, self.take_off))
        is_whole = ~(lost & windows.between(self.take_off, self.landing)).any(1)
        return np.where(is_whole, in_air, np.nan), windows.top(speed, -APEX_REACH, APEX_REACH)
