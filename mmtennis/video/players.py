"""The poses of those who play in a video, frame by frame."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from mmtennis.video.people import find_players, outline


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
    tracks = [{stretch.track for stretch in person} for person in people]
    players = poses_of(tracks, tables(), times, len(joints), world=world)
    return players, max(small, key=lambda stretch: stretch.swing).small_height if small else None


def poses_of(
    people: Sequence[set[int]],
    tables: Iterable[np.ndarray],
    times: np.ndarray,
    joints: int,
    world: bool = False,
) -> list[Player]:
    """The poses at ``times`` of ``people``, each given by the numbers of their tracks."""
    shape, column = (len(times), joints, 3 if world else 2), "world" if world else "points"
    players = [
        Player(np.full(shape, np.nan, np.float32), np.zeros(shape[:2], np.float32)) for _ in people
    ]
    for rows in tables:
        for tracks, player in zip(people, players, strict=True):
            for track in sorted(tracks.intersection(rows["track"].tolist())):
                _fill(player, np.sort(rows[rows["track"] == track], order="time"), times, column)
    return players


def _fill(player: Player, rows: np.ndarray, times: np.ndarray, column: str) -> None:
    """Write one track's rows into their frames, and straight lines into those skipped between."""
    frames = np.arange(*np.searchsorted(times, rows["time"][[0, -1]] + [-1e-6, 1e-6]))
    place = np.interp(times[frames], rows["time"], np.arange(len(rows))).round(4)
    before, after = np.floor(place).astype(int), np.ceil(place).astype(int)
    known = ((before == after) | rows["joined"][after]) & ~rows["small"][before]
    frames, before, after = frames[known], before[known], after[known]
    share = (place[known] - before)[:, None, None]
    player.points[frames] = (1 - share) * rows[column][before] + share * rows[column][after]
    player.confidence[frames] = np.minimum(rows["confidence"][before], rows["confidence"][after])
