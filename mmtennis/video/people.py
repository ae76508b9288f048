"""Join tracks into people, and tell from their arms who of them plays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from mmtennis.video.estimator import CROP_PER_HEIGHT, Crop
from mmtennis.video.sightings import pairs

RATE = 15  # Hz, at which movement is judged
SWING_SPAN = 6  # samples: 0.4 s, the forward part of a stroke
WALKING = 0.2  # body heights that a wrist covers in that time without a stroke
MIN_SWING = 0.02  # less than one stroke gives, even in slow motion
MIN_SECONDS = 0.4  # what is in view for less may be no person at all
RIVAL = 0.1  # of the main player's swinging per second; those who do less stand by
SAME_CLOTHES, LIKE_CLOTHES = 0.12, 0.25  # mean difference of R, G and B, from 0 to 1


@dataclass(frozen=True)
class Stretch:
    """What one track tells about its person.

    Attributes:
        swing: How much the arms swung: wrist travel beyond walking's, in heights times seconds.
        height: The usual height in pixels.
    """

    track: int
    start: float
    end: float
    first: Crop
    last: Crop
    height: float
    small: bool
    clothes: np.ndarray
    swing: float

    @property
    def seconds(self) -> float:
        return self.end - self.start

    @property
    def weight(self) -> float:
        """Its claim to be the main player. Of two who play, the nearer has more."""
        return (self.swing + 0.002 * self.seconds) * self.height**2


Person = list[Stretch]


def outline(rows: np.ndarray, joints: Sequence[str]) -> np.ndarray:
    """The few columns of a table of sightings that ``find_players`` needs."""
    hips, wrists = pairs(joints, "hip", "wrist")
    kept = ["track", "time", "small", "crop", "clothes"]
    slim = np.empty(len(rows), [*((n, rows.dtype[n]) for n in kept), ("wrists", "f4", (2, 2))])
    for name in kept:
        slim[name] = rows[name]
    slim["wrists"] = rows["points"][:, wrists] - rows["points"][:, hips].mean(axis=1, keepdims=True)
    slim["wrists"][rows["confidence"][:, wrists] < 0.2] = np.nan
    return slim


def find_players(outlines: np.ndarray) -> tuple[list[Person], list[Stretch]]:
    """Those who play, the main player first, and the stretches of players who were too small.

    If nobody swings an arm, the one who is most in view counts as the player.
    """
    rows = outlines[np.lexsort((outlines["time"], outlines["track"]))]
    tracks = np.split(rows, np.flatnonzero(np.diff(rows["track"])) + 1) if len(rows) else []
    stretches = [_stretch(track) for track in tracks]
    people = _join(stretch for stretch in stretches if not stretch.small)
    people = [person for person in people if _seconds(person) >= MIN_SECONDS]
    people.sort(key=lambda person: -sum(stretch.weight for stretch in person))
    pace = RIVAL * _swing(people[0]) / _seconds(people[0]) if people else 0

    def plays(person: Person) -> bool:
        seconds = _seconds(person)
        return seconds >= MIN_SECONDS and _swing(person) >= max(MIN_SWING, pace * seconds)

    small = [stretch for stretch in stretches if stretch.small and plays([stretch])]
    return people[:1] + [person for person in people[1:] if plays(person)], small


def _seconds(person: Person) -> float:
    return sum(stretch.seconds for stretch in person)


def _swing(person: Person) -> float:
    return sum(stretch.swing for stretch in person)


def _stretch(rows: np.ndarray) -> Stretch:
    times, heights = rows["time"], rows["crop"][:, 2] / CROP_PER_HEIGHT
    return Stretch(
        track=int(rows["track"][0]),
        start=float(times[0]),
        end=float(times[-1]),
        first=Crop(*rows["crop"][0]),
        last=Crop(*rows["crop"][-1]),
        height=float(np.median(heights)),
        small=np.trapezoid(rows["small"] - 0.8, times) >= 0 and bool(rows["small"].any()),
        clothes=np.median(rows["clothes"].astype(np.float32), axis=0),
        swing=_swinging(times, rows["wrists"] / heights[:, None, None]),
    )


def _swinging(times: np.ndarray, wrists: np.ndarray) -> float:
    """``Stretch.swing``, from wrists (T, 2, 2) about the hips, in body heights."""
    grid = np.arange(times[0], times[-1], 1 / RATE)
    if len(grid) < SWING_SPAN + 3:
        return 0.0
    even = np.stack([np.interp(grid, times, each) for each in wrists.reshape(-1, 4).T], axis=1)
    even = np.median([even[:-2], even[1:-1], even[2:]], axis=0).reshape(-1, 2, 2)  # no spikes
    moves = even[SWING_SPAN:] - even[:-SWING_SPAN]
    # An estimator that takes the back for the front swaps the wrists, which is no movement.
    swapped = even[SWING_SPAN:] - even[:-SWING_SPAN, ::-1]
    travel = np.minimum(
        *(np.nan_to_num(np.linalg.norm(m, axis=2)).max(1) for m in (moves, swapped))
    )
    return float((travel - WALKING).clip(0).sum() / RATE)


def _join(stretches: Iterable[Stretch]) -> list[Person]:
    """Give each stretch to the person whom it fits best and who is not in view meanwhile."""
    people: list[Person] = []
    for stretch in sorted(stretches, key=lambda stretch: -stretch.weight):
        misfits = [_misfit(stretch, person) for person in people]
        if misfits and min(misfits) < 1:
            people[int(np.argmin(misfits))].append(stretch)
        else:
            people.append([stretch])
    return people


def _misfit(new: Stretch, person: Person) -> float:
    """Below 1 where ``new`` may be that person."""
    model = person[0]  # their weightiest stretch
    colours = float(abs(new.clothes - model.clothes).mean())
    sizes = abs(np.log2(new.height / model.height))
    if min(new.swing, model.swing) >= MIN_SWING:  # players change ends, and shots their scale
        misfit = colours / LIKE_CLOTHES + min(sizes, 1.5) / 5
    elif new.seconds >= MIN_SECONDS:
        misfit = colours / SAME_CLOTHES + sizes / 2
    else:
        misfit = np.inf
    if colours > 1.5 * LIKE_CLOTHES:
        return misfit
    for old in person:
        earlier, later = (old, new) if old.start <= new.start else (new, old)
        if (gap := later.start - earlier.end) < -0.1:
            return np.inf
        if gap < 1:  # lost and found again, in about the same place and size
            step = earlier.last.distance(later.first) / (0.5 + 2 * abs(gap))
            step = max(step, abs(np.log2(new.height / old.height)) / 1.2)
            misfit = min(misfit, max(step, colours / LIKE_CLOTHES / 1.5))
    return misfit
