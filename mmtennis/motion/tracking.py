"""Tell who is who among detections, since pose estimators list people in any order.

Detections are chained by track id, or else from frame to frame. Chains are then joined across
short gaps by how far a person can move, and across long ones by where that person plays.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from mmtennis.motion.anatomy import length
from mmtennis.utils.errors import InputError

# Distances are in body sizes: the diagonal of a pose's box.
REACH = 0.6  # from one frame to the next
SPEED = 2.0  # further for each second of absence
MAX_ABSENCE = 2.0  # seconds; after longer, a person's speed no longer tells where they are
SAME_PLACE = 0.75  # between two track ids of one player. Without ids, twice as far.
MAX_GROWTH, MAX_GROWTH_ON_RETURN = 2.0, 1.5  # in apparent size
OVERLAP = 0.2  # seconds for which one person may be detected twice
FLEETING = 1.0  # seconds; a shorter track beside a much longer one is a false detection
MIN_JOINTS = 3
MAX_IN_VIEW = 200
_BATCH = 1 << 18  # joints that are compared at once


@dataclass
class Track:
    """One person, with the ids that they had."""

    members: np.ndarray  # indices of detections, in the order of time
    ids: list[str]


class _Scene:
    """The usable detections, in the order of time. ``order`` maps them to the given ones."""

    def __init__(self, points: np.ndarray, rows: np.ndarray, times: np.ndarray, fps: float) -> None:
        joints = np.count_nonzero(~np.isnan(points[..., 0] + points[..., 1]), axis=1)
        usable = np.flatnonzero(joints >= min(MIN_JOINTS, points.shape[1]))
        self.order = usable[np.argsort(rows[usable], kind="stable")]
        self.rows, self.joints = rows[self.order], joints[self.order]
        self.points, self.times, self.fps = points, times[self.rows], fps
        if np.bincount(self.rows).max(initial=0) > MAX_IN_VIEW:
            raise InputError(f"exceeds the limit of {MAX_IN_VIEW} people in a frame. Crop it.")
        low, high = points[:, 0].copy(), points[:, 0].copy()
        for joint in points.swapaxes(0, 1):  # many times as fast as reducing over a short axis
            np.fmin(low, joint, out=low)
            np.fmax(high, joint, out=high)
        self.centres, self.sizes = ((low + high) / 2)[self.order], length(high - low)[self.order]

    def moves(self, before: np.ndarray, after: np.ndarray) -> np.ndarray:
        """How far the joints move between pairs of detections. Infinite if they differ in size."""
        moves = np.empty(len(before), np.float32)
        step = _BATCH // self.points.shape[1]
        for at in range(0, len(before), step):
            a, b = before[at : at + step], after[at : at + step]
            gaps = length(self.points[self.order[a]] - self.points[self.order[b]])
            shared = np.count_nonzero(~np.isnan(gaps), axis=1)
            smaller, larger = np.sort([self.sizes[a], self.sizes[b]], axis=0)
            # Sizes say little where one pose lacks many of the other's joints.
            partial = shared < 0.8 * np.maximum(self.joints[a], self.joints[b])
            alike = (shared > 0) & (partial | (larger <= MAX_GROWTH * smaller))
            moves[at : at + step] = np.where(alike, np.nansum(gaps, 1) / shared / larger, np.inf)
        return moves

    def step_costs(self, before: np.ndarray, after: np.ndarray) -> np.ndarray:
        """How badly each detection ``after`` continues the one ``before``, or inf."""
        moves, absence = self.moves(before, after), self.times[after] - self.times[before]
        near = (moves <= REACH + SPEED * absence) & (absence <= MAX_ABSENCE)
        return np.where(near, moves + REACH * absence / MAX_ABSENCE, np.inf)

    def place(self, members: np.ndarray) -> tuple[np.ndarray, float]:
        """The usual centre and size of those detections."""
        members = members[:: len(members) // 100 + 1]
        return np.median(self.centres[members], axis=0), float(np.median(self.sizes[members]))


def follow(
    points: np.ndarray,
    rows: np.ndarray,
    times: np.ndarray,
    fps: float,
    ids: Sequence[str | None] = (),
    *,
    join_ids: bool = True,
) -> list[Track]:
    """The people among detections, the largest and longest seen first.

    Args:
        points: The detections, shaped (N, V, 2 or 3), with NaN.
        rows: The frame of each, as an index into ``times``.
        times: The seconds of each frame.
        fps: Their usual rate.
        ids: The track id of each detection, or None.
        join_ids: Whether one person may have had several ids, as with a tracker.
    """
    scene = _Scene(points, rows, times, fps)
    tracks, loose = _by_id(scene, ids)
    if join_ids or len(loose):
        tracks = _join(scene, tracks + _chain(scene, loose), _after_a_gap, MAX_ABSENCE)
        longest = max((len(track.members) for track in tracks), default=0)
        enough = min(FLEETING * scene.fps, longest / 3)
        tracks = _join(scene, [t for t in tracks if len(t.members) >= enough], _on_return, np.inf)
    tracks.sort(key=lambda track: (-scene.sizes[track.members].sum(), -len(track.members)))
    return [Track(scene.order[track.members], track.ids) for track in tracks]


def _groups(labels: np.ndarray) -> list[np.ndarray]:
    """The indices of each label."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1) if len(order) else []


