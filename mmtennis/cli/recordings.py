"""The commands for recordings."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from mmtennis import InputError, load_model, load_motion
from mmtennis.analysis.results import Analysis
from mmtennis.cli import options
from mmtennis.cli.console import complain, print_table
from mmtennis.io import find_recordings
from mmtennis.io.capture import MIN_CONFIDENCE
from mmtennis.io.results import is_result

MOST_ROWS = 40
Out = Annotated[Path, Option(help="The folder for the results.")]


def _print(analysis: Analysis) -> None:
    typer.echo(f"{analysis.source}: {analysis.describe()}")
    strokes = analysis.strokes
    if strokes:
        rows = [
            [f"{time:7.2f}" for time in (s.start, s.peak, s.end)]
            + [
                s.label,
                f"{s.confidence:.2f}",
                s.hand,
                f"{s.wrist_speed:.1f}" if s.wrist_speed else "",
            ]
            for s in strokes[:MOST_ROWS]
        ]
        print_table(["  start", "   peak", "    end", "stroke", "confidence", "hand", "m/s"], rows)
    if len(strokes) > MOST_ROWS:
        typer.echo(f"... and {len(strokes) - MOST_ROWS} more")
    counts = [f"{count} {label}" for label, count in analysis.counts.items() if count]
    typer.echo(", ".join(counts) or "No stroke was found.")


def analyze(
    context: typer.Context,
    files: Annotated[list[Path], Argument(help="Recordings, or folders of them.")],
    model: options.Model = None,
    out: Out = Path("results"),
    player: Annotated[str | None, Option(help="The main player's name, for the overview.")] = None,
    hand: options.Hand = None,
    fps: options.Fps = None,
    units: options.Units = None,
    up: options.Up = None,
    person: options.Person = None,
    layout: options.Layout = None,
    dims: options.Dims = None,
    joint: options.Joints = None,
    min_confidence: options.MinConfidence = MIN_CONFIDENCE,
) -> None:
    """Find and name each stroke, and write OUT/<stem>.html, .json and .csv.

    A bad file does not stop the others, and makes the exit code 1.
    """
    from mmtennis.report.outputs import write_analysis
    from mmtennis.report.overview import write_overview

    reading, loaded = options.reading_options(context.params), load_model(model)
    paths, failures = [], 0
    for file in files:
        found = [p for p in find_recordings(file) if not is_result(p)] if file.is_dir() else [file]
        if not found:
            complain(f"{file}: holds no recording.")
            failures += 1
        paths += found
    for path in dict.fromkeys(paths):
        try:
            analysis = loaded.analyze(load_motion(path, **reading), hand)
            written = write_analysis(analysis, out, person, batch=paths, player=player)
        except (InputError, OSError) as error:
            complain(error)
            failures += 1
        else:
            _print(analysis)
            typer.echo("\n".join([*written.notes, f"Wrote {written.page} with .json and .csv\n"]))
    for note in write_overview(out):
        typer.echo(note)
    if failures:
        raise typer.Exit(1)


def explain(
    context: typer.Context,
    file: Annotated[Path, Argument(help="A recording.")],
    at: Annotated[float | None, Option(help="The stroke's peak in seconds.")] = None,
    label: Annotated[str | None, Option(help="The class, if not the predicted one.")] = None,
    block: Annotated[int, Option(help="The backbone's block; -1 is the last.")] = -1,
    model: options.Model = None,
    out: Out = Path("results"),
    hand: options.Hand = None,
    fps: options.Fps = None,
    up: options.Up = None,
    person: options.Person = None,
    layout: options.Layout = None,
    dims: options.Dims = None,
    joint: options.Joints = None,
    min_confidence: options.MinConfidence = MIN_CONFIDENCE,
) -> None:
    """Draw which joints and frames decided one stroke, as a PNG and a GIF."""
    from mmtennis.report.skeletons import animate_explanation, plot_explanation
    from mmtennis.utils.files import free_paths

    motion = load_motion(file, **options.reading_options({**context.params, "units": None}))
    explanation = load_model(model).explain(motion, at, label, block, hand)
    picture, animation = free_paths(out, f"{file.stem}-explained", (".png", ".gif"))
    plot_explanation(picture, explanation)
    animate_explanation(animation, explanation)
    typer.echo(f"{explanation.label}: {explanation.scores[explanation.label]:.2f}")
    typer.echo(f"Wrote {picture} and {animation}")
