"""Marker tables, where a name heads three columns: TRC, and the CSV exports of Vicon."""

from itertools import pairwise

import numpy as np

from mmtennis.io.capture import Capture, Options, blank_zeros
from mmtennis.io.people import by_subject
from mmtennis.io.tables import Row, Table
from mmtennis.io.text import parse_cells
from mmtennis.skeletons.names import normalise
from mmtennis.utils.errors import InputError

_SECTIONS = ("trajectories", "modeloutputs")  # of a Vicon file, best first
_POINT = ["x", "y", "z"]
_SEGMENT = [kind + axis for kind in "rts" for axis in _POINT]  # rotation, origin and size


def _first_cells(rows: list[Row]) -> list[str]:
    return [normalise(cells[0]) for _, cells in rows]


def read_trc(table: Table, options: Options) -> list[Capture] | None:
    """Read a TRC table, or return None for another kind. Trimmed files keep their old NumFrames."""
    rows = table.head()
    if "datarate" not in (firsts := _first_cells(rows)):
        return None
    rows = rows[firsts.index("datarate") :]
    if len(rows) < 4 or _first_cells(rows)[2] != "frame":
        raise InputError("has no 'Frame#' row of marker names below its rate. Export it again.")
    (_, keys), (rate_line, values), (names_line, header), (axes_line, axes) = rows[:4]
    if not (names := [name for name in header[2:] if name]):
        raise InputError("names no markers. Export it again with its trajectories.")
    spaced = header[2::3][: len(names)]
    if spaced != names and header[2 : 2 + len(names)] != names:
        raise InputError(f"line {names_line}: each marker's name must head three columns.")
    width = 2 + 3 * len(names)
    has_axes = any(cell.upper().startswith("X") for cell in axes)
    numbers = table.numbers([0, *range(2, width)], width, axes_line if has_axes else names_line)
    points = blank_zeros(numbers[:, 1:].astype(np.float32).reshape(len(numbers), -1, 3))
    units = dict(zip(map(normalise, keys), values, strict=False)).get("units")
    recording = Capture(points, names, _rate(rate_line, values), units, frames=numbers[:, 0])
    return by_subject(recording)


def read_vicon(table: Table, options: Options) -> list[Capture] | None:
    """Read the trajectories of a Vicon file, or else its model outputs; None if it has neither."""
    worded = (line for line in table.lines() if line[1].lstrip('" ')[:1].isalpha())
    split = ((number, table.cells(number, line)) for number, line in worded)
    titles = {number: normalise(cells[0]) for number, cells in split if not any(cells[1:])}
    start = next((n for wanted in _SECTIONS for n in titles if titles[n] == wanted), None)
    if start is None:
        return None
    rows = table.head(start)
    if len(rows) < 4 or _first_cells(rows)[2] not in ("frame", "field"):
        raise InputError(f"has no rate, names and axes below line {start}. Export it again.")
    (_, header), (last, axes), (units_line, units) = rows[1:4]
    if units[0]:  # the old dialect has no row of units, and is always in millimetres
        units = ["mm"] * len(axes)
    else:
        last = units_line
    width = max(len(header), len(axes))
    units += [""] * (width - len(units))

    markers, segments = {}, {}  # first column -> name
    for first, end in pairwise([*(i for i, name in enumerate(header) if name), width]):
        kind = [axis.lower() for axis in axes[first:end]]
        if kind[:9] == _SEGMENT:
            segments[first] = header[first]
        elif kind[:3] == _POINT and units[first] in ("mm", "cm", "m"):  # not an angle or a force
            markers[first] = header[first]
    if not markers and not segments:
        raise InputError(f"has no positions below line {start}. Export its trajectories.")
    columns = [first + i for first in markers for i in range(3)]
    columns += [first + i for first in segments for i in range(9)]
    stop = min((number for number in titles if number > last), default=None)
    numbers = table.numbers([0, *columns], width, last, stop)

    triples = numbers[:, 1:].astype(np.float32).reshape(len(numbers), -1, 3)
    points, names = blank_zeros(triples[:, : len(markers)]), list(markers.values())
    if segments:
        points = np.concatenate([points, *_segment_ends(triples[:, len(markers) :])], axis=1)
        names += [name + end for end in "OP" for name in segments.values()]
    unit = units[next(iter(markers))] if markers else units[next(iter(segments)) + 3]
    recording = Capture(points, names, _rate(*rows[0]), unit, frames=numbers[:, 0])
    return by_subject(recording)


def _rate(number: int, cells: list[str]) -> float | None:
    rate = parse_cells(number, cells[:1])[0]
    return rate if rate > 0 else None


def _segment_ends(triples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each Plug-in Gait segment's origin and proximal end, which C3D files call LFEO and LFEP.

    The hip is no segment's origin. It lies a femur's length along the femur's z axis, whose
    rotation is stored as an axis times an angle in degrees.
    """
    rotation, origin, size = triples[:, 0::3], triples[:, 1::3], triples[:, 2::3]
    angle = np.linalg.norm(np.radians(rotation), axis=-1, keepdims=True)
    axis = np.radians(rotation) / np.maximum(angle, 1e-12)
    z = np.array([0, 0, 1], np.float32)
    cos, sin = np.cos(angle), np.sin(angle)
    turned = z * cos + np.cross(axis, z) * sin + axis * axis[..., 2:] * (1 - cos)  # Rodrigues
    return origin, origin + turned * size[..., 2:]
