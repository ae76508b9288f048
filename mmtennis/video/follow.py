"""Follow everyone in a stream of frames. Files and cameras both go through here."""

from collections import deque
from itertools import combinations, count

import numpy as np

from mmtennis.video.changes import Cuts
from mmtennis.video.estimator import Estimator, Pose
from mmtennis.video.frame import Frame
from mmtennis.video.search import Search, is_same_place
from mmtennis.video.sightings import Sighting, sightings, table
from mmtennis.video.track import Track

MAX_RATE = 65  # frames a second that are looked at: 120 and 240 fps are thinned to 60
HISTORY = 64  # frames that are kept, through which someone found late is followed back
MAX_TRACKS = 6
SEARCH_EVERY = 0.5  # seconds
MOTION_SPAN = 0.15  # seconds between the two frames whose difference guides a search
FIRST_RUNS, IDLE_RUNS, BUSY_RUNS = 24, 12, 2
"""Runs of a network for a search: in a new shot, while nobody moves, and while someone does."""
ACTIVE = 0.3  # the ``Track.travel`` of someone who does more than stand
BYSTANDER_PAUSE = 0.8  # seconds between poses of someone who stands by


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
        self._merge_doubles(frame.time)
        for track in [track for track in self._tracks if track.is_lost]:
            self._end(track)
            self._lost.append(track)
            if track.travel > ACTIVE:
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
        track.rows = []

    def _end(self, track: Track) -> None:
        self._collect(track)
        self._tracks.remove(track)

    def _merge_doubles(self, time: float) -> None:
        """Where two crops have come to hold one person, drop the one that strayed."""
        for pair in combinations([track for track in self._tracks if track.time == time], 2):
            if _is_one_person(pair[0].pose, pair[1].pose):
                strayed = min(pair, key=lambda track: track.travel - 5 * track.jump)
                strayed.is_lost, strayed.travel = True, 0.0
                strayed.rows = [row for row in strayed.rows if row.time != time]

    def _look(self, frame: Frame) -> None:
        large = [track for track in self._tracks if not track.is_small]
        runs = BUSY_RUNS if any(track.travel > ACTIVE for track in large) else IDLE_RUNS
        if self._search is None:
            self._search = Search(self._estimator, frame.size)
            runs = BUSY_RUNS if large else FIRST_RUNS
        missed = [t for t in self._lost if t.travel > ACTIVE and frame.time - t.time < 1]
        before = min(self._history, key=lambda old: abs(frame.time - MOTION_SPAN - old.time))
        known, lost = ([track.pose.crop for track in each] for each in (self._tracks, missed))
        for pose in self._search(before, frame, known, lost, runs + 6 * len(missed)):
            self._start(pose, frame)
        self._search_due = frame.time + SEARCH_EVERY
        tallest = max((track.pose.crop.height for track in self._tracks), default=0)
        for track in self._tracks:
            may_play = track.travel > ACTIVE or track.pose.crop.height == tallest
            track.longest_pause = 0.2 if may_play else BYSTANDER_PAUSE

    def _start(self, pose: Pose, frame: Frame) -> None:
        """Follow someone new: first back to where they appeared, or to where they were lost."""
        back = Track(self._estimator, next(self._numbers), pose, frame.time)
        back.record(pose, frame)
        others = [row for track in self._tracks for row in track.rows[-HISTORY:]]
        others += self._rows[-HISTORY * MAX_TRACKS :]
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
    return Pose(row.points, row.confidence.astype(float), row.world, 1.0, row.crop)


def _is_one_person(one: Pose, other: Pose) -> bool:
    apart = np.median(np.linalg.norm(one.points - other.points, axis=1))
    return bool(apart < 0.1 * min(one.crop.height, other.crop.height))


def _is_taken(row: Sighting, others: list[Sighting]) -> bool:
    return any(other.time == row.time and is_same_place(other.crop, row.crop) for other in others)
