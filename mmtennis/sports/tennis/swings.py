"""Find strokes from how fast the wrists move. Nothing here sees a label."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mmtennis.motion.filters import smooth
from mmtennis.motion.take import RATE, Take
from mmtennis.skeletons import Layout
from mmtennis.sports.sport import Rule

SMOOTHING = 0.09
"""Seconds. Long enough that a swing outweighs a tracker's glitch."""
RISING_WEIGHT = 0.5
"""How much upward speed counts in 3D. In full, a ball toss would pass for a stroke."""
SLOWEST_SWING = 1.2
"""Body sizes per second. Walking swings the arms at about half of this."""
SPACING = 0.9
"""Seconds on either side in which a peak must be the highest: backswing and recovery are lower."""
SHARE_OF_TYPICAL = 0.65
"""Of the typical peak in a recording that repeats one stroke. Slower ones are fidgeting."""
LEAD_IN, LEAD_OUT = 0.7, 0.2
"""Tracked seconds that a whole stroke has before and after its peak."""
HANDS_TOGETHER = 0.15
"""Body sizes between wrists that share a grip."""
SHORTEST_HALF, LONGEST_HALF = 0.3, 0.8
"""Seconds from a stroke's peak to its start or end."""
STRIDE, GLIDING = 0.6, 1.5
"""Seconds in which a runner puts each foot down, and body sizes per second that beat a jog."""
SLOW_MOTION = 1.6
"""Body sizes per second. At a quarter of its speed, not even a serve is faster."""


def wrist_offsets(points: np.ndarray, layout: Layout) -> np.ndarray:
    """The left and right wrist from between the hips: (..., V, D) to (..., 2, D)."""
    hips = points[..., layout.pair("hip"), :]
    return points[..., layout.pair("wrist"), :] - hips.mean(-2, keepdims=True)


def _wrist_velocity(take: Take, layout: Layout) -> np.ndarray:
    wrists = wrist_offsets(take.points, layout)
    if take.cuts.any():
        steps = np.diff(wrists, axis=0, prepend=wrists[:1])
        wrists = wrists - np.cumsum(steps * take.cuts[:, None, None], axis=0)
    wrists = smooth(wrists, SMOOTHING * RATE)
    return np.gradient(wrists, axis=0) * (RATE * take.tracked[:, None, None])


def swing_speed(take: Take, layout: Layout) -> np.ndarray:
    """Both wrists' speed as one curve (T,), in body sizes per second."""
    velocity = _wrist_velocity(take, layout)
    if take.dims == 3:
        velocity[..., 1] *= np.where(velocity[..., 1] > 0, RISING_WEIGHT, 1)
    return np.sqrt(np.square(velocity).sum((1, 2)))


def find_swings(speed: np.ndarray) -> np.ndarray:
    """Frames at which ``speed`` peaks. Only ``SPACING`` seconds either way decide each."""
    reach = round(SPACING * RATE)
    around = sliding_window_view(np.pad(speed, reach), 2 * reach + 1)
    return np.flatnonzero((around.argmax(1) == reach) & (speed >= SLOWEST_SWING))


def find_repeats(speed: np.ndarray, tracked: np.ndarray) -> np.ndarray:
    """The peaks of a recording that is known to hold one stroke, or repeats of one.

    A swing that is cut off is left out. That also removes the arms dropping from the pose in
    which a tracker starts.
    """
    peaks = find_swings(speed)
    if len(peaks):
        before, after = round(LEAD_IN * RATE), round(LEAD_OUT * RATE)
        around = sliding_window_view(np.pad(tracked, (before, after)), before + after + 1)
        typical = np.quantile(speed[peaks], 0.75)
        peaks = peaks[around[peaks].all(1) & (speed[peaks] >= SHARE_OF_TYPICAL * typical)]
    return peaks if len(peaks) else speed.argmax(0, keepdims=True)


