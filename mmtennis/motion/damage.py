"""Find what a tracker got wrong. ``points`` are (T, V, D) with NaN, and ``sizes`` are (T,).

Spikes and swaps both begin and end with a *jump*: a step that differs from the step before it and
from the step after it, in the same direction. Real movement, however fast it turns, differs from
the two in opposite directions, so neither a swing nor a spin is taken for one.
"""

from dataclasses import replace

import numpy as np

from mmtennis.motion.anatomy import SEGMENTS, SHARES, length, mean, segment_lengths
from mmtennis.motion.gaps import LONGEST_BRIDGED_GAP, long_runs, runs
from mmtennis.motion.motion import Motion
from mmtennis.skeletons import Layout

JITTER, ACCELERATION = 0.08, 100
"""What no jump is smaller than: body sizes of noise, plus the way that a hand covers within one
frame at this many body sizes per second squared."""
LONGEST_SPIKE, LONGEST_SWAP = 0.2, 1.0
"""Seconds."""
STRETCHED, LONGEST_LIMB = 1.6, 2.7
"""Times a limb's usual share of the body. A picture scaled to a square can nearly double one."""
POINTS_PER_SEARCH = 50_000
"""Fewer waste time in Python, and more fall out of a CPU's cache."""
SWAPPED_TOGETHER = (
    ("shoulder", "elbow", "wrist"),
    ("hip", "knee", "ankle"),
    ("wrist",),
    ("ankle",),
)


def placeholders(points: np.ndarray) -> np.ndarray:
    """Which ``points`` (..., D) are 0 along every axis, or -1, as trackers write a lost one."""
    lost = np.asarray((points[..., 0] == 0) | (points[..., 0] == -1))
    lost[lost] = np.ptp(points[lost], axis=1) == 0
    return lost


def blank_origin(motion: Motion) -> Motion:
    """Mark ``placeholders`` as missing.

    A recording that is centred on a joint keeps that joint, which is told by never leaving the
    origin and by lying within the body.
    """
    points = motion.keypoints
    if not (lost := placeholders(points)).any():
        return motion
    blanked = np.where(lost[..., None], np.nan, points)
    missing = np.isnan(blanked[..., 0])
    if (still := missing.all(axis=0) & lost.any(axis=0)).sum() == 1:
        middle = np.array([mean(along) for along in blanked.T])
        if length(middle) < mean(length(blanked - middle)):
            kept = (points[:, still.argmax(), 0] == 0) & ~missing.all(axis=1)
            blanked[kept, still.argmax()] = 0
    return replace(motion, keypoints=blanked)


def _dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("nd,nd->n", a, b)


def _jumps(steps: np.ndarray, frames: np.ndarray, fps: float) -> tuple[np.ndarray, np.ndarray]:
    """Which ``steps`` (N, D), each over so many ``frames`` (N,), are jumps, and by how much."""
    velocity = steps / frames[:, None]
    changes = np.zeros((len(steps) + 1, steps.shape[1]), np.float32)
    np.subtract(velocity[1:], velocity[:-1], out=changes[1:-1])
    smallest = (JITTER + ACCELERATION * np.square(frames / fps)) / frames
    jumps = np.flatnonzero(-_dot(changes[:-1], changes[1:]) > np.square(smallest))
    return jumps, (changes[jumps] - changes[jumps + 1]) * frames[jumps, None] / 2


