"""Delimited text as spreadsheets save it: any of three delimiters, decimal commas, blank rows."""

import csv
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from mmtennis.io.capture import check_size, naming
from mmtennis.io.text import Line, blocks, parse_number, read_lines
from mmtennis.utils.errors import InputError

Row = tuple[int, list[str]]  # the line's number, and its cells
Readers = Mapping[Any, Callable[[str], float]]  # for columns of text
HEAD_ROWS = 50  # a header is looked for this far down
_WHOLE_CELL = re.compile(r'[^\t;,]*|"[^"]*"|[-+]?\d*,\d+(e[-+]?\d+)?', re.IGNORECASE)


def is_number(cell: str) -> bool:
    """Whether ``cell`` holds a number, or marks a missing one."""
    try:
        parse_number(cell)
    except InputError:
        return False
    return True


def _delimiter(lines: list[str]) -> str:
    """The one that yields most cells with no other in them, a decimal comma aside."""

    def whole_cells(delimiter: str) -> int:
        split = (line.split(delimiter, 40) for line in lines if delimiter in line)
        return sum(bool(_WHOLE_CELL.fullmatch(cell.strip())) for cells in split for cell in cells)

    return max("\t;,", key=whole_cells)


class Table:
    """A delimited file, read lazily. A row is one line."""

    def __init__(self, path: Path, errors: str = "replace") -> None:
        self.path, self.errors = path, errors
        self.delimiter = _delimiter([line for _, line in islice(self.lines(), HEAD_ROWS)])

    def lines(self, after: int = 0, before: int | None = None) -> Iterator[Line]:
        """The lines between two line numbers that hold something."""
        for number, line in read_lines(self.path, self.errors):
            if number == before:
                break
            if number > after and line.lstrip('\t;," \n') and not line.startswith("sep="):
                yield number, line

    def rows(self, after: int = 0) -> Iterator[Row]:
        return ((number, self.cells(number, line)) for number, line in self.lines(after))

    def head(self, after: int = 0, count: int = HEAD_ROWS) -> list[Row]:
        return list(islice(self.rows(after), count))

    def cells(self, number: int, line: str) -> list[str]:
        try:
            reader = csv.reader([line], delimiter=self.delimiter, skipinitialspace=True)
            return [cell.strip() for cell in next(reader)]
        except csv.Error as error:
            raise InputError(f"line {number} is no row of a table ({error}).") from None

    def numbers(
        self, columns: Sequence[int], width: int, after: int, before: int | None, readers: Readers
    ) -> np.ndarray:
        """Those columns of the rows below a header ``width`` cells wide. Empty cells are NaN."""
        parts, frames = [], 0
        lines = (line for line in self.lines(after, before) if not line[1].startswith("# "))
        for block in blocks(lines):
            frames += len(block)
            check_size(frames, len(columns) // 3)
            self._check_decimal_marks(block, [c for c in columns if c not in readers])
            try:
                parts.append(self._parse_in_bulk(block, columns, width, readers))
            except ValueError:  # the slow way allows more, and names the line
                parts.append(
                    np.array([self._parse(*line, columns, width, readers) for line in block])
                )
        if not parts:
            raise InputError("has a header but no rows. It is cut off: export it again.")
        return np.concatenate(parts)

    def _check_decimal_marks(self, block: list[Line], columns: Sequence[int]) -> None:
        """Where numbers hold both marks, one separates thousands, and 1,234 is ambiguous."""
        text = "".join(line for _, line in block)
        if "." not in text or ('"' if self.delimiter == "," else ",") not in text:
            return
        marks: set[str] = set()
        for number, line in block:
            cells = self.cells(number, line)
            numbers = "".join(cells[column] for column in columns if column < len(cells))
            marks.update(mark for mark in ".," if mark in numbers)
            if len(marks) == 2:
                raise InputError(
                    f"line {number}: the numbers hold both points and commas. "
                    "Save them with one decimal mark and no thousands separators."
                )

    def _parse_in_bulk(
        self, block: list[Line], columns: Sequence[int], width: int, readers: Readers
    ) -> np.ndarray:
        bar = self.delimiter
        lines = []
        for _, line in block:
            cells = line.rstrip(f"{bar} \n")
            lacking = width - 1 - cells.count(bar)
            is_cut = not line.endswith("\n") and line.count(bar) < width - 1
            if lacking < 0 or is_cut or '"' in line:
                raise ValueError
            if bar != ",":
                cells = cells.replace(",", ".")
            if bar * 2 in cells:  # twice, as neighbouring gaps share a delimiter
                cells = cells.replace(bar * 2, f"{bar}nan{bar}").replace(bar * 2, f"{bar}nan{bar}")
            lines.append("nan" * cells.startswith(bar) + cells + f"{bar}nan" * lacking)
        return np.loadtxt(
            lines, delimiter=bar, usecols=columns, converters=readers, comments=None, ndmin=2
        )

    def _parse(
        self, number: int, line: str, columns: Sequence[int], width: int, readers: Readers
    ) -> list[float]:
        cells = self.cells(number, line)
        if any(cells[width:]):
            raise InputError(
                f"line {number} has {len(cells)} cells under a header of {width}. "
                "With decimal commas, separate the cells by semicolons."
            )
        if len(cells) <= max(columns) and not line.endswith("\n"):
            raise InputError(f"is cut off in line {number}. Export it again, or delete that line.")
        cells += [""] * (width - len(cells))
        with naming(f"line {number}"):
            return [readers.get(column, parse_number)(cells[column]) for column in columns]
