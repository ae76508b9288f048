"""Make sense of bare numbers: which axis is which, and which joint. The body check decides."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mmtennis.io.capture import Capture, Options, blank_zeros
from mmtennis.motion.anatomy import HUMAN, humanness, quantile, sample_frames
from mmtennis.motion.damage import placeholders
from mmtennis.skeletons.names import normalise, split_subjects
from mmtennis.skeletons.orders import ORDERS, joints_in, orders_of
from mmtennis.utils.errors import InputError

MARGIN = 0.08
"""Readings whose humanness differs by less are not told apart."""
HIGHEST_SCORE = 2  # COCO's "visible". Heat maps peak a little above 1.
_NUMBERED = re.compile(r"(\D*)(\d{1,3})")


def _sample(points: np.ndarray, confidence: np.ndarray | None, options: Options) -> np.ndarray:
    """A few frames to judge by, with NaN for what is missing."""
    frames = sample_frames(points).clip(max=len(points) - 1)
    sample = blank_zeros(points[frames].astype(np.float32), rooted=True)
    if confidence is not None:
        sample[confidence[frames] < options.min_confidence] = np.nan
    return sample


def _fits(sample: np.ndarray) -> dict[str, float]:
    """The humanness of ``sample`` (T, V, 2 or 3) in each order that has that many joints."""
    count = sample.shape[1]
    return {order: humanness(sample, joints_in(order, count)) for order in orders_of(count)}


def _best_fit(values: np.ndarray, dims: int, options: Options) -> float:
    """How human the first ``dims`` channels of ``values`` (T, V, C) can be made to look."""
    sample = _sample(values[..., :dims], None, options)
    if (names := options.names(sample.shape[1])) is not None:
        return humanness(sample, names)
    return max(_fits(sample).values(), default=0)


def likeliest(readings: Sequence[np.ndarray], options: Options) -> int | None:
    """Which of several ways to shape an array as (T, V, C) shows a body, if only one does."""
    fits = np.array(
        [max(_best_fit(values, dims, options) for dims in (2, 3)) for values in readings]
    )
    likely = np.flatnonzero(fits >= max(HUMAN, fits.max(initial=0) - MARGIN))
    return int(likely[0]) if len(likely) == 1 else None


def unflatten(rows: np.ndarray, options: Options) -> np.ndarray:
    """Shape rows that list joint after joint as (T, V, C)."""
    frames, width = rows.shape
    readings = [rows.reshape(frames, -1, size) for size in (2, 3, 4) if width % size == 0]
    if (index := likeliest(readings, options)) is None:
        raise InputError(
            f"is shaped {rows.shape}, and its rows are no body in a known order of joints. Give "
            "the order with --layout, or save it as (frames, joints, channels)."
        )
    return readings[index]


def split_channels(values: np.ndarray, options: Options) -> Capture:
    """Split ``values`` (T, V, C) into coordinates and any confidence."""
    channels = values.shape[2]
    if channels not in (2, 3, 4):
        raise InputError(f"has {channels} values a joint. Save x, y, and perhaps z and a score.")
    is_open = channels == 3 and options.dims is None
    scored = _third_is_score(values, options) if is_open else channels > (options.dims or 3)
    points, confidence = (values[..., :-1], values[..., -1]) if scored else (values, None)
    return Capture(points, (), confidence=confidence, inferred=("dims",) * is_open)


def _third_is_score(values: np.ndarray, options: Options) -> bool:
    sample = _sample(values, None, options)
    third, reach = np.nan_to_num(sample[..., 2]), np.abs(np.nan_to_num(sample[..., :2])).max()
    if third.min() < 0 or third.max() > HIGHEST_SCORE:
        return False
    heights = np.fmax.reduce(sample[..., 1], axis=1) - np.fmin.reduce(sample[..., 1], axis=1)
    if quantile(heights, 0.5) > 5 * HIGHEST_SCORE:  # pixels
        return True
    flat, solid = (_best_fit(sample, dims, options) for dims in (2, 3))
    # Shares of an image stay near 0..1, and any other coordinates must do worse with scores as z.
    if solid >= max(HUMAN, flat + (MARGIN if reach < 1.5 else 1e-3)):
        return False
    if flat >= HUMAN:
        return True
    raise InputError(
        "its three channels may be x, y and confidence, or x, y and z. "
        "Say which with --dims 2 or --dims 3."
    )


def name_joints(people: list[Capture], options: Options) -> list[Capture]:
    """Name the joints of people whose file gives no names, or only numbers."""
    if not people or options.joint_names is not None:
        return people
    if not people[0].names:
        names, inferred = _by_order(people[0], options)
        people = [replace(p, names=names, inferred=p.inferred + inferred) for p in people]
    else:
        named = {tuple(p.names): p for p in reversed(people)}
        renamed = {names: _by_number(person, options) for names, person in named.items()}
        for person in people:
            person.names, inferred = renamed[tuple(person.names)]
            person.inferred += inferred
    if options.dims is None and _is_mediapipe_image(people[0]):
        for person in people:
            person.points, person.inferred = person.points[..., :2], (*person.inferred, "dims")
    return people


Named = tuple[Sequence[str], tuple[str, ...]]  # the names, and what was inferred for them


def _by_order(person: Capture, options: Options) -> Named:
    count = person.points.shape[1]
    if (names := options.names(count)) is not None:
        return names, ()
    orders = orders_of(count)
    if len(orders) > 1:
        fits = _fits(_sample(person.points, person.confidence, options))
        best = max(fits.values())
        least = best - (MARGIN if best >= HUMAN else 2 * MARGIN)
        usual, orders = orders[0], [order for order in orders if fits[order] >= least]
        # Estimators in 2D nearly all follow the usual order, and a poor track may fit none well.
        if person.points.shape[2] == 2 and count != 16 and usual in orders:
            return joints_in(usual, count), ()
    if len(orders) != 1:
        raise InputError(
            f"does not name its {count} joints, and no single known order makes a body of them. "
            f"Give it with --layout ({', '.join(orders or ORDERS)}), or joint_names in Python."
        )
    return joints_in(orders[0], count), ("layout",)


def _by_number(person: Capture, options: Options) -> Named:
    """Name the first set such as ``landmark_11``, ``landmark_12``... that makes a body."""
    sets: dict[str, dict[int, int]] = defaultdict(dict)  # prefix -> {number: index}
    for index, name in enumerate(person.names):
        if match := _NUMBERED.fullmatch(name):
            sets[match[1]][int(match[2])] = index
    sets = {prefix: found for prefix, found in sets.items() if len(found) >= 8}
    is_mapped = set(person.names) & set((options.joint_map or {}).values())
    if not sets or is_mapped or split_subjects(person.names)[2]:  # or has limbs by name
        return person.names, ()
    sample = _sample(person.points, person.confidence, options)
    for found in sets.values():
        first = int(min(found) == 1)
        whole = len(found) == max(found) + 1 - first
        # Where some were left out, the rest keep the numbers that their estimator gave them.
        orders = orders_of(len(found)) if whole else ["coco17", "body25", "mediapipe33"]
        readings = []
        for order in orders if options.layout is None else [options.layout]:
            joints, names = joints_in(order, len(found)), list(person.names)
            if max(found) - first < len(joints):
                for number, index in found.items():
                    names[index] = joints[number - first]
                readings.append((humanness(sample, names), names))
        fit, names = max(readings, default=(0, []))
        if fit >= HUMAN or (fit and (options.layout or (whole and len(orders) == 1))):
            return names, ("layout",) * (options.layout is None)
    return person.names, ()


def _is_mediapipe_image(person: Capture) -> bool:
    """Whether these are MediaPipe's landmarks in the image, whose z has another scale than y.

    Its world landmarks, in metres, are centred on the hips instead.
    """
    names = [normalise(name) for name in person.names]
    if person.points.shape[2] == 2 or not {"lefthip", "righthip", "leftfootindex"} <= set(names):
        return False
    hips = person.points[:, [names.index("lefthip"), names.index("righthip")]].mean(axis=1)
    toes = person.points[:, names.index("leftfootindex")] - hips
    seen = np.isfinite(toes).all(axis=1) & hips.any(axis=1)
    _, y, z = np.median(np.abs(hips[seen]), axis=0) if seen.any() else (0, 0, 0)
    return bool(y > 0.1 and z < 0.05 * y and np.median(toes[seen, 1]) > 0)


def to_pixels(points: np.ndarray, width: float, height: float) -> None:
    """Scale shares of an image in place, since a wide frame squeezes the body in them."""
    _, joints, dims = points.shape
    x, y = quantile(points[:: len(points) // 100 + 1, :, :2].reshape(-1, 2), 0.5)
    if 0.02 < x < 1 and 0.1 < y < 1 and (dims == 2 or joints == len(ORDERS["mediapipe33"])):
        points[~placeholders(points), :2] *= (width, height)
