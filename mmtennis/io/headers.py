"""Where a table keeps what. Its header has one of three shapes, and each gives a ``Header``.

* One row of titles, such as ``left_wrist_x``: scripts, MediaPipe, Kinetics Toolkit.
* A row of axes under rows of names: Motive, DeepLabCut, Visual3D.
* A list of markers, with three columns for each: TRC, Qualisys.
"""

import re
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest

from mmtennis.io.fields import FIELDS, find_fields
from mmtennis.io.tables import Row, is_number
from mmtennis.io.text import parse_number
from mmtennis.skeletons.names import normalise
from mmtennis.utils.errors import InputError

_SCORES = FIELDS["score"].split()
_CHANNEL = f"(?P<channel>[xyz]|{'|'.join(_SCORES)})"
_TITLES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<joint>.+?)[\W_]+{_CHANNEL}",  # left_wrist_x
        rf"{_CHANNEL}[\W_]+(?P<joint>.+)",  # x_left_wrist
        rf"{_CHANNEL}(?P<joint>\d+)",  # x15
        r"(?P<joint>..+|\d)(?P<channel>[xyz]|confidence|score|visibility)",  # LeftWristX
        r"(?P<joint>.+)\[(?::, ?)?(?P<channel>[012])\]",  # LWRA[0]
    )
]
_UNIT = re.compile(r"(.*?)(?:\s*[(\[]([a-z]+)[)\]]|_(mm|cm|m|px))?", re.IGNORECASE | re.DOTALL)
_AXIS = re.compile(rf"{_CHANNEL}\d*", re.IGNORECASE)
_UNIT_NAMES = {"meters": "m", "centimeters": "cm", "millimeters": "mm"}

_MARKER_LISTS = {"markernames": "mm", "frame": ""}
"""The first cell of a row that lists markers (Qualisys, TRC), and the unit that it implies."""
_NAME_ROWS = ("name", "bodyparts")
_PERSON_ROWS = ("individuals",)
_KINDS = (("bone", "rigidbody"), ("marker", "rigidbody"), ("bonemarker", "rigidbody"))
"""What to read of Motive's types of column: the first of these sets that the file has."""

Channels = dict[str, int]  # x, y, z or the name of a score -> column


@dataclass
class Header:
    """The meaning of the ``titles``' columns, in the rows after line ``last``."""

    last: int
    titles: list[str]
    joints: list[tuple[str, Channels]]
    units: str = ""
    fps: float | None = None
    markers: bool = False  # then the origin is never a true position
    stop: int | None = None  # the line where another section starts
    fields: dict[str, int] = field(init=False)

    def __post_init__(self) -> None:
        self.joints = [(name, c) for name, c in self.joints if "x" in c and "y" in c]
        self.fields = {key: self.titles.index(t) for key, t in find_fields(self.titles).items()}


def find_header(rows: list[Row]) -> Header | None:
    """Make sense of the first ``rows`` of a table, or return None if they name no joints."""
    worded = [row for row in rows if not all(is_number(cell) for cell in row[1][:12])]
    header = _listed(rows) or _stacked(worded) or _titled(worded)
    if header is None or not header.joints:
        return None
    above = _settings([cells for number, cells in rows if number <= header.last])
    if above.get("coordinatespace") == "local":
        raise InputError("has each bone relative to its parent. Export it in global coordinates.")
    stated = {key: above[name] for key, name in find_fields(above).items()}
    rate = stated.get("rate", "").removesuffix("hz")
    header.fps = parse_number(rate) if is_number(rate) and parse_number(rate) > 0 else None
    header.units = _UNIT_NAMES.get(stated.get("units", ""), stated.get("units", "")) or header.units
    return header


def _settings(rows: list[list[str]]) -> dict[str, str]:
    """What the rows above a table state: each value follows its key, or in TRC lies below it."""
    settings: dict[str, str] = {}
    for cells, below in pairwise(rows):
        if normalise(cells[0]) == "datarate":
            pairs = list(zip(cells, below, strict=False))
        else:
            pairs = list(pairwise([*re.split("[:=]", cells[0], maxsplit=1), *cells[1:40]]))
        settings = {normalise(key): value.strip().lower() for key, value in pairs} | settings
    return settings


def _is_worded(cells: list[str]) -> bool:
    """Whether a row belongs to the header. One of data may have a damaged cell or two."""
    filled = [cell for cell in cells if cell] or [""]
    numeric = sum(cell.lstrip("-")[:1].isdecimal() for cell in filled)
    return not is_number(filled[0]) and numeric < 9