def _shortest_pairs(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Of the possible pairs of jumps, those left when shorter ones choose first, shaped (N, 2)."""
    pairs = []
    used: set[int] = set()
    for pair in np.c_[starts, ends][np.argsort(ends - starts, kind="stable")].tolist():
        if used.isdisjoint(pair):
            pairs.append(pair)
            used.update(pair)
    return np.array(pairs, np.intp).reshape(-1, 2)


def _between(pairs: np.ndarray, count: int) -> np.ndarray:
    """Which of ``count`` frames come after a pair's first step and before its second."""
    edges = np.zeros(count + 1, np.int8)
    edges[pairs + 1] = [1, -1]
    return edges.cumsum()[:-1] > 0


def find_swaps(points: np.ndarray, sizes: np.ndarray, fps: float, layout: Layout) -> np.ndarray:
    """Which joints (T, V) briefly stand where their twin should."""
    lefts = np.array([joint for joint, twin in enumerate(layout.mirror) if joint < twin])
    rights = np.take(layout.mirror, lefts)
    spans = (points.take(lefts, axis=1) - points.take(rights, axis=1)) / sizes[:, None, None]
    swapped = np.zeros(spans.shape[:2], bool)
    for parts in SWAPPED_TOGETHER:
        columns = np.searchsorted(lefts, [min(layout.pair(part)) for part in parts])
        group = spans.take(columns, axis=1).reshape(len(spans), -1)
        steps = np.diff(group, axis=0)
        steps[np.isnan(steps)] = 0
        # A span has two ends that may jitter. A swap reverses it, so its two frames sum to little.
        jumps, _ = _jumps(steps / 2, np.ones(len(steps), np.float32), fps)
        if len(jumps) < 2:
            continue
        sums = np.nan_to_num(group[jumps + 1] + group[jumps])
        flips = jumps[length(sums) < length(steps[jumps]) / 2]
        brief = np.diff(flips) <= LONGEST_SWAP * fps
        pairs = _shortest_pairs(flips[:-1][brief], flips[1:][brief])
        # Each pair of twins goes along if that makes it smoother at the swap's two ends.
        reversed_twins = np.nansum(spans[pairs] * spans[pairs + 1], axis=(1, 3)) < 0
        for (first, last), twins in zip(pairs + 1, reversed_twins, strict=True):
            spans[first:last, twins] *= -1
            swapped[first:last, twins] ^= True
    joints = np.zeros(points.shape[:2], bool)
    joints[:, lefts] = joints[:, rights] = swapped
    return joints


def _spikes(track: np.ndarray, frames: np.ndarray, sizes: np.ndarray, fps: float) -> np.ndarray:
    """Which points of ``track`` (N, D), seen at ``frames``, lie between a jump and its return."""
    steps = np.diff(track, axis=0) / sizes[1:, None]
    durations = np.diff(frames).astype(np.float32)
    jumps, vectors = _jumps(steps, durations, fps)
    if not len(jumps):
        return np.zeros(len(track), bool)
    starts, ends = [], []
    for later in (1, 2):  # a spike of several frames may jump about in between
        out, back = vectors[:-later], vectors[later:]
        apart = frames[jumps[later:]] - frames[jumps[:-later]]
        # Over more frames, a tracker that catches up with a backswing and then a swing looks alike.
        slack = np.where(apart <= max(fps / 15, 1), 0.7, 0.4)
        returns = length(out + back) < slack * np.maximum(length(out), length(back))
        brief = apart <= max(LONGEST_SPIKE * fps, 1)
        starts.append(jumps[:-later][returns & brief])
        ends.append(jumps[later:][returns & brief])
    pairs = _shortest_pairs(np.concatenate(starts), np.concatenate(ends))
    spikes = _between(pairs, len(track))
    # The first or last sight of a joint has no return to show.
    gaps = np.pad(durations > LONGEST_SPIKE * fps + 1, 1, constant_values=True)
    single = np.setdiff1d(jumps, pairs)
    spikes[single[gaps[single]]] = spikes[single[gaps[single + 2]] + 1] = True
    return spikes


def mend_spikes(points: np.ndarray, sizes: np.ndarray, fps: float) -> np.ndarray:
    """Put each spike back on its joint's path, in place, and return where they were (T, V).

    A spike at the edge of a gap becomes part of the gap.
    """
    together = max(POINTS_PER_SEARCH // len(points), 1)
    groups = (points[:, first : first + together] for first in range(0, points.shape[1], together))
    return np.concatenate([_mend_joints(group, sizes, fps) for group in groups], axis=1)


def _mend_joints(points: np.ndarray, sizes: np.ndarray, fps: float) -> np.ndarray:
    """The joints are searched as one track, with a long gap between one and the next."""
    joints, times = np.nonzero(~np.isnan(points[..., 0]).T)
    frames = times + joints * (len(points) + round(10 * fps))
    track, bad = points[times, joints], np.zeros(len(times), bool)
    for _ in range(3):  # one spike may hide another
        if len(good := np.flatnonzero(~bad)) < 3:
            break
        spikes = _spikes(track.take(good, axis=0), frames[good], sizes[times[good]], fps)
        if not spikes.any() or spikes.sum() > len(good) - 2:
            break
        bad[good[spikes]] = True
    mended = np.zeros(points.shape[:2], bool)
    if bad.any():
        mended[times[bad], joints[bad]] = True
        points[times[bad], joints[bad]] = _path(track, frames, bad, fps)
    return mended


def _path(track: np.ndarray, frames: np.ndarray, bad: np.ndarray, fps: float) -> np.ndarray:
    """The ``bad`` points, on a curve through the others: a line would cut a swing's corner."""
    from scipy.interpolate import Akima1DInterpolator  # slow to import, and rarely needed

    wanted, frames, track = frames[bad], frames[~bad], track.compress(~bad, axis=0)
    following = np.searchsorted(frames, wanted)
    near = np.unique(np.clip(following[:, None] + np.arange(-3, 3), 0, len(frames) - 1))
    path = Akima1DInterpolator(frames[near], track[near])(wanted)
    gaps = np.diff(frames, prepend=-np.inf, append=np.inf)[following]
    path[gaps > max(LONGEST_BRIDGED_GAP * fps, 2)] = np.nan
    return path


def find_strays(points: np.ndarray, sizes: np.ndarray, fps: float, layout: Layout) -> np.ndarray:
    """Which joints (T, V) have left the body: further off than a limb reaches, or left behind."""
    strays = np.zeros(points.shape[:2], bool)
    lengths = segment_lengths(points, layout) / sizes[:, None, None]
    for index, (upper, lower, share) in list(enumerate(SEGMENTS.values()))[1:]:
        too_long = lengths[:, index] > LONGEST_LIMB * share
        # Next to a stray elbow the forearm is too long as well, and the wrist is not to blame.
        if not too_long.any():
            continue
        strays[:, layout.pair(lower)] = too_long & ~strays[:, layout.pair(upper)]
    # Some trackers repeat a lost hand's last position, and the body moves on without it.
    arms = lengths[:, -2:] / SHARES[-2:, None]
    for side, wrist in enumerate(layout.pair("wrist")):
        repeated = length(np.diff(points[:, wrist], axis=0)) == 0
        if repeated.sum() < LONGEST_BRIDGED_GAP * fps:
            continue
        for first, last in runs(long_runs(repeated, LONGEST_BRIDGED_GAP * fps)) + 1:
            arm = arms[first:last, :, side]
            strays[first:last, wrist] |= (arm > np.maximum(STRETCHED, 1.25 * arm[0])).any()
    return strays
