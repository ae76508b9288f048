"""Repairs to MMEngine's assumption that there is a GPU."""

import atexit
from typing import Any

from mmengine.device import get_device
from mmengine.dist import utils as dist_utils
from mmengine.model import MMDistributedDataParallel
from mmengine.optim import OptimWrapper
from mmengine.registry import OPTIM_WRAPPERS
from mmengine.runner import Runner
from torch import distributed


def distribute_on_cpu() -> None:
    """The launcher calls ``cuda.set_device``, asks for NCCL and gives DDP a device id."""
    if get_device() != "cpu":
        return
    stock_init = MMDistributedDataParallel.__init__

    def init(self: Any, *args: Any, **kwargs: Any) -> None:
        stock_init(self, *args, **{**kwargs, "device_ids": None})

    def start_gloo(backend: str, init_backend: str = "torch", **kwargs: Any) -> None:
        distributed.init_process_group("gloo", **kwargs)
        atexit.register(
            lambda: distributed.is_initialized() and distributed.destroy_process_group()
        )

    MMDistributedDataParallel.__init__ = init
    dist_utils._init_dist_pytorch = start_gloo


def finish_together() -> None:
    """A rank that exits while gloo still has work aborts, and takes the saving rank with it."""
    stock_call = Runner.call_hook

    def call_hook(self: Runner, name: str, **kwargs: Any) -> None:
        stock_call(self, name, **kwargs)
        if name == "after_run":
            dist_utils.barrier()

    Runner.call_hook = call_hook


def allow_amp_on_cpu() -> None:
    """``--amp`` asserts on a CPU. There, the recognizer's ``precision`` decides instead."""
    if get_device() != "cpu":
        return

    class UnscaledOptimWrapper(OptimWrapper):
        def __init__(self, loss_scale: Any = None, **kwargs: Any) -> None:
            super().__init__(**kwargs)

    OPTIM_WRAPPERS.register_module("AmpOptimWrapper", force=True, module=UnscaledOptimWrapper)
