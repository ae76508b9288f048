"""The ``mmtennis`` command: parsing and printing. Each command imports what it needs itself."""

import io
import sys

import typer

from mmtennis.cli import compare, data, recordings, training, video, zoo
from mmtennis.cli.console import complain
from mmtennis.cli.imports import importing
from mmtennis.utils.errors import InputError

app = typer.Typer(
    help="Find tennis strokes and skating jumps in recordings, and train models that do.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(importing(recordings.analyze))
app.command()(importing(recordings.classify))
app.command()(importing(compare.compare))
app.command()(compare.report)
app.command()(importing(recordings.explain))
app.command()(video.poses)
app.command()(importing(video.live))
for script in (training.train, training.test, training.tool):
    app.command(context_settings=training.PASS_THROUGH, add_help_option=False)(script)
app.command()(importing(training.finetune))
app.command()(training.crossval)
app.command()(importing(training.export))
app.add_typer(zoo.app, name="zoo")
app.add_typer(data.app, name="data")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a file's name need not be valid text
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="mmtennis")
    except (InputError, OSError) as error:
        complain(error)
        sys.exit(1)
