"""The commands for models."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from mmtennis.cli import options
from mmtennis.experiments.scripts import WORKING, analysis_tool, run_stock_script
from mmtennis.utils.errors import InputError

PASS_THROUGH = dict(allow_extra_args=True, ignore_unknown_options=True)


def _run_stock(name: str, arguments: list[str]) -> None:
    sys.argv[1:] = arguments
    run_stock_script(name)


def train(context: typer.Context) -> None:
    """Run MMAction2's train.py on a config file, or on a shipped config by name."""
    _run_stock("train", context.args)


def test(context: typer.Context) -> None:
    """Run MMAction2's test.py on a config and a checkpoint."""
    _run_stock("test", context.args)


def tool(context: typer.Context) -> None:
    """Run one of MMAction2's analysis tools, such as confusion_matrix, with its own arguments."""
    name, *arguments = context.args or ["--help"]
    if name in ("-h", "--help"):
        typer.echo(f"Usage: mmtennis tool {{{','.join(WORKING)}}} [ARGUMENTS]")
    else:
        _run_stock(analysis_tool(name), arguments)


def crossval(
    config: options.Config,
    trials: Annotated[int, Option(help="Random 70/15/15 splits of the players.")] = 5,
    folds: Annotated[int | None, Option(help="Folds by player, in place of trials.")] = None,
    seed: Annotated[int, Option(help="Draws the splits.")] = 0,
    seeds: Annotated[int, Option(help="How often to train on each split.")] = 1,
    streams: Annotated[
        str | None, Option(help="Train on each and fuse them: joint,bone or joint=2,bone=2,motion.")
    ] = None,
    compare: Annotated[str | None, Option(help="A second config for the same splits.")] = None,
    out: Annotated[Path, Option(help="Gets a folder per config.")] = Path("work_dirs/crossval"),
    settings: options.Settings = None,
) -> None:
    """Train and test with players held out, several times. Run it again to resume."""
    from mmtennis.experiments.code import training_digest
    from mmtennis.experiments.configs import load_config
    from mmtennis.experiments.crossval import Protocol, compare_runs, cross_validate
    from mmtennis.experiments.fusion import cross_validate_streams, parse_streams
    from mmtennis.experiments.summaries import headline

    protocol, weights = Protocol(trials, folds, seed, seeds), streams and parse_streams(streams)
    configs: dict[str, Any] = {}
    for path in filter(None, [config, compare]):
        name, cfg = Path(path).stem, load_config(path, settings or ())
        configs[f"{name}_compared" if name in configs else name] = cfg, training_digest(cfg)
    folders = []
    for name, (cfg, code) in configs.items():
        if weights:
            folder, summary = cross_validate_streams(cfg, out, name, protocol, weights, code)
        else:
            folder = out / f"{name}_{protocol.name}"
            summary = cross_validate(cfg, folder, protocol, code)
        typer.echo(f"{headline(summary)}\nWrote {folder / 'summary.md'}\n")
        folders.append(folder)
    if compare:
        typer.echo(compare_runs(*folders))


def export(
    model: Annotated[str, Argument(help="A zoo name or a checkpoint.")],
    out: Annotated[Path | None, Option(help="By default, a free name in this folder.")] = None,
) -> None:
    """Write an ONNX file that carries its labels and preprocessing, checked against PyTorch."""
    from mmtennis.runtime.export import export_onnx
    from mmtennis.runtime.locate import locate
    from mmtennis.runtime.network import Network
    from mmtennis.utils.files import free_paths

    weights, _ = locate(model)
    if weights is None:
        raise InputError(f"{model}: is already ONNX.")
    if out and out.suffix != ".onnx":
        raise InputError(f"{out}: --out must end in .onnx.")
    path = out or free_paths(Path(), Path(model).stem, [".onnx"])[0]
    error = export_onnx(Network.load(weights), path)
    typer.echo(f"Wrote {path}. Its logits differ from PyTorch's by {error:.1e}.")


def finetune(
    source: Annotated[Path, Argument(help="A folder of corrected results, or a table of hits.")],
    model: Annotated[str | None, Option(help="The zoo model or weights to start from.")] = None,
    out: Annotated[Path | None, Option(help="By default, a free name in this folder.")] = None,
    settings: options.Settings = None,
) -> None:
    """Teach a model your corrections or your own hit times. One player is enough."""
    from mmtennis.experiments.finetune import finetune
    from mmtennis.utils.files import free_paths

    if out and (out.suffix != ".safetensors" or out.exists()):
        raise InputError(f"{out}: --out must be a new file that ends in .safetensors.")
    path = out or free_paths(Path(), "tuned", [".safetensors"])[0]
    typer.echo("Training takes about half a minute.")
    counts = finetune(source, path, model, settings or ())
    typer.echo(f"Learned from {', '.join(f'{n} {label}' for label, n in counts.items())}.")
    typer.echo(f"Wrote {path}. Use it with: mmtennis analyze FILE --model {path}")
