"""A table that lists labelled recordings, or parts of them."""

import math
from dataclasses import dataclass
from pathlib import Path

from mmtennis.io.capture import naming
from mmtennis.io.tables import Table, parse_number
from mmtennis.utils.errors import InputError
from mmtennis.utils.spreadsheet import from_text

REQUIRED_COLUMNS = ("file", "label", "player")


@dataclass(frozen=True)
class Listing:
    """One row. ``file`` is relative to the table, and the times are in seconds."""

    file: str
    label: str
    player: str
    start: float | None
    end: float | None
    person: str | None


def _listing(row: dict[str, str]) -> Listing:
    if empty := [column for column in REQUIRED_COLUMNS if not row.get(column)]:
        raise InputError(f"the {empty[0]} is empty.")
    times = [parse_number(row.get(column, "")) for column in ("start", "end")]
    start, end = (None if math.isnan(time) else time for time in times)
    if not 0 <= (start or 0) < (math.inf if end is None else end):
        raise InputError(f"start and end must be rising seconds, not {start} and {end}.")
    file = row["file"].replace("\\", "/")
    return Listing(file, row["label"], row["player"], start, end, row.get("person") or None)


def read_manifest(path: Path) -> list[Listing]:
    with naming(path):
        rows = Table(path, errors="strict").rows()
        for _, cells in rows:
            header = [cell.lower().removesuffix("(s)").strip() for cell in cells]
            if set(REQUIRED_COLUMNS) <= set(header):
                break
        else:
            raise InputError(f"no row names the columns {', '.join(REQUIRED_COLUMNS)}.")
        listings = []
        for number, cells in rows:
            try:
                if any(cells[len(header) :]):
                    raise InputError("has more cells than the header. Quote any commas.")
                listings.append(_listing(dict(zip(header, map(from_text, cells), strict=False))))
            except InputError as error:
                raise InputError(f"line {number}: {error}") from None
        return listings
