"""The commands for stored results."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from mmtennis import InputError, load_model
from mmtennis.cli import options
from mmtennis.cli.batch import Batch
from mmtennis.cli.console import complain, print_table
from mmtennis.cli.recordings import Out
from mmtennis.io.capture import MIN_CONFIDENCE
from mmtennis.io.results import Results, find_results, read_results, results_file
from mmtennis.utils.files import readable

if TYPE_CHECKING:
    from mmtennis.report.comparison import Comparison, Difference

Side = Annotated[Path, Argument(help="A recording, its results, or a folder of either.")]


def _stored(path: Path) -> list[Path]:
    return find_results(path) if path.is_dir() else list(filter(None, [results_file(path)]))


def _row(difference: "Difference") -> list[str]:
    measure, (first, second) = difference.measure, difference.spreads
    assert first and second  # it stands out
    digits = measure.decimals
    spreads = [
        f"{s.typical:.{digits}f} ({s.low:.{digits}f} to {s.high:.{digits}f})"
        for s in (first, second)
    ]
    change = f"{round(second.typical, digits) - round(first.typical, digits):+.{digits}f}"
    return [f"  {measure.title}, {measure.unit}", *spreads, change]


def _print(comparison: "Comparison") -> None:
    for pairing in comparison.pairings:
        counts = " and ".join(str(len(events)) for events in pairing.events)
        typer.echo(f"{pairing.label} ({pairing.players}; {counts} {comparison.sport.noun}s)")
        if rows := [
            _row(difference) for difference in pairing.differences if difference.stands_out
        ]:
            print_table(["  typical (spread)", *comparison.names, "change"], rows)
        elif all(difference.stands_out is None for difference in pairing.differences):
            typer.echo("  Too few are measured on both sides to tell.")
        else:
            typer.echo("  Nothing differs by more than its spread.")
    for sentence in comparison.left_out:
        typer.echo(sentence)


def compare(
    context: typer.Context,
    a: Side,
    b: Side,
    out: Out = Path("results"),
    player: Annotated[str | None, Option(help="Compare only this player, by name or id.")] = None,
    model: options.Model = None,
    hand: options.Hand = None,
    fps: options.Fps = None,
    units: options.Units = None,
    up: options.Up = None,
    axes: options.Axes = None,
    person: options.Person = None,
    layout: options.Layout = None,
    dims: options.Dims = None,
    joint: options.Joints = None,
    min_confidence: options.MinConfidence = MIN_CONFIDENCE,
) -> None:
    """Play the typical strokes of A and B side by side, and list what differs.

    Recordings are analysed first, and their results go to OUT too.
    """
    from mmtennis.report import comparison
    from mmtennis.report.naming import side_names
    from mmtennis.report.outputs import write_analysis
    from mmtennis.report.rerun import measure_corrected

    stored = {side: _stored(side) for side in (a, b)}
    batch = Batch([s for s in stored if not stored[s]], options.reading_options(context.params))
    loaded = load_model(model) if batch.paths else None

    def results_of(side: Path) -> list[Results]:
        found = [read_results(path) for path in stored[side]]
        for results in found:
            measure_corrected(results)
        for path in batch.paths:
            if loaded and not stored[side] and path.is_relative_to(side):
                with batch.carrying_on():
                    analysis = loaded.analyze(batch.load(path), hand)
                    found.append(write_analysis(analysis, out, person, batch=batch.paths).results)
        if not found:
            raise typer.Exit(1)  # the batch has said why
        return found

    compared = comparison.compare(results_of(a), results_of(b), side_names(a, b), player)
    page = comparison.write_comparison(compared, out, (a, b))
    _print(compared)
    typer.echo(f"Wrote {readable(page)}")
    batch.finish()


def report(
    folder: Annotated[Path, Argument(help="A folder of results.")] = Path("results"),
) -> None:
    """Take in the corrections in FOLDER, and write its pages and overview again.

    It needs neither the recordings nor a model.
    """
    from mmtennis.report.outputs import rewrite
    from mmtennis.report.overview import write_overview

    if not (paths := find_results(folder, below=False)):
        raise InputError(f"{folder}: holds no results. Name the folder that analyze wrote to.")
    failures = 0
    for path in paths:
        try:
            typer.echo(" ".join(rewrite(path)))
        except InputError as error:
            complain(error)
            failures += 1
    for note in write_overview(folder):
        typer.echo(note)
    if failures:
        raise typer.Exit(1)
