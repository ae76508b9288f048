"""The CSV exports of Vicon Nexus and Workstation, which hold a table in each of their sections."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from mmtennis.io.capture import Capture, Options
from mmtennis.io.columns import read_rows
from mmtennis.io.headers import Header, xyz
from mmtennis.io.people import by_subject
from mmtennis.io.tables import Row, Table
from mmtennis.io.text import parse_cells
from mmtennis.skeletons.names import normalise
from mmtennis.utils.errors import InputError

_SECTIONS = ("trajectories", "modeloutputs")  # best first
_OTHER_SECTIONS = ("devices", "joints", "segments", "analog", "forceplates")
_POINT = ["x", "y", "z"]
_SEGMENT = [kind + axis for kind in "rts" for axis in _POINT]  # rotation, origin and size


def is_vicon(rows: list[Row]) -> bool:
    """Whether a section starts in ``rows``: its title, and below that its rate."""
    return any(
        normalise(title[0]) in (*_SECTIONS, *_OTHER_SECTIONS) and rate[0][:1].isdecimal()
        for (_, title), (_, rate) in pairwise(rows)
    )


def read_vicon(table: Table, options: Options) -> list[Capture] | None:
    """Read the trajectories of a Vicon file, or else its model outputs; None if it has neither."""
    worded = (line for line in table.lines() if line[1].lstrip('" ')[:1].isalpha())
    split = ((number, table.cells(number, line)) for number, line in worded)
    titles = {number: normalise(cells[0]) for number, cells in split if not any(cells[1:])}
    start = next((n for wanted in _SECTIONS for n in titles if titles[n] == wanted), None)
    if start is None:
        return None
    rows = table.head(start, 4)
    if len(rows) < 4 or normalise(rows[2][1][0]) not in ("frame", "field"):
        raise InputError(f"has no rate, names and axes below line {start}. Export it again.")
    (rate_line, rate), (_, names), (last, axes), (units_line, units) = rows
    if units[0]:  # the old dialect has no row of units, and is always in millimetres
        units = ["mm"] * len(axes)
    else:
        last = units_line
    width = max(len(names), len(axes))
    units += [""] * (width - len(units))

    markers, segments = {}, {}  # first column -> name
    for first, end in pairwise([*(i for i, name in enumerate(names) if name), width]):
        kind = [axis.lower() for axis in axes[first:end]]
        if kind[:9] == _SEGMENT:
            segments[first] = names[first]
        elif kind[:3] == _POINT and units[first] in ("mm", "cm", "m"):  # not an angle or a force
            markers[first] = names[first]
    if not markers and not segments:
        raise InputError(f"has no positions below line {start}. Export its trajectories.")
    starts = [*markers, *(first + offset for first in segments for offset in (0, 3, 6))]
    header = Header(
        last,
        ["frame"] + [""] * (width - 1),
        [(markers.get(first, "part of a segment"), xyz(first)) for first in starts],
        units[starts[0] if markers else starts[1]],
        fps if (fps := parse_cells(rate_line, rate[:1])[0]) > 0 else None,
        markers=True,
        stop=min((number for number in titles if number > last), default=None),
    )
    capture, fields, _ = read_rows(table, header, replace(options, dims=None))
    if segments:
        points, parts = np.split(capture.points, [len(markers)], axis=1)
        capture.points = np.concatenate([points, *_segment_ends(parts)], axis=1)
        capture.names = [*markers.values(), *(n + end for end in "OP" for n in segments.values())]
    return by_subject(replace(capture, frames=fields.get("frame")))


def _segment_ends(triples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each Plug-in Gait segment's origin and proximal end, which C3D files call LFEO and LFEP.

    The hip is no segment's origin. It lies a femur's length along the femur's z axis, whose
    rotation is stored as an axis times an angle in degrees.
    """
    rotation, origin, size = np.nan_to_num(triples[:, 0::3]), triples[:, 1::3], triples[:, 2::3]
    angle = np.linalg.norm(np.radians(rotation), axis=-1, keepdims=True)
    axis = np.radians(rotation) / np.maximum(angle, 1e-12)
    z = np.array([0, 0, 1], np.float32)
    cos, sin = np.cos(angle), np.sin(angle)
    turned = z * cos + np.cross(axis, z) * sin + axis * axis[..., 2:] * (1 - cos)  # Rodrigues
    return origin, origin + turned * size[..., 2:]
