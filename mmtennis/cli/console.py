"""Printing. Users' names are never read as markup."""

from collections.abc import Iterable, Sequence
from typing import Any

import typer


def complain(error: object) -> None:
    typer.secho(f"error: {error}", fg="red", err=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Print aligned columns, however wide they are."""
    lines = [[str(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for number, line in enumerate(lines):
        text = "  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True))
        typer.secho(text.rstrip(), bold=number == 0 or None)
