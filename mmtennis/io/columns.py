"""A plain table, with a row for each frame and a column for each joint coordinate."""

import re

import numpy as np

from mmtennis.io.capture import Capture, Options, blank_zeros
from mmtennis.io.people import by_id, by_subject
from mmtennis.io.tables import Table
from mmtennis.skeletons.names import normalise
from mmtennis.utils.errors import InputError

_CHANNEL = "(?P<channel>[xyz]|c|conf|confidence|score|visibility|likelihood)"
_COLUMNS = [
    re.compile(pattern)
    for pattern in (
        rf"(?i)(?P<joint>.+?)[\W_]+{_CHANNEL}",  # left_wrist_x
        rf"(?i){_CHANNEL}[\W_]+(?P<joint>.+)",  # x_left_wrist
        r"(?i)(?P<joint>..+)(?P<channel>[xyz]|confidence|score)",  # LeftWristX
    )
]
_UNIT = re.compile(r"(.*?)(?:\s*[(\[](\w+)[)\]]|_(mm|cm|m|px|ms|s))?", re.IGNORECASE | re.DOTALL)
_KEYS = {
    "frame": ("frame", "frames", "frameid", "frameindex", "frameidx", "framenumber", "frameno"),
    "time": ("time", "t", "timestamp", "seconds"),
    "person": ("person", "personid", "track", "trackid"),
}


def _split_unit(cell: str) -> tuple[str, str]:
    match = _UNIT.fullmatch(cell[:200].lstrip("# "))  # numpy.savetxt writes a header as a comment
    assert match  # the pattern fits any text
    return match[1], (match[2] or match[3] or "").lower()


def _joints(header: list[str]) -> dict[str, dict[str, int]]:
    """``{joint: {channel: column}}`` for joints with x and y. The confidence's channel is ``c``."""
    joints: dict[str, dict[str, int]] = {}
    spelling: dict[str, str] = {}
    for column, cell in enumerate(header):
        title = _split_unit(cell)[0]
        if match := next(filter(None, (pattern.fullmatch(title) for pattern in _COLUMNS)), None):
            joint = spelling.setdefault(normalise(match["joint"]), match["joint"])
            channel = match["channel"].lower() if match["channel"] in tuple("xyzXYZ") else "c"
            if joints.setdefault(joint, {}).setdefault(channel, column) != column:
                raise InputError(f"has two columns for {cell!r}. Rename or delete one.")
    return {joint: found for joint, found in joints.items() if "x" in found and "y" in found}


def read_columns(table: Table, options: Options) -> list[Capture] | None:
    """Read a plain table, or return None if no row near the top names joint coordinates."""
    line, header = max(table.head(), key=lambda row: len(_joints(row[1])), default=(0, []))
    if not (joints := _joints(header)):
        return None
    titles, units = zip(*map(_split_unit, header), strict=True)
    keys = {
        key: column
        for key, aliases in _KEYS.items()
        for column, title in enumerate(titles)
        if normalise(title) in aliases
    }
    flat = [joint for joint, found in joints.items() if "z" not in found]
    axes = "xy" if options.dims == 2 or len(flat) == len(joints) else "xyz"
    if flat and axes == "xyz":
        raise InputError(f"{flat[0]} has no z column, unlike others. Add it, or give --dims 2.")
    scored = [index for index, found in enumerate(joints.values()) if "c" in found]
    coordinates = [found[axis] for found in joints.values() for axis in axes]
    columns = coordinates + [found["c"] for found in joints.values() if "c" in found]
    numbers = table.numbers(columns + list(keys.values()), len(header), line)

    key_values = dict(zip(keys, numbers[:, len(columns) :].T, strict=True))
    for key, column in key_values.items():
        if key != "person" and not np.isfinite(column).all():
            row = np.isfinite(column).argmin() + 1
            raise InputError(f"row {row} below the header has no {key}. Fill it in, or delete it.")
    frames, times = key_values.get("frame"), key_values.get("time")
    if times is not None and units[keys["time"]] == "ms":
        times = times / 1000
    values = numbers[:, : len(columns)].astype(np.float32)

    points = values[:, : len(coordinates)].reshape(len(values), len(joints), len(axes))
    confidence = None
    if scored:
        confidence = np.ones(points.shape[:2], np.float32)
        confidence[:, scored] = values[:, len(coordinates) :]
    stated = {units[column] for column in coordinates}
    if len(stated - {""}) > 1:
        raise InputError(f"mixes the units {' and '.join(sorted(stated - {''}))}. Use one.")
    points = blank_zeros(points, rooted=True)
    recording = Capture(
        points, list(joints), None, max(stated), confidence, times=times, frames=frames
    )
    return by_id(recording, key_values["person"]) if "person" in keys else by_subject(recording)
