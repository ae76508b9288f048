"""Draw training samples so that every class comes up equally often."""

from collections.abc import Iterator

import numpy as np
from mmaction.registry import DATA_SAMPLERS
from mmengine.dataset import DefaultSampler


@DATA_SAMPLERS.register_module()
class BalancedSampler(DefaultSampler):
    """An epoch of the usual length, in which rare classes repeat and common ones are thinned.

    THETIS has three groundstrokes to a volley, and a model that sees them so learns to answer
    "groundstroke" when in doubt.
    """

    def __iter__(self) -> Iterator[int]:
        labels = np.array([sample["label"] for sample in self.dataset.data_list])
        rng = np.random.default_rng([self.seed, self.epoch])  # the same on every rank
        classes = np.unique(labels)
        share = -(-self.total_size // len(classes))
        drawn = [np.resize(rng.permutation(np.flatnonzero(labels == c)), share) for c in classes]
        order = rng.permutation(np.concatenate(drawn))
        return iter(order[self.rank : self.total_size : self.world_size].tolist())
