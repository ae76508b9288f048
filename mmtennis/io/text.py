"""Read text files in numbered blocks of lines, so that an hour of capture is never held as text."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path

import numpy as np

from mmtennis.utils.errors import InputError

Line = tuple[int, str]  # the line's number, and its text
BLOCK_LINES = 4096


def read_lines(path: Path, errors: str = "replace") -> Iterator[Line]:
    """The lines that are not blank. By default, a stray byte in a comment or a name is harmless."""
    with path.open(encoding="utf-8-sig", errors=errors) as file:
        for number, line in enumerate(file, 1):
            if "\0" in line:
                raise InputError("is not UTF-8 text. Check its suffix, or save it as UTF-8.")
            if not line.isspace():
                yield number, line


def blocks(lines: Iterable[Line]) -> Iterator[list[Line]]:
    lines = iter(lines)
    while block := list(islice(lines, BLOCK_LINES)):
        yield block


def parse_number(text: str) -> float:
    """A number with a decimal point or a decimal comma. An empty cell, or ``N/A``, is NaN."""
    text = text.strip()
    if text.upper() in ("", "NA", "N/A", "#N/A", "NULL", "NONE"):
        return np.nan
    try:
        return float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        raise InputError(
            f"{text[:40]!r} is not a number. Write numbers without units or thousands separators."
        ) from None


def clock_time(cell: str) -> float:
    """Seconds, from ``1:02.5``, ``0 days 00:01:02.5`` or an ISO date and time."""
    text = cell.strip().replace(",", ".").removeprefix("0 days ")
    try:
        if "-" in text:
            return datetime.fromisoformat(text).timestamp()
        if text.count(":") <= 2:
            return sum(float(part) * 60**place for place, part in enumerate(text.split(":")[::-1]))
    except (ValueError, OverflowError):
        pass
    raise InputError(f"{cell[:40]!r} is not a time. Write seconds, or hours:minutes:seconds.")


def parse_cells(number: int, cells: Iterable[str]) -> list[float]:
    """The numbers in the cells of line ``number``."""
    try:
        return [parse_number(cell) for cell in cells]
    except InputError as error:
        raise InputError(f"line {number}: {error}") from None


def spaced_numbers(block: list[Line], width: int) -> np.ndarray:
    """Parse lines of ``width`` numbers between white space."""
    try:
        values = np.loadtxt([line for _, line in block], comments=None, ndmin=2)
        if values.shape == (len(block), width):
            return values
    except ValueError:
        pass  # the slow way allows more, and names the line
    rows = []
    for number, line in block:
        if len(cells := line.split()) != width:
            raise InputError(
                f"line {number} holds {len(cells)} values, not {width}. "
                "The file is cut off or damaged: export it again."
            )
        rows.append(parse_cells(number, cells))
    return np.array(rows)
