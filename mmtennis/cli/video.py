"""The commands for videos, cameras and streams."""

import re
import signal
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from threading import Event
from typing import Annotated

import numpy as np
import typer
from typer import Argument, Option

from mmtennis import InputError, load_model, load_people
from mmtennis.cli import options
from mmtennis.cli.console import complain
from mmtennis.io import find_recordings, save_motion
from mmtennis.io.capture import naming
from mmtennis.io.video import VIDEO_SUFFIXES
from mmtennis.utils.files import free_paths


def poses(
    videos: Annotated[list[Path], Argument(help="Videos, or folders of them.")],
    out: Annotated[Path, Option(help="A folder, or the name of one .npz file.")] = Path("results"),
    person: options.Person = None,
    dims: Annotated[int, Option(help="2 for pixels, or 3 for a rough estimate in metres.")] = 2,
) -> None:
    """Save the players' poses as OUT/<stem>.npz, which every other command reads.

    A bad file does not stop the others, and makes the exit code 1.
    """
    jobs, failed = list(_jobs(videos, out)), False
    if out.suffix.lower() == ".npz" and len(jobs) > 1:
        raise InputError(f"{out}: one file holds one video's poses. Give --out a folder.")
    for video, place in jobs:
        try:
            _save_poses(video, place, person, dims)
        except (InputError, OSError) as error:
            complain(error)
            failed = True
    if failed:
        raise typer.Exit(1)


def _save_poses(video: Path, place: Path, person: str | None, dims: int) -> None:
    if video.suffix.lower() not in VIDEO_SUFFIXES:
        raise InputError(f"{video}: is no video. Give one of {', '.join(VIDEO_SUFFIXES)}.")
    people = load_people(video, person=person, dims=dims)

    def holds_the_same(path: Path) -> bool:
        with suppress(InputError):
            saved, new = ([p.keypoints for p in each] for each in (load_people(path), people))
            return np.array_equal(saved, new, equal_nan=True)
        return False

    if place.suffix.lower() != ".npz":
        (place,) = free_paths(place, video.stem, [".npz"], reusable=holds_the_same)
    save_motion(people, place)
    main = people[0]
    typer.echo(f"{video}: {len(people)} player(s), {main.duration:.1f} s at {main.fps:g} Hz")
    if main.footage and main.footage.note:
        typer.echo(main.footage.note)
    typer.echo(f"Wrote {place}")


def _jobs(given: Iterable[Path], out: Path) -> Iterator[tuple[Path, Path]]:
    """Each video with the folder for its poses. Subfolders stay, since they may name classes."""
    for path in given:
        if not path.is_dir():
            yield path, out
            continue
        if not (found := [p for p in find_recordings(path) if p.suffix.lower() in VIDEO_SUFFIXES]):
            raise InputError(f"{path}: holds no video ({', '.join(VIDEO_SUFFIXES)}).")
        yield from ((video, out / video.parent.relative_to(path)) for video in found)


def live(
    source: Annotated[
        str, Argument(help="A camera's number, a stream's address, or a file to play in real time.")
    ],
    model: options.Model = None,
    hand: options.Hand = None,
) -> None:
    """Print strokes as they happen, until the source ends or Ctrl-C is pressed."""
    from mmtennis.analysis.live import watch
    from mmtennis.video.feeds import live_frames

    loaded, stopped, count = load_model(model), Event(), 0
    # Ctrl-C ends the frames, so that the strokes of the last second still come out.
    usual = signal.signal(signal.SIGINT, lambda *_: stopped.set())
    frames = takewhile(lambda _: not stopped.is_set(), live_frames(source))
    name = re.sub(r"//[^/]*@", "//", source)  # a camera's address may hold its password
    try:
        with naming(name):
            typer.echo(f"Watching {name}. Press Ctrl-C to stop.", err=True)
            for peak, player, stroke in watch(loaded, frames, hand):
                typer.echo(
                    f"{peak:8.2f} s  player {player}  {stroke.label}  {stroke.confidence:.2f}"
                )
                count += 1
    finally:
        signal.signal(signal.SIGINT, usual)
    typer.echo(f"{count} stroke(s).", err=True)
