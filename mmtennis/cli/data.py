"""The commands for datasets."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from mmtennis.cli import options
from mmtennis.cli.console import print_table

app = typer.Typer(help="Check and convert datasets.", no_args_is_help=True)
MOST_NOTES = 20


@app.command()
def check(
    config: options.Config,
    out: Annotated[Path, Option(help="The folder for the picture.")] = Path("results"),
    settings: options.Settings = None,
) -> None:
    """Show counts, missing joints, duplicates and leaks, and draw samples. A leak exits with 1."""
    from mmtennis.experiments.configs import load_config
    from mmtennis.experiments.data_check import check_data
    from mmtennis.utils.files import free_paths

    (picture,) = free_paths(out, f"{Path(config).stem}-samples", [".png"])
    report = check_data(load_config(config, settings or ()), picture)
    counts = {**report.counts, ("all", ""): sum(report.counts.values(), Counter())}
    rows = ([*key, *(row[name] for name in report.classes)] for key, row in counts.items())
    print_table(["subset", "player", *report.classes], rows)
    findings = {"Missing joints": report.missing, "Duplicates": report.duplicates}
    for title, notes in {**findings, "Leaks": report.leaks}.items():
        typer.echo("\n  ".join([f"{title}: {len(notes) or 'none'}", *notes[:MOST_NOTES]]))
    typer.echo(f"Wrote {picture}")
    if report.leaks:
        raise typer.Exit(1)


@app.command()
def to_pickle(config: options.Config, pickle: Path, settings: options.Settings = None) -> None:
    """Write a config's clips and splits as MMAction2's pose pickle."""
    from mmtennis.experiments import pickles
    from mmtennis.experiments.configs import load_config

    count = pickles.to_pickle(load_config(config, settings or ()), pickle)
    typer.echo(f"Wrote {count} clips to {pickle}")


@app.command()
def from_pickle(
    pickle: Path,
    folder: Path,
    fps: float = 30,
    layout: Annotated[str | None, Option(help="If not coco17 or ntu25.")] = None,
    player: Annotated[str | None, Option(help="A regex for the player in a clip's name.")] = None,
) -> None:
    """Unpack MMAction2's pose pickle into recordings and a table for OwnDataset."""
    from mmtennis.experiments import pickles

    count = pickles.from_pickle(pickle, folder, fps, layout, player)
    typer.echo(f"Wrote {count} recordings, listed in {folder / pickles.TABLE}")
