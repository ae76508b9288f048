"""Turn a training run into a zoo model, in a folder that a static web host can serve."""

import copy
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml
from filelock import FileLock
from mmengine.config import Config

from mmtennis.engine.folder import BEST
from mmtennis.evaluation import Predictions
from mmtennis.evaluation.statistics import fit_temperature
from mmtennis.experiments.configs import LOADERS, build_datasets, build_runner
from mmtennis.experiments.crossval import (
    PREDICTIONS,
    read_summary,
    trial_folders,
    trial_predictions,
)
from mmtennis.experiments.summaries import LEVELS
from mmtennis.runtime.export import export_onnx
from mmtennis.runtime.network import Network
from mmtennis.utils.errors import InputError
from mmtennis.utils.files import cache_dir, sha256, write_text
from mmtennis.utils.paths import RESOURCES
from mmtennis.zoo.cards import card
from mmtennis.zoo.index import FORMAT_VERSION, INDEX, NAME, read_index
from mmtennis.zoo.weights import write_weights

FILES = dict(Config="config.py", Weights="weights.safetensors", README="README.md")
LARGEST_WITH_GRAPH = 500_000
"""Parameters. A ready-made graph starts without torch, and doubles the download."""


def _name_players(cfg: Config, datasets: dict[str, Any]) -> Config:
    """``cfg`` with its held-out players named, so that more data cannot reshuffle them."""
    cfg = Config({key: value for key, value in copy.deepcopy(cfg).items() if key != "work_dir"})
    if datasets["train"].subset == "train" and not hasattr(datasets["train"], "part"):
        held_out = {subset: datasets.get(subset) for subset in ("val", "test")}
        split = {s: data.metainfo["players"] if data else 0 for s, data in held_out.items()}
        for loader in filter(cfg.get, LOADERS):
            cfg[loader].dataset.split = split
    return cfg


def _test(cfg: Config, weights: Path, folder: Path) -> Predictions:
    settings = dict(load_from=str(weights), work_dir=str(folder), log_level="ERROR", resume=False)
    build_runner(cfg, **settings).test()
    return Predictions.load(folder / PREDICTIONS)


def _cross_validated(folder: Path, network: Network) -> Predictions:
    if "streams" in read_summary(folder):
        raise InputError(f"{folder}: scores a fusion of models. Give one stream's folder.")
    other = Network.load(trial_folders(folder)[0] / BEST).info
    ours = network.info
    if (other.model, other.clip, other.labels) != (ours.model, ours.clip, ours.labels):
        raise InputError(f"{folder}: cross-validates another model, so its score does not apply.")
    return Predictions.join(trial_predictions(folder))


def _record(
    name: str, network: Network, tested: Predictions, top1: dict[str, float], protocol: str
) -> dict[str, Any]:
    info = network.info
    frames, joints, _ = info.clip.shape
    length = "any number of frames" if info.clip.follow else f"{frames} frames"
    metrics = {f"Top 1 Accuracy per {level}": round(100 * top1[level], 1) for level in LEVELS}
    data = " + ".join(sorted({player.partition("/")[0] for player in tested.players}))
    return {
        "Name": name,
        "In Collection": "mmtennis",
        "Metadata": {
            "Parameters": sum(parameter.numel() for parameter in network.parameters()),
            "Input": f"{length} of {joints} joints in {info.clip.dims}D",
            "Labels": list(info.labels),
        },
        "Results": [
            {
                "Task": "Skeleton-based Action Recognition",
                "Dataset": data,
                "Protocol": f"{data}, {protocol}",
                "Metrics": metrics,
            }
        ],
    }


def _install(record: dict[str, Any], staged: Path, dest: Path) -> None:
    """The index changes last, so a kill leaves no entry without its files."""
    lock = cache_dir() / "publish.lock"
    with FileLock(lock):
        records = read_index(dest / INDEX) if (dest / INDEX).exists() else []
        shutil.copytree(staged, dest / "zoo" / record["Name"], dirs_exist_ok=True)
        index = {
            "Format Version": FORMAT_VERSION,
            "Collections": [{"Name": "mmtennis"}],
            "Models": [*records, record],
        }
        write_text(dest / INDEX, yaml.safe_dump(index, sort_keys=False, width=100))


def publish(
    cfg: Config,
    checkpoint: Path,
    name: str,
    dest: Path,
    crossval: Path | None = None,
    licence: str = "not stated",
    limits: Sequence[str] = (),
    command: str | None = None,
) -> dict[str, Any]:
    """Add ``checkpoint`` to the zoo in ``dest``, and return its record.

    The score is measured here, on the config's test players. A model that was trained on all
    players takes its score and its calibration from the ``crossval`` folder instead.
    """
    if not NAME.fullmatch(name):
        raise InputError(f"{name!r}: a model's name has only letters, digits, - and _.")
    for index in (dest / INDEX, RESOURCES / INDEX):
        if index.exists() and any(record["Name"] == name for record in read_index(index)):
            raise InputError(f"{index}: already has {name}. Choose another name.")
    if not (crossval or cfg.get("test_dataloader")):
        raise InputError("The config has no test set to score on. Give --crossval.")
    network, datasets = Network.load(checkpoint), build_datasets(cfg)
    command = command or f"python tools/train.py zoo/{name}/config.py"
    cfg, files = _name_players(cfg, datasets), dict(FILES)
    with TemporaryDirectory() as temporary:
        staged = Path(temporary, "model")
        staged.mkdir()
        if crossval:
            tested = _cross_validated(crossval, network)
            network.info = replace(network.info, temperature=round(fit_temperature(tested), 4))
        write_weights(staged / files["Weights"], network.recognizer.state_dict(), network.info)
        if crossval:
            # From the summary: pooling the trials first would merge a recording's repeats.
            summary = read_summary(crossval)
            top1, seeds = {k: summary[k]["pooled"]["top1"] for k in LEVELS}, summary["seeds"]
            protocol = f"cross-validated in {len(summary['test_players']) // seeds} splits"
            protocol += f" with {seeds} seeds" * (seeds > 1)
            scoring = (
                f"This is not the score of these weights, which saw every player. It is {protocol} "
                f"by player, over {len(tested) // seeds} samples. "
                "The confidence is calibrated on those."
            )
        else:
            tested = _test(cfg, staged / files["Weights"], Path(temporary, "test"))
            top1 = {level: float(part.correct.mean()) for level, part in tested.levels().items()}
            players = sorted(set(tested.players))
            protocol = f"{len(players)} held-out players"
            scoring = (
                f"On {len(tested)} samples of {protocol}: {', '.join(players)}.\n\n"
                f"```text\npython tools/test.py zoo/{name}/config.py mmtennis://{name}\n```"
            )
        record = _record(name, network, tested, top1, protocol)
        record["Metadata"] |= {"Training Data": datasets["train"].credit, "Licence": licence}
        if record["Metadata"]["Parameters"] <= LARGEST_WITH_GRAPH:
            files["Graph"] = "graph.onnx"
            export_onnx(network, staged / files["Graph"])
        cfg.temperature = network.info.temperature  # for loaders that drop the weights' metadata
        write_text(staged / files["Config"], cfg.pretty_text)
        write_text(staged / files["README"], card(record, network.info, scoring, command, limits))
        record |= {key: f"zoo/{name}/{file}" for key, file in files.items()}
        record["SHA256"] = {key: sha256(staged / file) for key, file in files.items()}
        _install(record, staged, dest)
    return record
