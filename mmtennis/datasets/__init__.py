"""Datasets and transforms, registered in MMAction2's ``DATASETS`` and ``TRANSFORMS``."""

import mmtennis.upstream  # noqa: F401  (before anything imports mmaction)
from mmtennis.datasets.base import ClipDataset
from mmtennis.datasets.camera import RandomCamera
from mmtennis.datasets.own import OwnDataset
from mmtennis.datasets.pooled import PooledDataset
from mmtennis.datasets.sampler import BalancedSampler
from mmtennis.datasets.skating import FSD30Dataset, LutzDataset
from mmtennis.datasets.tennis import Tennis3DDataset, TennisMoCapDataset, THETISDataset
from mmtennis.datasets.transforms import RandomMirror, RandomNoise, RandomPose

__all__ = [
    "BalancedSampler",
    "ClipDataset",
    "FSD30Dataset",
    "LutzDataset",
    "OwnDataset",
    "PooledDataset",
    "RandomCamera",
    "RandomMirror",
    "RandomNoise",
    "RandomPose",
    "THETISDataset",
    "Tennis3DDataset",
    "TennisMoCapDataset",
]
