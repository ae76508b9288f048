"""The progress bar of every long loop."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def progress(items: Sequence[Item], description: str) -> Iterable[Item]:
    """Show a bar on stderr while ``items`` are consumed, if stderr is a terminal."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import track

    console = Console(stderr=True)
    hidden = not console.is_terminal or len(items) < 2
    return track(items, escape(description), console=console, transient=True, disable=hidden)