def _by_id(scene: _Scene, ids: Sequence[str | None]) -> tuple[list[Track], np.ndarray]:
    """A track for each id, and the detections without one."""
    everything = np.arange(len(scene.order))
    codes = {id_: code for code, id_ in enumerate(dict.fromkeys([None, *ids]))}
    if len(codes) == 1:
        return [], everything
    labels, names = np.array([codes[id_] for id_ in ids])[scene.order], list(codes)
    tracks = [Track(m, [id_]) for m in _groups(labels) if (id_ := names[labels[m[0]]]) is not None]
    # An id that is only a place in the frame's list is repeated, or keeps leaping between people.
    before = np.concatenate([everything[:0], *(track.members[:-1] for track in tracks)])
    after = np.concatenate([everything[:0], *(track.members[1:] for track in tracks)])
    steps = scene.rows[after] - scene.rows[before]
    shifts = length(scene.centres[after] - scene.centres[before]) / scene.sizes[before]
    leaps = np.count_nonzero((steps == 1) & (shifts > REACH + SPEED / scene.fps))
    one_per_place = len(tracks) > 1 and len(tracks) == np.bincount(scene.rows).max()
    if (steps == 0).any() or (one_per_place and leaps >= max(2, len(steps) / 1000)):
        return [], everything
    return tracks, everything[labels == 0]


def _assign(costs: np.ndarray) -> np.ndarray:
    """Which entries of each matrix (matrices, rows, columns) pair them up most cheaply."""
    paired = np.isfinite(costs)
    contested = (paired.sum(axis=1) > 1).any(axis=1) | (paired.sum(axis=2) > 1).any(axis=1)
    if contested.any():
        from scipy.optimize import linear_sum_assignment  # slow to import; one player needs none

        # No pair costs barely more than the worst one, so a good pair is not given up for two bad.
        worst = np.where(paired, costs, 0).max(axis=(1, 2), keepdims=True)
        finite, chosen = np.where(paired, costs, worst + 1e-3), np.zeros_like(paired)
        for matrix in np.flatnonzero(contested):
            chosen[matrix][linear_sum_assignment(finite[matrix])] = True
        paired[contested] &= chosen[contested]
    return paired


