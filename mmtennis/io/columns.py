"""Read the rows of any table, once its ``Header`` says what the columns hold."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mmtennis.io.capture import Capture, Options, blank_zeros, check_size
from mmtennis.io.clock import runs_like_a_clock, to_seconds
from mmtennis.io.fields import find_fields, frame_number, time_like
from mmtennis.io.headers import Header
from mmtennis.io.people import by_subject, by_track
from mmtennis.io.tables import Row, Table, is_number
from mmtennis.io.text import clock_time
from mmtennis.io.unnamed import HIGHEST_SCORE, split_channels, to_pixels, unflatten
from mmtennis.utils.errors import InputError

STAMPS_TRIED = 500  # rows: several frames of a long table


class _Labels(dict[str, int]):
    """Numbers the texts of a column in the order of their appearance."""

    def code(self, cell: str) -> int:
        return self.setdefault(cell.strip().removesuffix(".0"), len(self))

    def texts(self, codes: np.ndarray) -> list[str | None]:
        known = [None if text.lower() in ("", "nan", "none", "-1") else text for text in self]
        return [known[code] for code in codes.astype(int).tolist()]


def read_columns(table: Table, header: Header, options: Options) -> list[Capture]:
    if "time" not in header.fields and not header.fps:
        header.fields |= _other_stamps(table, header)
    capture, fields, labels = read_rows(table, header, options)
    key = next((key for key in ("track", "person") if key in fields), None)
    ids = labels[key].texts(fields[key]) if key else []
    if is_long := "joint" in fields:
        capture, kept = _widen(capture, labels["joint"].texts(fields["joint"]), fields)
        fields = {key: column[kept] for key, column in fields.items()}
        ids = [ids[row] for row in kept] if ids else []
    if {"width", "height"} <= fields.keys() and not header.units:
        to_pixels(capture.points, fields["width"][0], fields["height"][0])

    frames, stamps = fields.get("frame"), fields.get("time")
    repeats = frames is not None and (steps := np.diff(frames)).min(initial=1) == 0 < steps.max()
    several = len(set(ids)) > 1 or (repeats and not header.markers and not is_long)
    rows = None
    if several:
        if (moments := stamps if frames is None else frames) is None:
            raise InputError("has several people, but no frame or time column. Add one.")
        _, first, rows = np.unique(moments, return_index=True, return_inverse=True)
        frames, stamps = (None if column is None else column[first] for column in (frames, stamps))
    times = None if stamps is None else to_seconds(stamps, header.titles[header.fields["time"]])
    if times is None and frames is None and stamps is not None and not np.any(stamps % 1):
        frames = stamps
    capture = replace(capture, frames=frames, times=times, rows=rows)
    if several:
        return by_track(capture, ids, options, join_ids=key != "person")
    return by_subject(replace(capture, person=next(iter(ids), None)))


def _other_stamps(table: Table, header: Header) -> dict[str, int]:
    for column in map(header.titles.index, time_like(tuple(header.titles))):
        rows = table.head(header.last, STAMPS_TRIED)
        if runs_like_a_clock(cells[column] for _, cells in rows if column < len(cells)):
            return {"time": column}
    return {}


def read_bare(table: Table, rows: list[Row], options: Options) -> list[Capture] | None:
    """Read a flat row for each frame, perhaps under the numbers that pandas titles them with."""
    if not rows or not all(is_number(cell) for _, cells in rows[:2] for cell in cells):
        return None
    number, cells = rows[0]
    titles = cells[1:] if not cells[0] else cells
    is_titled = titles == [str(column) for column in range(len(titles))]
    columns = range(len(cells) - len(titles) if is_titled else 0, len(cells))
    values = table.numbers(columns, len(cells), number if is_titled else 0, None, {})
    capture = split_channels(unflatten(values.astype(np.float32), options), options)
    blank_zeros(capture.points, rooted=True)
    return [capture]


def read_rows(
    table: Table, header: Header, options: Options
) -> tuple[Capture, dict[str, np.ndarray], dict[str, _Labels]]:
    """The points of each row, the columns of its other fields, and the texts behind any codes."""
    names, joints = zip(*header.joints, strict=True)
    flat = [name for name, channels in header.joints if "z" not in channels]
    axes = "xy" if options.dims == 2 or len(flat) == len(joints) else "xyz"
    if flat and axes == "xyz":
        raise InputError(f"{flat[0]} has no z column, unlike others. Add it, or give --dims 2.")
    coordinates = [channels[axis] for channels in joints for axis in axes]
    scores = {
        index: channels[found["score"]]
        for index, channels in enumerate(joints)
        if "score" in (found := find_fields(channels))
    }
    wanted = ["frame", "time", "track", "person"] + ["joint"] * (names == ("",))
    if "width" in header.fields and header.titles[header.fields["width"]].lower() != "width":
        wanted += ["width", "height"]  # of the image, where a bare width may be a box's
    keys = {key: header.fields[key] for key in wanted if key in header.fields}

    labels: dict[str, _Labels] = {
        key: _Labels() for key in ("track", "person", "joint") if key in keys
    }
    readers: dict[int, Callable[[str], float]] = {keys[k]: v.code for k, v in labels.items()}
    _, first = next(table.rows(header.last), (0, []))
    for key, reader in (("time", clock_time), ("frame", frame_number)):
        if key in keys and keys[key] < len(first) and not is_number(first[keys[key]]):
            readers[keys[key]] = reader
    columns = [*coordinates, *scores.values()]
    numbers = table.numbers(
        [*columns, *keys.values()], len(header.titles), header.last, header.stop, readers
    )

    fields = dict(zip(keys, numbers[:, len(columns) :].T, strict=True))
    for key in ("frame", "time"):
        if key in fields and np.isnan(fields[key]).all():
            del fields[key]
        elif key in fields and not (known := np.isfinite(fields[key])).all():
            row = known.argmin() + 1
            raise InputError(f"row {row} below the header has no {key}. Fill it in, or delete it.")
    points = numbers[:, : len(coordinates)].astype(np.float32).reshape(-1, len(joints), len(axes))
    confidence = None
    stated = numbers[:, len(coordinates) : len(columns)]
    is_speed = all("v" in joints[index] for index in scores) and (stated > HIGHEST_SCORE).any()
    if scores and not is_speed:
        confidence = np.ones(points.shape[:2], np.float32)
        confidence[:, list(scores)] = stated
    if names != ("",):
        blank_zeros(points, rooted=not header.markers)
    return Capture(points, names, header.fps, header.units, confidence), fields, labels


def _widen(
    capture: Capture, joints: list[str | None], fields: dict[str, np.ndarray]
) -> tuple[Capture, np.ndarray]:
    """Gather the rows of a long table into poses. Also returns the first row of each pose."""
    codes = fields["joint"].astype(np.intp)
    keys = [
        fields[key]
        for key in ("frame" if "frame" in fields else "time", "track", "person")
        if key in fields
    ]
    if not keys:
        raise InputError("has a row for each joint, but no frame or time column. Add one.")
    ranks = [np.unique(key, return_inverse=True)[1] for key in keys]
    combined = np.ravel_multi_index(ranks, [rank.max() + 1 for rank in ranks])
    _, first, poses = np.unique(combined, return_index=True, return_inverse=True)
    _, named_in = np.unique(codes, return_index=True)
    check_size(len(first), len(named_in))
    if np.bincount(poses * len(named_in) + codes).max() > 1:
        raise InputError("lists a joint twice in one frame. Add a person column, or keep one body.")

    def gathered(values: np.ndarray) -> np.ndarray:
        wide = np.full((len(first), len(named_in), *values.shape[2:]), np.nan, np.float32)
        wide[poses, codes] = values[:, 0]
        return wide

    names = [(joints[row] or "").removeprefix("PoseLandmark.") for row in named_in]
    confidence = None if capture.confidence is None else gathered(capture.confidence)
    points = blank_zeros(gathered(capture.points), rooted=True)
    return replace(capture, points=points, names=names, confidence=confidence), first
