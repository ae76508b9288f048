"""Reading a Runner's state."""

from typing import Any

from mmengine.model import is_model_wrapper
from mmengine.runner import Runner
from mmengine.runner.base_loop import BaseLoop


def bare_model(runner: Runner) -> Any:
    return runner.model.module if is_model_wrapper(runner.model) else runner.model


def active_datasets(runner: Runner) -> dict[str, Any]:
    """The datasets of this run by subset. Asking the Runner for another would build it."""
    loops = dict(train=runner._train_loop, val=runner._val_loop, test=runner._test_loop)
    return {
        subset: loop.dataloader.dataset
        for subset, loop in loops.items()
        if isinstance(loop, BaseLoop)
    }


def own_imports(cfg: Any) -> tuple[str, ...]:
    """The user's modules among a config's ``custom_imports``."""
    names = (cfg.get("custom_imports") or {}).get("imports") or ()
    names = [names] if isinstance(names, str) else names
    return tuple(name for name in names if name.partition(".")[0] != "mmtennis")
