"""A table that lists labelled recordings, or parts of them."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

from mmtennis.io.capture import naming
from mmtennis.io.fields import TIME_UNITS
from mmtennis.io.tables import Table
from mmtennis.io.text import clock_time, parse_number
from mmtennis.skeletons.names import normalise
from mmtennis.utils.errors import InputError
from mmtennis.utils.spreadsheet import from_text

REQUIRED_COLUMNS = ("file", "label", "player")
_EDGES = {
    "start": ("start", "begin", "from", "onset"),
    "end": ("end", "stop", "finish", "to"),
    "duration": ("duration",),
    "hit": ("time", "hit", "contact", "impact", "peak"),
}
_WORDS = "|".join(word for words in _EDGES.values() for word in words)
_EDGE = re.compile(rf"(time|t)?(?P<word>{_WORDS})(time)?(?P<unit>{'|'.join(TIME_UNITS)}|)")
_TIME_LIKE = re.compile(
    r"time|frame|start|begin|stop|finish|onset|offset|duration|length|second|minute|^end|end$"
    r"|clock|stamp|interval|^(when|range|span|t[se]|tm(in|ax))$"
    r"|(?<![a-z])(end|from|to|until|in|out|at|t|s|ms|secs?|min|first|last|peak|hit|contact|impact)"
    r"(?![a-z])"
)


@dataclass(frozen=True)
class Listing:
    """One row. ``file`` is relative to the table, and the times are in seconds.

    It gives the ``hit`` of one event, or a stretch from ``start`` to ``end``, or the whole file.
    """

    file: str
    label: str
    player: str
    start: float | None
    end: float | None
    person: str | None
    hit: float | None = None


def _edge(title: str) -> tuple[str, float] | None:
    """Which of start, end, duration and hit a column holds, and the seconds in its unit."""
    if not (match := _EDGE.fullmatch(normalise(title))):
        return None
    edge = next(edge for edge, words in _EDGES.items() if match["word"] in words)
    return edge, TIME_UNITS.get(match["unit"], 1)


def _listing(row: dict[str, str]) -> Listing:
    if empty := [column for column in REQUIRED_COLUMNS if not row.get(column)]:
        raise InputError(f"the {empty[0]} is empty.")
    file, person = row["file"].replace("\\", "/"), row.get("person") or None
    times: dict[str, float] = {}
    for title, cell in row.items():
        if edge := _edge(title):
            time = clock_time(cell) if ":" in cell else parse_number(cell) * edge[1]
            times |= {} if math.isnan(time) else {edge[0]: time}
    start, end = times.get("start"), times.get("end")
    if end is None and "duration" in times:
        end = (start or 0) + times["duration"]
    if start is None and end is None and "hit" in times:
        if times["hit"] < 0:
            raise InputError(f"the time must be seconds from the start, not {times['hit']}.")
        return Listing(file, row["label"], row["player"], None, None, person, times["hit"])
    if start is None or end is None:
        for title, cell in row.items():
            if (
                (_edge(title) or ["hit"])[0] == "hit"
                and re.search(r"\d", cell)
                and _TIME_LIKE.search(title)
            ):
                raise InputError(
                    f"the column {title!r} looks like a time, but is not understood. Give seconds "
                    "in columns called start and end, or in one called time for hits, or rename "
                    "it if it is something else."
                )
    if not 0 <= (start or 0) < (math.inf if end is None else end):
        raise InputError(f"start and end must be rising seconds, not {start} and {end}.")
    return Listing(file, row["label"], row["player"], start, end, person)


def _check_open_ends(listings: list[Listing]) -> None:
    """A row that runs on into one with another label means that a time was not understood."""
    running: dict[tuple[str, str | None], Listing] = {}
    for row in sorted(listings, key=lambda row: row.start or 0):
        earlier = running.get((row.file, row.person))
        if earlier and normalise(earlier.label) != normalise(row.label):
            raise InputError(
                f"{row.file} is both {earlier.label} and {row.label} from {row.start or 0:g} s on. "
                "Give each row its seconds, in columns called start and end."
            )
        if row.end is None:
            running[row.file, row.person] = row


def read_manifest(path: Path) -> list[Listing]:
    with naming(path):
        rows = Table(path, errors="strict").rows()
        for _, cells in rows:
            header = [cell.lower().removesuffix("(s)").strip() for cell in cells]
            if set(REQUIRED_COLUMNS) <= set(header):
                break
        else:
            raise InputError(f"no row names the columns {', '.join(REQUIRED_COLUMNS)}.")
        # Where start and end are named so, no other column stands in for them.
        if {"start", "end"} <= set(header):
            header = ["" if _edge(t) and t not in ("start", "end") else t for t in header]
        listings = []
        for number, cells in rows:
            with naming(f"line {number}"):
                if any(cells[len(header) :]):
                    raise InputError("has more cells than the header. Quote any commas.")
                listings.append(_listing(dict(zip(header, map(from_text, cells), strict=False))))
        if 0 < sum(row.hit is not None for row in listings) < len(listings):
            raise InputError("some rows have the time of a hit, and some do not. Give each one.")
        _check_open_ends([row for row in listings if row.hit is None])
        return listings
