"""When contact and the phases of strokes happen. No ball is seen: all is read from the body.

Times are seconds from each stroke's ``peak``, and NaN where they could not be found.
"""

import numpy as np

from mmtennis.motion.anatomy import length
from mmtennis.skeletons.layouts import SIDES
from mmtennis.sports.tennis.swings import RISING_WEIGHT
from mmtennis.sports.windows import Windows, median, nonzero

BEFORE, AFTER = 2.2, 1.0
"""Seconds around a peak that hold a whole stroke. A serve's preparation is the longest part."""
SEARCH, OVERHEAD_SEARCH = 0.3, 0.45
"""Seconds around a peak in which the swing's fastest moment lies, and the top of a serve."""
SEEN = 0.1
"""Seconds around the peak and contact in which the racket wrist must have been tracked."""
SMOOTHING, NOISY_SMOOTHING = 0.04, 0.06
"""Seconds, for one wrist in 3D and for everything else."""
RACKET_LAG = 0.04
"""Seconds from the wrist's top speed to contact, in which the racket overtakes the hand. In
Tennis-MoCap a forehand's wrist is furthest out to the side that long after its top speed."""
OVERHEAD, SURELY_OVERHEAD = 0.4, 0.7
"""Trunk lengths of the wrist above the shoulders. A forehand's finish may reach the first."""
CREST = 0.2
"""Trunk lengths below the wrist's highest point that count as the top of an overhead stroke."""
SLOW = 0.25
"""A swing starts and ends at this share of the way from the wrist's lowest speed to its top."""
LONGEST_HALF = 0.6
"""Seconds of a forward swing, or of a follow-through."""
LONGEST_TOSS = 1.5
"""Seconds from the top of the tossing hand to contact."""
LONGEST_PREPARATION = (1.4, 1.0)
"""Seconds, for overhead strokes and for the others."""

Span = tuple[np.ndarray, np.ndarray]


