"""Join tracks into people, and tell from their arms who of them plays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from mmtennis.video.estimator import CROP_PER_HEIGHT, Crop
from mmtennis.video.sightings import RAISED, colour_gap, pairs

RATE = 15  # Hz, at which movement is judged
SWING_SPAN = 6  # samples: 0.4 s, the forward part of a stroke
GESTURE, JITTER = 0.17, 0.03  # body heights that a hand covers in that time without a stroke
ROUGHNESS = 4  # pixels that any pose adds to that, which matters for small people
MIN_SWING = 0.02  # a groundstroke gives about 0.15
MIN_STIR = 0.05  # per second, of someone who volleys
MIN_SECONDS = 0.4  # what is in view for less may be no person at all
OVERLAP = 0.4  # seconds for which a crop may linger after a cut, when its person is found anew
RIVAL = 0.1  # of the main player's swinging per second; those who do less stand by
SAME_CLOTHES, LIKE_CLOTHES = 0.15, 0.25  # mean difference of R, G and B, from 0 to 1


@dataclass(frozen=True)
class Stretch:
    """What one track tells about its person.

    Attributes:
        swing: The hands' reach beyond a gesture's, summed over time, in heights times seconds.
        stir: The same beyond jitter, which also counts a volley in slow motion.
        height: The usual height in pixels.
        small_share, small_height: How much of the time they were too small, and how tall then.
    """

    track: int
    start: float
    end: float
    first: Crop
    last: Crop
    height: float
    small_share: float
    small_height: float
    clothes: np.ndarray
    clarity: float
    swing: float
    stir: float

    @property
    def seconds(self) -> float:
        return self.end - self.start

    @property
    def small(self) -> bool:
        return self.small_share > 0.8


Person = list[Stretch]


def outline(rows: np.ndarray, joints: Sequence[str]) -> np.ndarray:
    """The few columns of a table of sightings that ``find_players`` needs."""
    hips, wrists = pairs(joints, "hip", "wrist")
    kept = ["track", "time", "small", "clarity", "crop", "clothes"]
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
    people.sort(key=_claim, reverse=True)
    main = people[0] if people else None
    small = [stretch for stretch in stretches if stretch.small and _plays([stretch], main)]
    players = people[:1] + [person for person in people[1:] if _plays(person, main)]
    small += [s for person in players for s in person if s.small_share * s.seconds > MIN_SECONDS]
    return players, small


def _plays(person: Person, main: Person | None) -> bool:
    """Whether they may. One who passes and has no strokes is left out later, by the analysis."""
    if (seconds := _seconds(person)) < MIN_SECONDS:
        return False
    swing = sum(stretch.swing * stretch.clarity for stretch in person)
    if main is None:
        return swing >= MIN_SWING
    stir = sum(stretch.stir * stretch.clarity for stretch in person)
    # Those in the stands stir too, but are smaller than a player's partner.
    is_peer = person[0].small or person[0].height > 0.75 * main[0].height
    volleys = is_peer and stir >= MIN_STIR * max(seconds, 2)
    return volleys or swing >= max(MIN_SWING, RIVAL * seconds * _swing(main) / _seconds(main))


def _claim(person: Person) -> float:
    """To be the main player: by their swings, and of two who swing, by being nearer.

    Stirring and being in view count for less than one stroke, however long they last. So they
    decide only a short clip without a plain swing.
    """
    stir = sum(stretch.stir for stretch in person)
    doing = _swing(person) + min(stir / 3, 0.03) + min(_seconds(person), 2) / 1000
    sizes = [stretch.height**2 * stretch.clarity for stretch in person]
    return doing * float(np.average(sizes, weights=[stretch.seconds + 1e-3 for stretch in person]))


def _seconds(person: Person) -> float:
    return sum(stretch.seconds for stretch in person)


def _swing(person: Person) -> float:
    return sum(stretch.swing for stretch in person)


def _stretch(rows: np.ndarray) -> Stretch:
    times, heights = rows["time"], rows["crop"][:, 2] / CROP_PER_HEIGHT
    small = rows["small"]
    reaches = _reaches(times, rows["wrists"] / heights[:, None, None])
    reaches -= ROUGHNESS / np.median(heights)
    return Stretch(
        track=int(rows["track"][0]),
        start=float(times[0]),
        end=float(times[-1]),
        first=Crop(*rows["crop"][0]),
        last=Crop(*rows["crop"][-1]),
        height=float(np.median(heights)),
        small_share=float(np.average(small, weights=np.diff(times, prepend=times[0] - 1e-3))),
        small_height=float(np.median(heights[small])) if small.any() else 0.0,
        clothes=np.ma.median(np.ma.masked_invalid(rows["clothes"].astype(float)), 0).filled(np.nan),
        clarity=float(np.median(rows["clarity"])),
        swing=float((reaches - GESTURE).clip(0).sum() / RATE),
        stir=float((reaches - JITTER).clip(0).sum() / RATE),
    )


def _reaches(times: np.ndarray, wrists: np.ndarray) -> np.ndarray:
    """At ``RATE``, how far a raised hand moves within ``SWING_SPAN``.

    ``wrists`` is (T, 2, 2), in body heights from the hips.
    """
    grid = np.arange(times[0], times[-1], 1 / RATE)
    even = np.stack([np.interp(grid, times, each) for each in wrists.reshape(-1, 4).T], axis=1)
    even = np.median([even[:-2], even[1:-1], even[2:]], axis=0).reshape(-1, 2, 2)  # no spikes
    start, end = even[:-SWING_SPAN], even[SWING_SPAN:]

    def farthest(start: np.ndarray) -> np.ndarray:
        is_raised = np.minimum(start[..., 1], end[..., 1]) < -RAISED
        return np.where(is_raised, np.linalg.norm(end - start, axis=2), 0).max(axis=1)

    # An estimator that takes the back for the front swaps the wrists, which is no movement.
    return np.minimum(farthest(start), farthest(start[:, ::-1]))


def _join(stretches: Iterable[Stretch]) -> list[Person]:
    """Give each stretch to the person whom it fits best and who is not in view meanwhile."""
    people: list[Person] = []
    for stretch in sorted(stretches, key=lambda stretch: -_claim([stretch])):
        misfits = [_misfit(stretch, person) for person in people]
        if misfits and min(misfits) < 1:
            people[int(np.argmin(misfits))].append(stretch)
        else:
            people.append([stretch])
    return people


def _misfit(new: Stretch, person: Person) -> float:
    """Below 1 where ``new`` may be that person."""
    model = person[0]  # their weightiest stretch
    colours = colour_gap(new.clothes, model.clothes)
    sizes = abs(np.log2(new.height / model.height))
    if min(new.swing, model.swing) >= MIN_SWING:  # players change ends, and shots their scale
        misfit = colours / LIKE_CLOTHES + min(sizes, 1.5) / 5
    elif new.seconds >= MIN_SECONDS:
        misfit = colours / SAME_CLOTHES + min(sizes, 2) / 4
    else:
        misfit = np.inf
    if colours > 1.5 * LIKE_CLOTHES:
        return misfit
    for old in person:
        earlier, later = (old, new) if old.start <= new.start else (new, old)
        if (gap := later.start - earlier.end) < -min(OVERLAP, new.seconds / 2):
            return np.inf
        if gap < 1:  # lost and found again, in about the same place and size
            step = earlier.last.distance(later.first) / (0.5 + 2 * abs(gap))
            step = max(step, abs(np.log2(new.height / old.height)) / 1.2)
            misfit = min(misfit, max(step, colours / LIKE_CLOTHES / 1.5))
    return misfit
