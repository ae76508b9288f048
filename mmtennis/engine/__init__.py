"""The Runner and the hooks that our configs select, and the ``mmtennis://`` scheme."""

import mmtennis.upstream  # noqa: F401  (before anything imports mmaction)
from mmtennis.engine import loading  # noqa: F401
from mmtennis.engine.checkpoints import BestCheckpointHook
from mmtennis.engine.compile import CompileBackboneHook
from mmtennis.engine.guards import DataGuardHook
from mmtennis.engine.keep_close import KeepCloseHook
from mmtennis.engine.muon import MuonAdamW
from mmtennis.engine.records import ResultsHook
from mmtennis.engine.runner import SkeletonRunner
from mmtennis.engine.seeds import EpochSeedHook
from mmtennis.engine.weights import WeightsGuardHook

__all__ = [
    "BestCheckpointHook",
    "CompileBackboneHook",
    "DataGuardHook",
    "EpochSeedHook",
    "KeepCloseHook",
    "MuonAdamW",
    "ResultsHook",
    "SkeletonRunner",
    "WeightsGuardHook",
]
