"""The progress bar of every long loop."""

import sys
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.console import Console

Item = TypeVar("Item")


def progress(items: Sequence[Item], description: str, at_least: int = 2) -> Iterable[Item]:
    """Show a bar on a terminal's stderr while ``items`` are consumed, if there are that many."""
    if len(items) < at_least or not sys.stderr.isatty():
        return items
    from rich.markup import escape
    from rich.progress import track

    return track(items, escape(description), console=_console(), transient=True)


@cache
def _console() -> "Console":
    """One for all bars, so that a video's shows below that of its folder."""
    from rich.console import Console

    return Console(stderr=True)
