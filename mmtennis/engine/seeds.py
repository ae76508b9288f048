"""Make each epoch's randomness a function of the seed and the epoch."""

import numpy as np
import torch
from mmaction.registry import HOOKS
from mmengine.hooks import Hook
from mmengine.runner import Runner


@HOOKS.register_module()
class EpochSeedHook(Hook):
    """A resumed run then equals an unbroken one, where it would replay epoch 1's augmentation."""

    def before_train_epoch(self, runner: Runner) -> None:
        (seed,) = np.random.SeedSequence([runner.seed, runner.epoch, runner.rank]).generate_state(1)
        torch.manual_seed(int(seed))
        sampler = runner.train_dataloader.sampler
        if hasattr(sampler, "seed") and not runner._randomness_cfg.get("diff_rank_seed"):
            sampler.seed = runner.seed  # it was built before a resume restored the seed