def _chain(scene: _Scene, detections: np.ndarray) -> list[Track]:
    """Link those detections from each frame to the next."""
    _, starts, counts = np.unique(scene.rows[detections], return_index=True, return_counts=True)
    previous = np.arange(len(detections))
    # Steps between frames with the same numbers of people are costed together.
    for alike in _groups(counts[:-1] * (MAX_IN_VIEW + 1) + counts[1:]):
        earlier, later = np.indices(counts[alike[0] : alike[0] + 2].tolist())
        for steps in np.array_split(alike, len(alike) * earlier.size // _BATCH + 1):
            before = starts[steps, None, None] + earlier  # (steps, people, people in the next)
            after = starts[steps + 1, None, None] + later
            costs = scene.step_costs(detections[before.ravel()], detections[after.ravel()])
            paired = _assign(costs.reshape(before.shape))
            previous[after[paired]] = before[paired]
    while (previous != (first := previous[previous])).any():  # follow each chain to its start
        previous = first
    return [Track(detections[members], []) for members in _groups(previous)]


Cost = Callable[[_Scene, Track, np.ndarray, Track], float]


def _after_a_gap(scene: _Scene, known: Track, seen: np.ndarray, new: Track) -> float:
    """How badly ``new`` continues ``known``, which was ``seen`` in those detections before it."""
    # The best of a few, since a pose is often half hidden just before it is lost.
    cost = scene.step_costs(seen[-3:], new.members[[0] * len(seen[-3:])]).min()
    return np.inf if known.ids and new.ids and cost > SAME_PLACE else cost


def _on_return(scene: _Scene, known: Track, seen: np.ndarray, new: Track) -> float:
    """The same after any time: one comes back where one left, or plays where one played."""
    costs = [np.inf]
    for before, after in ((seen[-5:], new.members[:5]), (known.members, new.members)):
        (here, size), (there, other) = scene.place(before), scene.place(after)
        if max(size, other) <= MAX_GROWTH_ON_RETURN * min(size, other):
            costs.append(length(there - here) / max(size, other))
    return min(costs) if min(costs) <= SAME_PLACE * (1 if known.ids and new.ids else 2) else np.inf


def _at_once(scene: _Scene, known: Track, new: Track) -> bool:
    """Whether both are in view together, other than as one person who is briefly seen twice."""
    if scene.rows[known.members[-1]] < scene.rows[new.members[0]]:
        return False
    first, last = np.searchsorted(known.members, new.members[[0, -1]])
    around = known.members[max(first - 1, 0) : last + 1]
    _, ours, theirs = np.intersect1d(
        scene.rows[around], scene.rows[new.members], return_indices=True
    )
    if len(ours) > OVERLAP * scene.fps:
        return True
    return bool(len(ours) and scene.moves(around[ours], new.members[theirs]).min() > REACH / 4)


def _join(scene: _Scene, tracks: list[Track], cost: Cost, patience: float) -> list[Track]:
    """Append each track to an earlier one that is absent, for at most ``patience`` seconds."""

    def costed(known: Track, new: Track) -> float:
        seen = known.members[: np.searchsorted(known.members, new.members[0])]
        return np.inf if _at_once(scene, known, new) else cost(scene, known, seen, new)

    people: list[Track] = []
    recent: list[Track] = []
    tracks = sorted(tracks, key=lambda track: track.members[0])
    for start, group in groupby(tracks, key=lambda track: scene.times[track.members[0]]):
        arrivals = list(group)
        recent = [t for t in recent if start - scene.times[t.members[-1]] <= patience]
        recent = sorted(recent, key=lambda track: -track.members[-1])[:MAX_IN_VIEW]
        costs = np.array([[costed(known, new) for known in recent] for new in arrivals])
        pairs = {new: known for new, known in np.argwhere(_assign(costs[None])[0])}
        for index, new in enumerate(arrivals):
            if index in pairs:
                known = recent[pairs[index]]
                members = np.concatenate([known.members, new.members])
                if scene.rows[known.members[-1]] >= scene.rows[new.members[0]]:
                    members = members[np.unique(scene.rows[members], return_index=True)[1]]
                known.members, known.ids = members, known.ids + new.ids
            else:
                people.append(new)
                recent.append(new)
    return people
