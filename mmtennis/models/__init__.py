"""Layers, backbones and the recognizer, registered in MMAction2's ``MODELS``."""

import mmtennis.upstream  # noqa: F401  (before anything imports mmaction.models)
from mmtennis.models.acam import ACAM, PooledACAM
from mmtennis.models.attentive import AttentiveAAGCN, AttentiveSTGCN
from mmtennis.models.ctrgcn import CTRGCN
from mmtennis.models.ffgcan import FFGCAN
from mmtennis.models.gsa import GSA
from mmtennis.models.moment_head import MomentHead
from mmtennis.models.moment_tcn import MomentTCN
from mmtennis.models.recognizer import SkeletonRecognizer
from mmtennis.models.tcn import MultiScaleTCN
from mmtennis.models.tetam import TETAM

__all__ = [
    "ACAM",
    "CTRGCN",
    "FFGCAN",
    "GSA",
    "TETAM",
    "AttentiveAAGCN",
    "AttentiveSTGCN",
    "MomentHead",
    "MomentTCN",
    "MultiScaleTCN",
    "PooledACAM",
    "SkeletonRecognizer",
]