class Timing:
    """The contact and phases of the strokes in ``windows``, whose racket hand may be unknown.

    Attributes:
        overhead: Which strokes are hit above the head, and ``is_serve`` which of those are serves.
        wrist: The racket wrist from between the hips, shaped (N, W, 2 or 3).
        trunk: The usual length from the hips to the shoulders, shaped (N, 1).
        release: When a serve's tossing hand rises past the shoulders, and about lets go.
        phases: Starts and ends, by the keys of ``measures.PHASES``.
    """

    def __init__(self, windows: Windows, labels: list[str], hand: str | None) -> None:
        self.windows, self.hand = windows, hand
        self.hips, self.shoulders = windows.middle("hip"), windows.middle("shoulder")
        trunk = median(length(self.shoulders - self.hips), windows.between(-1, 1))
        self.trunk = nonzero(trunk)[:, None]
        self.is_left = self._racket_is_left()
        self.wrist, self.free_wrist = self._wrists()
        self.speed = length(windows.rate_of(self.wrist, NOISY_SMOOTHING))

        # Searches pass over frames that are lost, and what they find is then checked for gaps.
        top = windows.top(np.nan_to_num(self._lift(self.wrist)), -OVERHEAD_SEARCH, OVERHEAD_SEARCH)
        self.overhead = top > [_overhead_from(label) for label in labels]
        contact = np.where(self.overhead, self._top_of_reach(), self._middle_of_swing())
        swing = np.minimum(contact, 0) - SEEN, np.maximum(contact, 0) + SEEN
        self.contact = np.where(np.isnan(windows.top(self.speed, *swing)), np.nan, contact)

        start, end = self._slows(backwards=True), self._slows(backwards=False)
        self.is_serve = self.overhead & [label.startswith("serve") for label in labels]
        served = np.where(self.is_serve, self.contact, np.nan)
        toss_start, self.release, toss_end = self._toss(served)
        self.phases: dict[str, Span] = {
            "preparation": (self._start_of_take_back(start), start),
            "toss": (toss_start, toss_end),
            "loaded": self._loaded(served),
            "forward_swing": (start, self.contact),
            "follow_through": (self.contact, end),
        }

    def _from_hips(self, joint: str) -> np.ndarray:
        """Seen from between the hips, a joint moves neither with the feet nor with a camera."""
        return self.windows.joint(joint) - self.hips

    def _racket_is_left(self) -> np.ndarray:
        """As the hand says. Where it is unknown, the faster wrist times each stroke."""
        if self.hand:
            return np.full(len(self.hips), self.hand == "left")
        left, right = (self._top_speed(self._speed(f"{side}_wrist")) for side in SIDES)
        # With one wrist lost, the other need not be the one that swung: go by the lost one.
        return (left > right) | np.isnan(left)

    def _top_speed(self, speed: np.ndarray) -> np.ndarray:
        """Near the peak, or NaN if the joint is lost at it."""
        is_lost = np.isnan(self.windows.top(speed, -SEEN, SEEN))
        return np.where(is_lost, np.nan, self.windows.top(np.nan_to_num(speed), -SEARCH, SEARCH))

    def _wrists(self) -> tuple[np.ndarray, np.ndarray]:
        left, right = (self._from_hips(f"{side}_wrist") for side in SIDES)
        is_left = self.is_left[:, None, None]
        return np.where(is_left, left, right), np.where(is_left, right, left)

    def _speed(self, joint: str) -> np.ndarray:
        return length(self.windows.rate_of(self._from_hips(joint), NOISY_SMOOTHING))

    def _lift(self, wrist: np.ndarray) -> np.ndarray:
        """The height of ``wrist`` above the shoulders, in trunk lengths."""
        above = wrist[..., 1] - (self.shoulders - self.hips)[..., 1]
        return self.windows.smooth(above, SMOOTHING) / self.trunk

    def _top_of_reach(self) -> np.ndarray:
        """When the wrist passes its highest point. Waiting up there, as for a smash, is not it."""
        windows = self.windows
        height = np.nan_to_num(windows.smooth(self.wrist[..., 1], SMOOTHING) / self.trunk)
        top = windows.top(height, -OVERHEAD_SEARCH, OVERHEAD_SEARCH)
        weights = (height - top[:, None] + CREST) * np.nan_to_num(self.speed)
        moment = windows.time_of_top(weights, -OVERHEAD_SEARCH, OVERHEAD_SEARCH)
        crest = windows.centre(weights, moment - 0.15, moment + 0.15)
        # One beyond the search is not this swing's: with the wrong hand, it is the toss.
        return np.where(np.abs(crest) < OVERHEAD_SEARCH, crest, np.nan)

    def _middle_of_swing(self) -> np.ndarray:
        """Contact for a stroke that is not overhead: about when the swing is fastest."""
        windows = self.windows
        if windows.motion.dims == 3:
            velocity = windows.rate_of(self.wrist, SMOOTHING)
            velocity[..., 1] *= np.where(velocity[..., 1] > 0, RISING_WEIGHT, 1)
            fastest = self._burst(length(velocity), reach=0.15, floor=0.5)
            return np.minimum(fastest + RACKET_LAG, windows.last)
        # A picture misses the wrist's travel in depth, and often the wrist, so both arms count.
        # Their burst runs into the follow-through, which makes up for the racket's lag.
        free_wrist = length(windows.rate_of(self.free_wrist, NOISY_SMOOTHING))
        elbows = [self._speed(f"{side}_elbow") for side in SIDES]
        speed = np.nansum([2 * self.speed, free_wrist, *elbows], axis=0)
        # A soft stroke has no burst that stands out from the noise, and then the peak decides.
        nearness = np.exp(-0.5 * np.square(windows.times / SEARCH))
        return self._burst(speed * nearness, reach=0.3, floor=0.25)

    def _burst(self, speed: np.ndarray, *, reach: float, floor: float) -> np.ndarray:
        """The centre of a burst of ``speed``, which is steadier than its highest frame.

        The burst is what exceeds ``floor`` times the top, within ``reach`` seconds of it.
        """
        windows, speed = self.windows, np.nan_to_num(speed)
        moment = windows.time_of_top(speed, -SEARCH, SEARCH)
        excess = speed - floor * windows.top(speed, -SEARCH, SEARCH)[:, None]
        return windows.centre(excess, moment - reach, moment + reach)

    def _slows(self, *, backwards: bool) -> np.ndarray:
        """When the wrist is slow, before or after its top speed on that side of contact."""
        windows, direction = self.windows, -1 if backwards else 1

        def side(seconds: float) -> np.ndarray:
            return np.sort([self.contact, self.contact + direction * seconds], axis=0)

        seen = np.nan_to_num(self.speed)
        fastest = windows.time_of_top(seen, *side(0.15))
        top = windows.top(seen, self.contact - 0.15, self.contact + 0.15)
        lowest = -windows.top(-seen, *side(LONGEST_HALF))
        level = lowest + SLOW * (top - lowest)
        time = windows.falls_to(self.speed, level, fastest, backwards=backwards)
        return self._unless_cut_off(np.where(direction * (time - self.contact) > 0, time, np.nan))

    def _start_of_take_back(self, end: np.ndarray) -> np.ndarray:
        """When the wrist last was nearly as far as it gets from where it is at ``end``."""
        windows = self.windows
        # Over the ground if we can, since the last stroke's high finish is far away too.
        wrist = self.wrist[..., ::2] if windows.motion.dims == 3 else self.wrist
        back = np.stack([windows.at(axis, end) for axis in np.moveaxis(wrist, 2, 0)], 1)
        distance = windows.smooth(length(wrist - back[:, None]), NOISY_SMOOTHING)
        start = end - np.where(self.overhead, *LONGEST_PREPARATION)
        furthest = windows.top(np.nan_to_num(distance), start, end)
        return self._unless_cut_off(
            windows.falls_to(-distance, -0.9 * furthest, end, backwards=True)
        )

    def _unless_cut_off(self, time: np.ndarray) -> np.ndarray:
        """At an end of the recording, smoothing makes any movement seem to stop."""
        margin = np.minimum(time - self.windows.first, self.windows.last - time)
        return np.where(margin > NOISY_SMOOTHING, time, np.nan)

    def _toss(self, contact: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """When the free wrist has risen a tenth, passes the shoulders, and has risen 9 tenths."""
        windows, lift = self.windows, self._lift(self.free_wrist)
        seen = np.nan_to_num(lift)
        highest = windows.time_of_top(seen, contact - LONGEST_TOSS, contact)
        top = nonzero(windows.at(lift, highest))
        passes = windows.falls_to(lift, 0 * top, highest, backwards=True)
        rise = top + windows.top(-seen, passes - LONGEST_HALF, passes)
        start = windows.falls_to(lift, top - 0.9 * rise, passes, backwards=True)
        end = windows.falls_to(-lift, 0.1 * rise - top, start, backwards=False)
        return self._unless_cut_off(start), passes, end

    def _loaded(self, contact: np.ndarray) -> Span:
        """When the hips are nearest to the ankles, in the second before contact."""
        windows = self.windows
        legs = sum(length(windows.joint(f"{s}_hip") - windows.joint(f"{s}_ankle")) for s in SIDES)
        crouch = -windows.smooth(np.asarray(legs), NOISY_SMOOTHING)
        moment = windows.time_of_top(crouch, contact - 1, contact - 0.1)
        return moment, moment


def _overhead_from(label: str) -> float:
    """How high the wrist must get. Users' own labels say nothing, and a serve may be underarm."""
    if label.startswith(("forehand", "backhand")):
        return np.inf
    return OVERHEAD if label.startswith(("serve", "smash")) else SURELY_OVERHEAD
