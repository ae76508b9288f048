"""The players' poses while frames are still coming."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count
from math import ceil, floor

import numpy as np

from mmtennis.video.estimator import Estimator
from mmtennis.video.follow import Follower
from mmtennis.video.frame import Frame
from mmtennis.video.people import Person, find_players, outline
from mmtennis.video.players import Player, poses_of
from mmtennis.video.sightings import table

RATE = 30  # of the poses that are handed on, whatever the camera's
EVERY = 0.2  # seconds between two batches
MEMORY = 30  # seconds by which it is judged who plays
WAIT = 1.0  # seconds for a lost player to be found, before their frames count as empty
LOOK_BACK = 3.0  # seconds that are handed on of someone who turns out to play


@dataclass(frozen=True)
class Batch:
    """The next poses of one player, at ``RATE``.

    Attributes:
        player: Their number. It is given out again after their ``last`` batch.
        origin: The time of their first batch's first pose.
    """

    player: int
    origin: float
    poses: Player
    last: bool


@dataclass
class _Seat:
    origin: int
    handed: int  # both are frame numbers at RATE
    tracks: set[int] = field(default_factory=set)


def live_poses(frames: Iterable[Frame], estimator: Estimator) -> Iterator[Batch]:
    """Follow the people in ``frames``, and hand on the poses of those who play."""
    follower, due = Follower(estimator), 0.0
    rows, seats = table([], len(estimator.joints)), dict[int, _Seat]()

    def hand_on(finished: bool) -> Iterator[Batch]:
        nonlocal rows
        now = follower.time
        rows = np.concatenate([rows[rows["time"] > now - MEMORY], follower.take()])
        _seat(find_players(outline(rows, estimator.joints))[0], seats, now)
        for number, seat in list(seats.items()):
            seen = rows["time"][np.isin(rows["track"], list(seat.tracks))]
            end = floor(seen.max(initial=now - WAIT) * RATE + 1e-6) + 1
            times = np.arange(seat.handed, end) / RATE
            seat.handed = max(seat.handed, end)
            if last := finished or not len(seen):
                del seats[number]
            poses = poses_of([seat.tracks], [rows], times, len(estimator.joints))[0]
            yield Batch(number, seat.origin / RATE, poses, last)

    for frame in frames:
        follower.push(frame)
        if frame.time >= due:
            due = frame.time + EVERY
            yield from hand_on(finished=False)
    follower.finish()
    yield from hand_on(finished=True)


def _seat(players: list[Person], seats: dict[int, _Seat], now: float) -> None:
    """Keep each player under one number, by the tracks that are known to be theirs."""
    for person in players:
        tracks = {stretch.track for stretch in person}
        seat = next((seat for seat in seats.values() if seat.tracks & tracks), None)
        if seat is None:
            first = ceil(max(min(stretch.start for stretch in person), now - LOOK_BACK) * RATE)
            seat = seats[next(n for n in count() if n not in seats)] = _Seat(first, first)
        seat.tracks |= tracks.difference(*(other.tracks for other in seats.values()))
