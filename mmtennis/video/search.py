"""Find the people who are not followed yet, with few runs of the networks.

A sweep of the whole picture at every size takes about a hundred runs. But players move, so the
search goes first to where the picture changes, and sweeps only while it has found no one.
"""

from collections import deque
from collections.abc import Iterator
from itertools import cycle
from math import ceil

import numpy as np

from mmtennis.video.changes import moving_things
from mmtennis.video.estimator import CROP_PER_HEIGHT, Crop, Estimator, Pose
from mmtennis.video.frame import Frame

SMALLEST = 0.06  # of the picture's short side; people this small are found in order to say so
SURE, CLEAR = 0.9, 0.4  # the presence and clarity of a new person
MIN_PROMISE = 1500  # summed change in brightness; a far player who moves gives more
LOOK_OVER_EVERY = 4  # seconds
HOPELESS = 0.02
MAX_LEAN = 1.0  # radians; what seems to lie on its side is rarely a person
SAME_PLACE = 0.25  # body heights


class Search:
    """Searches one shot again and again, and remembers where that was in vain."""

    def __init__(self, estimator: Estimator, size: tuple[int, int]) -> None:
        self._estimator = estimator
        self._whole = _tiles(size, share=1)
        self._sweep = cycle([*_tiles(size, share=1 / 2), *_tiles(size, share=1 / 3.5)])
        self._looked = -np.inf
        self._tried: deque[Crop] = deque(maxlen=24)
        self._runs = 0

    def __call__(
        self, before: Frame, frame: Frame, known: list[Crop], lost: list[Crop], runs: int
    ) -> list[Pose]:
        """New people in ``frame``, found in about that many ``runs`` of a network.

        ``known`` is where people are followed, and ``lost`` where some were seen last.
        """
        self._runs = min(self._runs, 0) + runs  # a search that overdrew shortens the next
        known, found = list(known), []
        for crop in self._candidates(before, frame, known, lost):
            if pose := self._confirm(frame, crop, known):
                known.append(pose.crop)
                found.append(pose)
            if self._runs <= 0:
                break
        return found

    def _candidates(
        self, before: Frame, frame: Frame, known: list[Crop], lost: list[Crop]
    ) -> Iterator[Crop]:
        """Crops that may fit a person, the likeliest first. ``known`` grows meanwhile."""
        if self._runs <= 0:
            return
        for crop in lost:
            yield crop._replace(angle=0)
            yield from self._detect(frame, Crop(crop.x, crop.y, 1.5 * crop.side), known)
        smallest = 1.5 * SMALLEST * min(frame.size) * CROP_PER_HEIGHT
        things = sorted(moving_things(before, frame, known), key=self._promise, reverse=True)
        for rank, (thing, amount) in enumerate(things):
            if rank == 1 and not known:
                yield from self._look_over(frame, known)
            crop = thing._replace(side=max(thing.side, smallest))
            if known and self._promise((thing, amount)) < MIN_PROMISE:
                break
            if _is_part_of(crop, known):
                continue
            self._tried.append(thing)
            yield crop
            # What moved may be only an arm, or several people.
            if not _is_part_of(crop, known) and (not known or thing.side > 2 * smallest):
                side = min(2 * crop.side, min(frame.size))
                yield from self._detect(frame, crop._replace(side=side), known)
        if not known or frame.time > self._looked + LOOK_OVER_EVERY:
            yield from self._look_over(frame, known)
        while self._runs > 0 and not known:
            yield from self._detect(frame, next(self._sweep), known)

    def _look_over(self, frame: Frame, known: list[Crop]) -> Iterator[Crop]:
        """Large people anywhere in the picture, moving or not."""
        if frame.time > self._looked and self._runs > 0:
            self._looked = frame.time
            for tile in self._whole:
                self._runs = max(self._runs, 4)  # a look at a part of the picture is no use
                yield from self._detect(frame, tile, known)

    def _promise(self, thing: tuple[Crop, float]) -> float:
        """Much change comes first, unless it was looked at lately, as a waving flag will be."""
        crop, amount = thing
        tries = sum(crop.distance(old) < 0.5 and crop.scale_gap(old) < 1 for old in self._tried)
        return amount / 8**tries

    def _detect(self, frame: Frame, region: Crop, known: list[Crop]) -> list[Crop]:
        if self._runs <= 0:
            return []
        self._runs -= 1
        found = self._estimator.detect(frame, region)
        return [crop for crop in found if _is_new(crop, known)][:2]

    def _confirm(self, frame: Frame, crop: Crop, known: list[Crop]) -> Pose | None:
        """Let the crop settle on a person. On anything else it drifts, or the network is unsure."""
        if not _is_new(crop, known):
            return None
        for attempt in range(4):
            self._runs -= 1
            pose = self._estimator.estimate(frame, crop)
            if (
                pose.presence < (0.5 if attempt else HOPELESS)
                or pose.crop.height < SMALLEST * min(frame.size)
                or not _is_new(pose.crop, known)
            ):
                return None
            settled = pose.crop.distance(crop) < 0.1 and pose.crop.scale_gap(crop) < 0.25
            if attempt and settled and pose.presence > SURE:
                return pose if pose.clarity > CLEAR and abs(pose.crop.angle) < MAX_LEAN else None
            if attempt > 1 and pose.clarity < CLEAR / 2:
                return None
            crop = pose.crop
        return None


def is_same_place(one: Crop, other: Crop) -> bool:
    """Whether two crops can only be of one person."""
    return one.distance(other) < SAME_PLACE and one.scale_gap(other) < 0.6


def _is_new(crop: Crop, known: list[Crop]) -> bool:
    return not any(is_same_place(crop, other) for other in known)


def _is_part_of(crop: Crop, known: list[Crop]) -> bool:
    return any(crop.distance(other) < 0.5 and crop.side < 2 * other.side for other in known)


def _tiles(size: tuple[int, int], share: float) -> list[Crop]:
    """Squares of that ``share`` of the short side that overlap by a fifth, the middle first."""
    side = share * min(size)
    xs, ys = (
        np.linspace(side / 2, length - side / 2, ceil((length - side) / (0.8 * side)) + 1)
        for length in size
    )
    tiles = [Crop(x, y, side) for y in ys for x in xs]
    return sorted(tiles, key=Crop(size[0] / 2, size[1] / 2, side).distance)
