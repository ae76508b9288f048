"""Datasets and transforms, registered in MMAction2's ``DATASETS`` and ``TRANSFORMS``."""

import mmtennis.upstream  # noqa: F401  (before anything imports mmaction)
from mmtennis.datasets.base import ClipDataset
from mmtennis.datasets.bodies import RandomBuild, RandomNonEvent
from mmtennis.datasets.camera import RandomCamera
from mmtennis.datasets.court import CourtClipsDataset, MoveNetDataset, PickleballDataset
from mmtennis.datasets.everyday import PennActionDataset, UTDMHADDataset
from mmtennis.datasets.mixture import MixtureSampler
from mmtennis.datasets.own import OwnDataset
from mmtennis.datasets.pivots import RandomPivot
from mmtennis.datasets.pooled import PooledDataset
from mmtennis.datasets.sampler import BalancedSampler
from mmtennis.datasets.skating import FSD30Dataset, FSJump3DDataset, LutzDataset
from mmtennis.datasets.spins import RandomBlur, RandomTurning
from mmtennis.datasets.tennis import Tennis3DDataset, TennisMoCapDataset, THETISDataset
from mmtennis.datasets.transforms import RandomMirror, RandomNoise, RandomPose
from mmtennis.datasets.views import RandomExtent, RandomTracker, RandomView

__all__ = [
    "BalancedSampler",
    "ClipDataset",
    "CourtClipsDataset",
    "FSD30Dataset",
    "FSJump3DDataset",
    "LutzDataset",
    "MixtureSampler",
    "MoveNetDataset",
    "OwnDataset",
    "PennActionDataset",
    "PickleballDataset",
    "PooledDataset",
    "RandomBlur",
    "RandomBuild",
    "RandomCamera",
    "RandomExtent",
    "RandomMirror",
    "RandomNoise",
    "RandomNonEvent",
    "RandomPivot",
    "RandomPose",
    "RandomTracker",
    "RandomTurning",
    "RandomView",
    "THETISDataset",
    "Tennis3DDataset",
    "TennisMoCapDataset",
    "UTDMHADDataset",
]
