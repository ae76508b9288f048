"""What all plots share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

from mmtennis.utils.files import atomic

PLAIN_TEXT: Any = {"text.parse_math": False}  # a $ in a user's label is a dollar sign


@contextmanager
def figure(path: str | Path, width: float, height: float) -> Iterator[Figure]:
    """A figure of that many inches, saved to ``path`` when the block ends. Needs no display."""
    with rc_context(PLAIN_TEXT):
        canvas = Figure((width, height), layout="constrained")
        yield canvas
        with atomic(path) as temporary:
            canvas.savefig(temporary, dpi=110)
