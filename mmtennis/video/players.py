"""The poses of those who play in a video, frame by frame."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from mmtennis.video.people import Person, find_players, outline


@dataclass(frozen=True)
class Player:
    """One person's poses, with NaN and no confidence in the frames where they are out of view.

    Attributes:
        points: (T, V, 2) in pixels of the upright picture or, if asked for, (T, V, 3) in metres.
        confidence: (T, V).
    """

    points: np.ndarray
    confidence: np.ndarray


def gather_players(
    tables: Callable[[], Iterable[np.ndarray]],
    times: np.ndarray,
    joints: Sequence[str],
    world: bool = False,
) -> tuple[list[Player], float | None]:
    """The players, the main one first, and the height in pixels of one who was too small.

    Args:
        tables: Gives the tables of sightings in order. They are gone through twice, one at a time,
            so that only the result is ever in memory.
        times: Of every frame.
        joints: The estimator's.
        world: Take its 3D estimate in place of the pixels.
    """
    people, small = find_players(np.concatenate([outline(rows, joints) for rows in tables()]))
    shape = (len(times), len(joints))
    players = [
        Player(
            np.full((*shape, 3 if world else 2), np.nan, np.float32), np.zeros(shape, np.float32)
        )
        for _ in people
    ]
    for rows in tables():
        for person, player in zip(people, players, strict=True):
            _fill(player, person, rows[~rows["small"]], times, "world" if world else "points")
    return players, max(small, key=lambda stretch: stretch.weight).height if small else None


def _fill(player: Player, person: Person, rows: np.ndarray, times: np.ndarray, column: str) -> None:
    """Write the person's rows into their frames, and straight lines into those skipped between."""
    for track in np.intersect1d([stretch.track for stretch in person], rows["track"]):
        own = rows[rows["track"] == track]
        own = own[np.argsort(own["time"])]
        own = own[own["time"] >= times[0]]
        if not len(own):
            continue
        first, last = np.searchsorted(times, own["time"][[0, -1]])
        frames = np.arange(first, last + 1)
        place = np.interp(times[frames], own["time"], np.arange(len(own)))
        before, after = np.floor(place).astype(int), np.ceil(place).astype(int)
        known = (before == after) | own["joined"][after]
        frames, before, after = frames[known], before[known], after[known]
        share = (place[known] - before)[:, None, None]
        player.points[frames] = (1 - share) * own[column][before] + share * own[column][after]
        player.confidence[frames] = np.minimum(own["confidence"][before], own["confidence"][after])
