"""The commands for the zoo."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from mmtennis.cli import options

app = typer.Typer(help="List, download and publish trained models.", no_args_is_help=True)


@app.command("list")
def list_models() -> None:
    """Show the shipped models and those at $MMTENNIS_ZOO, with their held-out top-1 in %."""
    from mmtennis.zoo.cards import zoo_table
    from mmtennis.zoo.index import entries

    typer.echo(zoo_table(entry.record for entry in entries().values()), nl=False)


@app.command()
def download(name: str, dest: Path = Path()) -> None:
    """Put a model's config, weights and card into a folder."""
    from mmtennis.zoo.index import find

    for path in find(name).download(dest):
        typer.echo(path)


@app.command()
def publish(
    config: options.Config,
    checkpoint: Path,
    name: Annotated[str, Option(help="The model's name in the zoo.")],
    dest: Annotated[Path, Option(help="The folder to serve.")],
    crossval: Annotated[
        Path | None, Option(help="A crossval folder, for a model trained on all players.")
    ] = None,
    licence: str = "not stated",
    limit: Annotated[list[str] | None, Option(help="A limit to state on the card.")] = None,
    command: Annotated[str | None, Option(help="The training command for the card.")] = None,
    settings: options.Settings = None,
) -> None:
    """Score a checkpoint, strip it to its weights, and write its card and index entry."""
    from mmtennis.experiments.configs import load_config
    from mmtennis.experiments.publish import publish
    from mmtennis.zoo.cards import zoo_table

    cfg = load_config(config, settings or ())
    record = publish(cfg, checkpoint, name, dest, crossval, licence, limit or (), command)
    typer.echo(zoo_table([record]))
    typer.echo(f"Serve {dest}, and set MMTENNIS_ZOO to its URL or path.")
