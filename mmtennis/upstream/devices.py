"""Repairs to MMEngine's assumption that there is a GPU."""

from typing import Any

from mmengine.device import get_device
from mmengine.dist import utils as dist_utils
from mmengine.model import MMDistributedDataParallel
from mmengine.optim import OptimWrapper
from mmengine.registry import OPTIM_WRAPPERS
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

    MMDistributedDataParallel.__init__ = init
    dist_utils._init_dist_pytorch = start_gloo


def allow_amp_on_cpu() -> None:
    """``--amp`` asserts on a CPU. There, the recognizer's ``precision`` decides instead."""
    if get_device() != "cpu":
        return

    class UnscaledOptimWrapper(OptimWrapper):
        def __init__(self, loss_scale: Any = None, **kwargs: Any) -> None:
            super().__init__(**kwargs)

    OPTIM_WRAPPERS.register_module("AmpOptimWrapper", force=True, module=UnscaledOptimWrapper)