def find_pauses(speed: np.ndarray, tracked: np.ndarray, strokes: np.ndarray) -> np.ndarray:
    """Frames of such a recording that show no stroke: the other swings, and some still moments.

    There is at most one still moment for every four strokes. The last swing is left out if the
    recording ends on it, since it may be a stroke.
    """
    swings = find_swings(speed)
    apart = np.abs(swings[:, None] - strokes).min(1) > SPACING * RATE
    others = swings[apart & (swings < len(speed) - LEAD_OUT * RATE)]
    moments = np.flatnonzero(tracked)[:: RATE // 2]
    distance = np.abs(moments[:, None] - np.append(swings, strokes)).min(1)
    still = moments[distance > 1.2 * SPACING * RATE]
    chosen = still[np.argsort(-speed[still])[: len(strokes) // 4]]
    return np.sort(np.append(others, chosen))


def extent(speed: np.ndarray, peak: int) -> tuple[int, int]:
    """The first and last frame of the swing: where the speed falls to a third of the peak's."""

    def half(curve: np.ndarray) -> int:
        curve = curve[: round(LONGEST_HALF * RATE) + 1]
        slow = curve < curve[0] / 3
        slow[: round(SHORTEST_HALF * RATE)] = False
        return int(slow.argmax()) if slow.any() else len(curve) - 1

    return peak - half(speed[peak::-1]), peak + half(speed[peak:])


def right_hand_evidence(take: Take, layout: Layout, peaks: np.ndarray) -> np.ndarray:
    """For each peak, how much more it looks like a right-hander's swing than a left-hander's.

    With the hands apart, the racket is in the faster one. With the hands together the other
    one is faster, but the stroke is a backhand, which travels towards the racket's side.
    """
    velocity = _wrist_velocity(take, layout)
    left, right = np.square(velocity).sum(2).T
    wrists, shoulders = (take.points[:, layout.pair(part)] for part in ("wrist", "shoulder"))
    apart = np.clip(np.linalg.norm(wrists[:, 1] - wrists[:, 0], axis=1) / HANDS_TOGETHER - 1, 0, 1)
    rightwards = shoulders[:, 1] - shoulders[:, 0]
    rightwards /= np.linalg.norm(rightwards, axis=1, keepdims=True) + 1e-6
    sweep = (velocity.mean(1) * rightwards).sum(1)
    # Speeds count in their fourth power, so that the instant of the swing outweighs the slow
    # frames around it, in which the other arm may well be the busier one.
    evidence = apart * (right**2 - left**2) + (1 - apart) * sweep * np.abs(sweep) ** 3
    reach = round(SHORTEST_HALF * RATE)
    return np.convolve(evidence, np.ones(2 * reach + 1))[peaks.astype(np.intp) + reach]


def is_on_foot(take: Take, layout: Layout, peaks: np.ndarray) -> np.ndarray:
    """False where the body glides, as on skates. Even a sprinter has a foot down half the time.

    A camera that pans makes every foot glide, so 2D cannot tell.
    """
    if take.dims == 2:
        return np.ones(len(peaks), bool)
    reach = round(STRIDE * RATE)
    steps = np.diff(take.points[:, layout.pair("ankle"), ::2], axis=0)  # along the ground
    slower_foot = np.linalg.norm(steps, axis=2).min(1) * RATE
    glides = [
        slower_foot[max(peak - reach, 0) : peak + reach] > GLIDING for peak in peaks.astype(int)
    ]
    return np.array([frames.mean() < 0.65 for frames in glides], bool)


WRIST_SPEED = Rule(
    curve=swing_speed,
    candidates=find_swings,
    repeats=find_repeats,
    pauses=find_pauses,
    extent=extent,
    side_evidence=right_hand_evidence,
    reach=SPACING + 3 * SMOOTHING,
    possible=is_on_foot,
    slow_below=SLOW_MOTION,
    plain=0.4,
)
