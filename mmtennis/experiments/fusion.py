"""Cross-validate a config on several streams, and score the mean of their probabilities."""

import copy
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from mmengine.config import Config

from mmtennis.experiments.configs import LOADERS
from mmtennis.experiments.crossval import (
    PREDICTIONS,
    Protocol,
    cross_validate,
    trial_folders,
    trial_predictions,
    write_summary,
)
from mmtennis.experiments.summaries import LEVELS
from mmtennis.motion.streams import STREAMS
from mmtennis.utils.errors import InputError


def parse_streams(text: str) -> dict[str, float]:
    """From ``"joint=2,bone"`` to each stream's weight."""
    weights = {}
    for item in text.split(","):
        name, equals, number = (part.strip() for part in item.partition("="))
        try:
            weight = float(number) if equals else 1.0
        except ValueError:
            weight = np.nan
        if name not in STREAMS or name in weights or not 0 < weight < np.inf:
            raise InputError(
                f"--streams: {item!r} is no further stream. List some of {', '.join(STREAMS)}, "
                "each with a weight if wanted: joint=2,bone=2,motion."
            )
        weights[name] = weight
    return weights


def _on_stream(cfg: Config, stream: str) -> Config:
    cfg = copy.deepcopy(cfg)
    loaders = filter(cfg.get, LOADERS)
    cfg.merge_from_dict({f"{loader}.dataset.clip.stream": stream for loader in loaders})
    return cfg


def cross_validate_streams(
    cfg: Config, out: Path, name: str, protocol: Protocol, weights: Mapping[str, float], code: str
) -> tuple[Path, dict[str, Any]]:
    """The fusion's folder and summary. Each stream has a folder of its own, as a config would."""
    if "clip" not in cfg.train_dataloader.dataset:
        raise InputError(f"{cfg.filename}: streams need one of mmtennis's datasets.")
    folders, alone = [], {}
    for stream, weight in weights.items():
        is_own = stream == cfg.train_dataloader.dataset.clip.get("stream", "joint")
        folders.append(out / "_".join([name, *[stream] * (not is_own), protocol.name]))
        summary = cross_validate(
            cfg if is_own else _on_stream(cfg, stream), folders[-1], protocol, code
        )
        alone[stream] = dict(weight=weight, **{k: summary[k]["pooled"]["top1"] for k in LEVELS})
    if len(folders) == 1:
        return folders[0], summary
    fused, trials = out / f"{name}_{'+'.join(weights)}_{protocol.name}", []
    for trial, *parts in zip(
        trial_folders(folders[0]), *map(trial_predictions, folders), strict=True
    ):
        scores = np.average([part.scores for part in parts], axis=0, weights=[*weights.values()])
        trials.append(replace(parts[0], scores=scores))
        trials[-1].save(fused / trial.name / PREDICTIONS)
    return fused, write_summary(fused, trials, seeds=protocol.seeds, streams=alone)