def _listed(rows: list[Row]) -> Header | None:
    firsts = [normalise(cells[0]) for _, cells in rows]
    is_trc = "datarate" in firsts
    caption = "frame" if is_trc else "markernames"
    if caption not in firsts:
        if is_trc:
            raise InputError("has no 'Frame#' row of marker names below its rate. Export it again.")
        return None
    (last, cells), *below = rows[firsts.index(caption) :]
    listed = cells[2 if is_trc else 1 :]
    if not (names := [name for name in listed if name]):
        raise InputError("names no markers. Export it again with its trajectories.")
    if names not in (listed[::3][: len(names)], listed[: len(names)]):
        raise InputError(f"line {last}: each marker's name must head three columns.")
    while below and _is_worded(below[0][1]):
        (last, cells), *below = below
        if not is_trc and (titled := _titled([(last, cells)])) and len(titled.joints) > 1:
            titled.units, titled.markers = _MARKER_LISTS[caption], True
            return titled
    # Qualisys writes the frame and the time only on request.
    spare = len(below[0][1]) - 3 * len(names) if below else 0
    lead = ["frame", "time"] if is_trc or (spare >= 2 and below[0][1][0].isdecimal()) else []
    starts = range(len(lead), len(lead) + 3 * len(names), 3)
    joints = [(name, xyz(start)) for name, start in zip(names, starts, strict=True)]
    titles = lead + [""] * 3 * len(names)
    return Header(last, titles, joints, _MARKER_LISTS[caption], markers=True)


def xyz(first: int) -> Channels:
    return {axis: first + offset for offset, axis in enumerate("xyz")}


def _stacked(rows: list[Row]) -> Header | None:
    counts = [[cell.lower() for cell in cells].count("x") for _, cells in rows]
    if max(counts[1:], default=0) < 2:
        return None
    last, axes = rows[at := counts.index(max(counts))]
    above = [(cells + [""] * len(axes))[: len(axes)] for _, cells in rows[:at]]
    captioned = {normalise(cells[0] or cells[1]): cells for cells in above}
    starts = [column for column, axis in enumerate(axes) if axis.lower() == "x"]

    def names_in(cells: list[str]) -> int:
        return len({cells[start] for start in starts if not is_number(cells[start])})

    named = next((captioned[c] for c in _NAME_ROWS if c in captioned), max(above, key=names_in))
    names = named[:1]
    for cell in named[1:]:  # a name may head only its x
        names.append(cell or names[-1])
    for people in (captioned[caption] for caption in _PERSON_ROWS if caption in captioned):
        names = [f"{person}:{name}" for person, name in zip(people, names, strict=True)]
    wanted = [True] * len(axes)
    if "type" in captioned and "Position" in above[-1]:  # Motive
        types = [normalise(cell) for cell in captioned["type"]]
        kinds = next((kinds for kinds in _KINDS if kinds[0] in types), ("rigidbody",))
        wanted = [
            t in kinds and what == "Position" for t, what in zip(types, above[-1], strict=True)
        ]

    joints: list[tuple[str, Channels]] = []
    for column, cell in enumerate(axes):
        if wanted[column] and column >= starts[0] and (match := _AXIS.fullmatch(cell)):
            channel = match["channel"].lower()
            if not joints or joints[-1][0] != names[column] or channel in joints[-1][1]:
                joints.append((names[column], {}))
            joints[-1][1][channel] = column
    # The frame and the time may be titled in any row. DeepLabCut's frames are its first column.
    lead = list(zip_longest(*(cells[: starts[0]] for cells in [axes, *above])))
    titles = [
        next((cell for cell in cells if find_fields([cell]).keys() & {"frame", "time"}), "")
        for cells in lead
    ]
    if "bodyparts" in captioned and titles and not titles[0]:
        titles[0] = "frame"
    return Header(last, titles + [""] * (len(axes) - len(titles)), joints, markers=True)


def _titled(rows: list[Row]) -> Header | None:
    headers = (_from_titles(*row) for row in rows)
    return max(headers, key=lambda header: len(header.joints), default=None)


def _from_titles(number: int, cells: list[str]) -> Header:
    joints: dict[str, tuple[str, Channels]] = {}
    bare: Channels = {}
    units: dict[int, str] = {}
    titles = [cell[:200].lstrip("# ") for cell in cells]  # numpy.savetxt writes it as a comment
    for column, cell in enumerate(titles):
        split = _UNIT.fullmatch(cell)
        assert split  # the pattern fits any text
        title, units[column] = split[1], (split[2] or split[3] or "").lower()
        if title.lower() in ("x", "y", "z", *_SCORES):
            bare.setdefault(title.lower(), column)
        elif match := next(filter(None, (pattern.fullmatch(title) for pattern in _TITLES)), None):
            _, channels = joints.setdefault(normalise(match["joint"]), (match["joint"], {}))
            channel = match["channel"].lower().translate(str.maketrans("012", "xyz"))
            if channels.setdefault(channel, column) != column:
                raise InputError(f"has two columns for {cell!r}. Rename or delete one.")
    # Of MediaPipe's two sets, that in the image is measured and that in the world is estimated.
    in_image = [joint for key, joint in joints.items() if "world" not in key]
    header = Header(
        number, titles, in_image if len(in_image) >= len(joints) / 2 else [*joints.values()]
    )
    if "joint" in header.fields and len(header.joints) < 3 and {"x", "y"} <= bare.keys():
        header.joints = [("", bare)]  # a long table, with a row for each joint
    stated = {units[c[axis]] for _, c in header.joints for axis in "xyz" if axis in c} - {""}
    if len(stated) > 1:
        raise InputError(f"mixes the units {' and '.join(sorted(stated))}. Use one.")
    header.units = max(stated, default="")
    return header
