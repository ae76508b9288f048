"""The progress bar of every long loop."""

import sys
from collections.abc import Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def progress(items: Sequence[Item], description: str, at_least: int = 2) -> Iterable[Item]:
    """Show a bar on a terminal's stderr while ``items`` are consumed, if there are that many."""
    if len(items) < at_least or not sys.stderr.isatty():
        return items
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import track

    return track(items, escape(description), console=Console(stderr=True), transient=True)
