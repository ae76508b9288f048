"""Draw samples so that no dataset, class or scene drowns the others."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any

import numpy as np
from mmaction.registry import DATA_SAMPLERS
from mmengine.dataset import DefaultSampler


def balance(samples: Sequence[dict[str, Any]]) -> np.ndarray:
    """Each sample's probability.

    A dataset gets its ``share``. Within it, a class counts by the root of its size, and so does a
    player within the class: thirty strokes of one scene teach far less than thirty scenes.
    """
    groups = defaultdict(list)
    for index, sample in enumerate(samples):
        groups[sample.get("part", 0), sample["label"]].append(index)
    weights, parts = np.zeros(len(samples)), np.array([s.get("part", 0) for s in samples])
    for members in groups.values():
        players = [samples[index]["origin"].player for index in members]
        counts = Counter(players)
        within = np.array([counts[player] ** -0.5 for player in players])
        weights[members] = within / within.sum() * len(members) ** 0.5
    weights *= [sample.get("share", 1) for sample in samples] / np.bincount(parts, weights)[parts]
    return weights / weights.sum()


@DATA_SAMPLERS.register_module()
class MixtureSampler(DefaultSampler):
    """An epoch is ``epoch_size`` samples, drawn by :func:`balance`, however small the dataset."""

    def __init__(self, dataset: Any, epoch_size: int, **kwargs: Any) -> None:
        super().__init__(dataset, **kwargs)
        self.num_samples = ceil(epoch_size / self.world_size)
        self.probabilities = balance(dataset.data_list)

    def __iter__(self) -> Iterator[int]:
        rng = np.random.default_rng([self.seed, self.epoch, self.rank])
        drawn = rng.choice(len(self.probabilities), self.num_samples, p=self.probabilities)
        return iter(drawn.tolist())
