"""Follow everyone in a stream of frames. Files and cameras both go through here."""

from collections import deque
from itertools import combinations, count

import numpy as np

from mmtennis.video.changes import Cuts
from mmtennis.video.estimator import Estimator, Pose
from mmtennis.video.frame import MAX_RATE, Frame
from mmtennis.video.search import Search, is_same_place
from mmtennis.video.sightings import Sighting, pairs, sightings, table
from mmtennis.video.track import ACTIVE, PAUSE, Track

HISTORY = 64  # frames that are kept, through which someone found late is followed back
MAX_TRACKS = 6
SEARCH_EVERY = 0.5  # seconds, and twice that while someone plays and nobody new turns up
MOTION_SPAN = 0.15  # seconds between the two frames whose difference guides a search
NEAR = 0.8  # of the tallest person's height; whoever is as tall may play, however still they stand
FIRST_RUNS, IDLE_RUNS, BUSY_RUNS = 24, 12, 2
"""Runs of a network for a search: in a new shot, while nobody moves, and while someone does."""


class Follower:
    """Takes frames in order, and collects the sightings of everyone in them.

    Args:
        estimator: The pose estimator.
        first_number: The number of the first new track.
        present: Sightings in the frame before the first, of people who are followed on.
    """

    def __init__(
        self, estimator: Estimator, first_number: int = 0, present: np.ndarray | None = None
    ) -> None:
        self._estimator, self._numbers = estimator, count(first_number)
        self._rows = [] if present is None else sightings(present)
        self._tracks = [Track(estimator, row.track, _pose(row), row.time) for row in self._rows]
        self.time = max((track.time for track in self._tracks), default=-np.inf)
        """Of the last frame that was looked at."""
        self._recent: deque[Sighting] = deque(maxlen=HISTORY * MAX_TRACKS)
        self._trunk = pairs(estimator.joints, "shoulder", "hip")
        self._is_cut = Cuts()
        self._history: deque[Frame] = deque(maxlen=HISTORY)
        self._lost: deque[Track] = deque(maxlen=MAX_TRACKS)
        self._search: Search | None = None
        self._search_due = 0.0

    def push(self, frame: Frame) -> None:
        if frame.time - self.time < 1 / MAX_RATE:
            return
        self.time = frame.time
        if self._is_cut(frame):
            self.finish()
        if not self._history:
            self._search_due = frame.time + MOTION_SPAN
        self._history.append(frame.compact())
        for track in self._tracks:
            track.advance(frame, self._history[-1])
        self._merge_doubles(frame)
        for track in [track for track in self._tracks if track.is_lost]:
            self._end(track)
            self._lost.append(track)
            if track.may_play and not track.is_small:
                self._search_due = frame.time
        if frame.time >= self._search_due:
            self._look(frame)

    def finish(self) -> None:
        """End the shot."""
        if self._history and not (self._search and self._tracks):
            self._look(self._history[-1])
        for track in list(self._tracks):
            track.finish()
            self._end(track)
        self._history.clear()
        self._lost.clear()
        self._search = None

    def take(self) -> np.ndarray:
        """The sightings since the last call. Some may be earlier than those taken before."""
        for track in self._tracks:
            self._collect(track)
        rows, self._rows = self._rows, []
        return table(rows, len(self._estimator.joints))

    def _collect(self, track: Track) -> None:
        self._rows += track.rows
        self._recent += track.rows[-HISTORY:]
        track.rows = []

    def _end(self, track: Track) -> None:
        self._collect(track)
        self._tracks.remove(track)

    def _merge_doubles(self, frame: Frame) -> None:
        """Where two crops have come to hold one person, drop the one that strayed."""
        for pair in combinations(self._tracks, 2):
            if self._is_one_person(*pair):
                strayed = max(pair, key=lambda track: (track.strangeness(frame), track.number))
                strayed.is_lost, strayed.may_play = True, False
                strayed.rows = [row for row in strayed.rows if row.time < frame.time - PAUSE]

    def _is_one_person(self, one: Track, other: Track) -> bool:
        if one.is_lost or other.is_lost or abs(one.time - other.time) > PAUSE:
            return False
        # By the middle of each pair of joints, since one pose may have left and right swapped.
        apart = (one.pose.points - other.pose.points)[self._trunk].mean(axis=1)
        return bool(
            np.hypot(*apart.T).max() < 0.1 * min(one.pose.crop.height, other.pose.crop.height)
        )

    def _look(self, frame: Frame) -> None:
        plays = any(track.travel > ACTIVE / 2 and not track.is_small for track in self._tracks)
        runs = BUSY_RUNS if plays else IDLE_RUNS
        if self._search is None:
            self._search = Search(self._estimator, frame.size)
            runs = FIRST_RUNS
        missed = [
            t for t in self._lost if t.may_play and not t.is_small and frame.time - t.time < 1
        ]
        before = min(self._history, key=lambda old: abs(frame.time - MOTION_SPAN - old.time))
        known, lost = ([track.pose.crop for track in each] for each in (self._tracks, missed))
        found = self._search(before, frame, known, lost, runs + 6 * len(missed))
        tallest = max((crop.height for crop in [*known, *(p.crop for p in found)]), default=0)
        for pose in found:
            self._start(pose, frame, may_play=pose.crop.height > NEAR * tallest)
        self._search_due = frame.time + SEARCH_EVERY * (2 if plays and not found else 1)
        for track in self._tracks:
            track.may_play = track.travel > ACTIVE / 2 or track.pose.crop.height > NEAR * tallest

    def _start(self, pose: Pose, frame: Frame, may_play: bool) -> None:
        """Follow someone new: first back to where they appeared, or to where they were lost."""
        back = Track(self._estimator, next(self._numbers), pose, frame.time)
        back.may_play = may_play
        back.record(pose, frame)
        others = [row for track in self._tracks for row in track.rows[-HISTORY:]]
        others += self._recent
        for earlier in list(self._history)[-2::-1]:
            back.advance(earlier, earlier)
            if back.is_lost or _is_taken(back.rows[-1], others):
                break
        else:
            back.finish()
        rows = [row for row in back.rows[::-1] if not _is_taken(row, others)]
        # Seen backwards, a row is joined to the one that now follows it.
        joined = [False, *(row.joined for row in rows)]
        track = Track(self._estimator, back.number, pose, frame.time)
        track.rows = [row._replace(joined=flag) for row, flag in zip(rows, joined, strict=False)]
        track.travel, track.is_small = back.travel, back.is_small
        self._lost = deque(
            (old for old in self._lost if not is_same_place(old.pose.crop, back.pose.crop)),
            maxlen=MAX_TRACKS,
        )
        if len(self._tracks) == MAX_TRACKS:
            self._end(min(self._tracks, key=lambda old: (old.travel + 0.1) * old.pose.crop.side))
        self._tracks.append(track)


def _pose(row: Sighting) -> Pose:
    return Pose(row.points, row.confidence.astype(float), row.world, 1.0, row.clarity, row.crop)


def _is_taken(row: Sighting, others: list[Sighting]) -> bool:
    return any(other.time == row.time and is_same_place(other.crop, row.crop) for other in others)
