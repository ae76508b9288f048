"""Open a training config by path or by name."""

import copy
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from uuid import uuid4

from mmaction.registry import DATASETS
from mmengine.config import Config, DictAction
from mmengine.registry import init_default_scope
from mmengine.runner import Runner

import mmtennis.plugin  # noqa: F401
from mmtennis.utils.errors import InputError
from mmtennis.utils.paths import config_path

LOADERS = ("train_dataloader", "val_dataloader", "test_dataloader")


def load_config(config: str | Path, options: Sequence[str] = ()) -> Config:
    """Read a config file or a shipped config, with overrides as ``--cfg-options`` takes them.

    A key that starts with ``dataset.`` applies to all three dataloaders.
    """
    path = Path(config) if Path(config).is_file() else Path(config_path(str(config)))
    try:
        cfg = Config.fromfile(path)
    except Exception as error:  # a config is a program, and can fail in any way
        raise InputError(f"{path}: not a config that loads ({error!r}).") from error
    for option in options:
        key, equals, text = option.partition("=")
        if not equals:
            raise InputError(f"{option!r} is no setting. Write it as key=value.")
        value: Any = DictAction._parse_iterable(text)
        keys = [f"{loader}.{key}" for loader in LOADERS if cfg.get(loader)]
        cfg.merge_from_dict(dict.fromkeys(keys if key.startswith("dataset.") else [key], value))
    if not cfg.get("train_dataloader"):
        raise InputError(f"{path}: has no train_dataloader. Give a whole training config.")
    return cfg


def build_datasets(cfg: Config, **overrides: Any) -> dict[str, Any]:
    """The config's datasets by subset."""
    init_default_scope("mmaction")
    return {
        loader.partition("_")[0]: DATASETS.build({**cfg[loader].dataset, **overrides})
        for loader in LOADERS
        if cfg.get(loader)
    }


def build_runner(cfg: Config, **settings: Any) -> Runner:
    """One of several Runners in this process. Under the same name they would share their state."""
    name = f"run_{uuid4().hex[:8]}"
    return Runner.from_cfg(Config({**copy.deepcopy(cfg), "experiment_name": name, **settings}))
