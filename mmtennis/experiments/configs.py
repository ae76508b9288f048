"""Open a training config by path or by name."""

import copy
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any
from uuid import uuid4

from mmaction.registry import DATASETS, RUNNERS
from mmengine.config import Config, DictAction
from mmengine.registry import init_default_scope
from mmengine.runner import Runner

import mmtennis.plugin  # noqa: F401
from mmtennis.engine.runner import select_runner
from mmtennis.utils.errors import InputError
from mmtennis.utils.paths import config_path

LOADERS = ("train_dataloader", "val_dataloader", "test_dataloader")


def _look_in(*folders: Path) -> None:
    """Let users' modules import from there. Python does so for a script, but not for a command."""
    for folder in map(str, map(Path.resolve, folders)):
        if folder not in sys.path:
            sys.path.append(folder)


def _describe(error: BaseException) -> str:
    """The error, with its place if that is in a user's module."""
    error = error.__cause__ or error
    frames = traceback.extract_tb(error.__traceback__)
    own = [f for f in frames if f.name == "<module>" and "site-packages" not in f.filename]
    return repr(error) + (f" in {own[-1].filename}, line {own[-1].lineno}" if own else "")


def import_own(module: str) -> None:
    """Import a user's module, by name or by path, so that what it defines is registered."""
    is_file = module.endswith(".py")
    _look_in(Path(module).parent if is_file else Path())
    try:
        import_module(Path(module).stem if is_file else module)
    except Exception as error:
        raise InputError(f"{module}: cannot be imported ({_describe(error)}).") from error


def read_config(config: str | Path) -> Config:
    """Read a config file or a shipped config. Its own modules may lie here or beside it."""
    path = Path(config) if Path(config).is_file() else Path(config_path(str(config)))
    _look_in(Path(), path.parent)
    try:
        return Config.fromfile(path)
    except Exception as error:  # a config is a program, and can fail in any way
        raise InputError(f"{path}: not a config that loads ({_describe(error)}).") from error


def load_config(config: str | Path, options: Sequence[str] = ()) -> Config:
    """Read a training config, with overrides as ``--cfg-options`` takes them.

    A key that starts with ``dataset.`` applies to all three dataloaders.
    """
    cfg = read_config(config)
    for option in options:
        key, equals, text = option.partition("=")
        if not equals:
            raise InputError(f"{option!r} is no setting. Write it as key=value.")
        value: Any = DictAction._parse_iterable(text)
        keys = [f"{loader}.{key}" for loader in LOADERS if cfg.get(loader)]
        cfg.merge_from_dict(dict.fromkeys(keys if key.startswith("dataset.") else [key], value))
    if not cfg.get("train_dataloader"):
        raise InputError(f"{cfg.filename}: has no train_dataloader. Give a whole training config.")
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
    cfg = Config({**copy.deepcopy(cfg), "experiment_name": name, **settings})
    select_runner(cfg)
    return RUNNERS.build(cfg)
