"""The data pipeline, and whole epochs through tools/train.py."""

import json
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from mmaction.datasets import PoseDataset
from mmengine.config import Config
from mmengine.dataset import pseudo_collate
from torch.utils.data import DataLoader

from benchmarks import peers
from benchmarks.measure import Setup, process, seconds, versus
from mmtennis.experiments.configs import build_datasets, load_config
from mmtennis.experiments.pickles import to_pickle
from mmtennis.simulation import write_dataset
from mmtennis.utils.markdown import table

TRAIN = Path(__file__).parents[1] / "train.py"
EPOCH_CLIPS, EPOCHS = 128, 3


@cache
def _data(folder: Path) -> tuple[str, ...]:
    write_dataset(folder / "strokes", trials=1, strokes=5)
    return "dataset.type=Tennis3DDataset", f"dataset.root={folder / 'strokes'}"


def _config(name: str, setup: Setup, options: Sequence[str] = ()) -> Config:
    return load_config(name, [*_data(setup.folder), *options])


@cache
def _stock_dataset(setup: Setup, frames: int) -> dict[str, Any]:
    """The same strokes as a pose pickle, behind the stock pipeline."""
    path = setup.folder / f"strokes_{frames}.pkl"
    to_pickle(_config("ffgcan_tennis_mocap", setup, [f"dataset.clip.frames={frames}"]), path)
    return dict(ann_file=str(path), split="train", pipeline=peers.pipeline(frames))


def pipeline(setup: Setup) -> str:
    """Training data pipeline, 15 joints: samples per second"""
    rows = []
    for frames in (64,) if setup.quick else (16, 64, 200, 350):
        cfg = _config("ffgcan_s_tennis_mocap", setup, [f"dataset.clip.frames={frames}"])
        rates = []
        for data in (PoseDataset(**_stock_dataset(setup, frames)), build_datasets(cfg)["train"]):
            loader = DataLoader(data, 32, shuffle=True, collate_fn=pseudo_collate)
            rates.append(len(data) / seconds(partial(list, loader)))
        rows.append([frames, f"{rates[0]:.0f}", f"{rates[1]:.0f} ({rates[1] / rates[0]:.0f}x)"])
    return table(["Frames", "Stock, no augmentation", "Ours, with augmentation"], rows)


def _train(name: str, cfg: Config, setup: Setup) -> tuple[float, float]:
    """Seconds per epoch after the first, by the run's own log, and from start to finish."""
    folder = setup.folder / f"epoch_{name}"
    folder.mkdir()
    cfg.val_dataloader = cfg.val_cfg = cfg.val_evaluator = None
    cfg.train_cfg.max_epochs, cfg.train_dataloader.dataset.indices = EPOCHS, EPOCH_CLIPS
    cfg.train_dataloader.batch_size, cfg.default_hooks.logger.interval = 64, 1
    cfg.train_dataloader.sampler = dict(type="DefaultSampler", shuffle=True)
    cfg.log_processor = dict(window_size=1)
    cfg.dump(folder / "config.py")
    total, _ = process(TRAIN, folder / "config.py", "--work-dir", folder / "run")
    log = map(json.loads, next(folder.glob("run/*/vis_data/scalars.json")).read_text().splitlines())
    return sum(step["time"] for step in log if step["epoch"] > 1) / (EPOCHS - 1), total


def epoch(setup: Setup) -> str:
    """tools/train.py on 128 clips of 64x15, batch 64: seconds (and times faster than ST-GCN++)"""
    runs = {}
    for name in peers.BACKBONES:
        cfg = _config("stgcn_tennis_mocap", setup)
        cfg.model = peers.model(name, "body15")
        cfg.train_dataloader.dataset = dict(type="PoseDataset", **_stock_dataset(setup, 64))
        runs[name] = _train(name, cfg, setup)
    longer = ["dataset.clip.frames=64", "model.backbone.num_frames=64"]
    runs["FFGCAN"] = _train("FFGCAN", _config("ffgcan_tennis_mocap", setup, longer), setup)
    runs["ffgcan_s"] = _train("ffgcan_s", _config("ffgcan_s_tennis_mocap", setup), setup)
    rows = [
        [name, *(versus(t, peer, 1) for t, peer in zip(times, runs["ST-GCN++"], strict=True))]
        for name, times in runs.items()
    ]
    return table(["Model", "One epoch", "Three, from start to finish"], rows)
