"""The recordings that one command was given. A bad one does not stop the others."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import typer

from mmtennis import InputError, Motion, load_people
from mmtennis.cli.console import complain
from mmtennis.io import find_recordings
from mmtennis.io.results import is_result


class Batch:
    """``paths`` are the ``files``, with each folder replaced by the recordings below it."""

    def __init__(self, files: Sequence[Path], reading: dict[str, Any]) -> None:
        self.failed = False
        found: list[Path] = []
        for file in files:
            with self.carrying_on():
                found += _recordings(file)
        self.paths, self.reading = list(dict.fromkeys(found)), reading
        if len(files) > 1 or self.paths != list(files):
            # Among several, --fps is meant for those that have no rate.
            self.reading = reading | dict(fps=None, default_fps=reading["fps"])

    @contextmanager
    def carrying_on(self) -> Iterator[None]:
        """Report a bad file in one line, and remember it for the exit code."""
        try:
            yield
        except (InputError, OSError) as error:
            complain(error)
            self.failed = True

    def load(self, path: Path) -> list[Motion]:
        people = load_people(path, **self.reading)
        if self.reading.get("default_fps") not in (None, people[0].fps):
            typer.echo(
                f"{path}: keeps its own {people[0].fps:g} Hz. To override that with --fps, "
                "name it alone.",
                err=True,
            )
        return people

    def finish(self) -> None:
        if self.failed:
            raise typer.Exit(1)


def _recordings(file: Path) -> list[Path]:
    if not file.is_dir():
        return [file]
    if not (found := [path for path in find_recordings(file) if not is_result(path)]):
        raise InputError(f"{file}: holds no recording.")
    return found
