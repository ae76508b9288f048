"""Fine-tune on a few recordings without forgetting the many that the weights came from."""

from typing import Any

import torch
from mmaction.registry import HOOKS
from mmengine.hooks import Hook
from mmengine.runner import Runner
from torch import Tensor, nn

from mmtennis.engine.state import bare_model

KEY = "starting_weights"


@HOOKS.register_module()
class KeepCloseHook(Hook):
    """After each step, pulls the weights back towards those of ``load_from``, if there is one.

    What the new data keeps asking for outweighs the pull, and all else stays as it was. So do the
    statistics of BatchNorm, which one player's recordings would skew.

    Args:
        pull: The share of the way back per step, as a multiple of the learning rate.
    """

    def __init__(self, pull: float = 20) -> None:
        self.pull = pull
        self.start: dict[str, Tensor] = {}

    def after_load_checkpoint(self, runner: Runner, checkpoint: dict[str, Any]) -> None:
        tensors = checkpoint.get(KEY, {}) if runner._resume else checkpoint["state_dict"]
        weights = dict(bare_model(runner).named_parameters())
        # What starts afresh is still the model's own tensor, and has nothing to stay close to.
        self.start = {
            name: tensors[name].to(weight.device, copy=True)
            for name, weight in weights.items()
            if name in tensors and tensors[name].data_ptr() != weight.data_ptr()
        }
        self.is_whole = self.start.keys() == weights.keys()

    def before_save_checkpoint(self, runner: Runner, checkpoint: dict[str, Any]) -> None:
        if self.start and "optimizer" in checkpoint:
            checkpoint[KEY] = self.start

    def before_train_iter(self, runner: Runner, batch_idx: int, data_batch: Any = None) -> None:
        if self.start and self.is_whole:
            for module in runner.model.modules():
                if isinstance(module, nn.modules.batchnorm._BatchNorm):
                    module.eval()

    @torch.no_grad()
    def after_train_iter(
        self, runner: Runner, batch_idx: int, data_batch: Any = None, outputs: Any = None
    ) -> None:
        share = min(self.pull * runner.optim_wrapper.get_lr()["lr"][0], 1)
        for name, weight in bare_model(runner).named_parameters():
            if name in self.start:
                weight.lerp_(self.start[name], share)
