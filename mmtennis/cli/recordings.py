"""The commands for recordings."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from mmtennis import load_model, load_motion
from mmtennis.cli import options
from mmtennis.cli.batch import Batch
from mmtennis.cli.summary import print_analysis
from mmtennis.io.capture import MIN_CONFIDENCE
from mmtennis.utils.spreadsheet import csv_text

Files = Annotated[list[Path], Argument(help="Recordings, or folders of them.")]
Out = Annotated[Path, Option(help="The folder for the results.")]


def analyze(
    context: typer.Context,
    files: Files,
    model: options.Model = None,
    out: Out = Path("results"),
    player: Annotated[str | None, Option(help="The main player's name, for the overview.")] = None,
    clips: Annotated[bool, Option("--clips", help="Also write a video of each stroke.")] = False,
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
    """Find and name each stroke or jump, and write OUT/<stem>.html, .json and .csv.

    A bad file does not stop the others, and makes the exit code 1.
    """
    from mmtennis.report.outputs import write_analysis
    from mmtennis.report.overview import write_overview

    loaded = load_model(model)
    batch = Batch(files, options.reading_options(context.params))
    for path in batch.paths:
        with batch.carrying_on():
            analysis = loaded.analyze(batch.load(path), hand)
            written = write_analysis(analysis, out, person, batch=batch.paths, player=player)
            print_analysis(analysis)
            if clips:
                from mmtennis.report.clips import write_clips

                typer.echo(write_clips(analysis, written.results))
            typer.echo("\n".join([*written.notes, f"Wrote {written.page} with .json and .csv\n"]))
    for note in write_overview(out):
        typer.echo(note)
    batch.finish()


def classify(
    context: typer.Context,
    files: Files,
    model: options.Model = None,
    hand: options.Hand = None,
    fps: options.Fps = None,
    up: options.Up = None,
    axes: options.Axes = None,
    person: options.Person = None,
    layout: options.Layout = None,
    dims: options.Dims = None,
    joint: options.Joints = None,
    min_confidence: options.MinConfidence = MIN_CONFIDENCE,
) -> None:
    """Name each whole recording, of one action or of repeats of one, and print a CSV table.

    Of several people, the first who does something is named. A bad file does not stop
    the others, and makes the exit code 1.
    """
    from mmtennis.analysis.players import classify_people

    loaded = load_model(model)
    batch = Batch(files, options.reading_options(context.params))
    typer.echo(csv_text([("file", "label", "confidence", "player")]), nl=False)
    for path in batch.paths:
        with batch.carrying_on():
            name, result = classify_people(loaded, batch.load(path), hand)
            row = (str(path), result.label, round(result.confidence, 3), name)
            typer.echo(csv_text([row]), nl=False)
    batch.finish()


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
    axes: options.Axes = None,
    person: options.Person = None,
    layout: options.Layout = None,
    dims: options.Dims = None,
    joint: options.Joints = None,
    min_confidence: options.MinConfidence = MIN_CONFIDENCE,
) -> None:
    """Draw which joints and frames decided one stroke, as a PNG and a GIF."""
    from mmtennis.report.skeletons import animate_explanation, plot_explanation
    from mmtennis.utils.files import free_paths

    motion = load_motion(file, **options.reading_options(context.params))
    explanation = load_model(model).explain(motion, at, label, block, hand)
    picture, animation = free_paths(out, f"{file.stem}-explained", (".png", ".gif"))
    plot_explanation(picture, explanation)
    animate_explanation(animation, explanation)
    typer.echo(f"{explanation.label}: {explanation.scores[explanation.label]:.2f}")
    typer.echo(f"Wrote {picture} and {animation}")
