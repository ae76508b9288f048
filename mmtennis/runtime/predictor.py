"""A trained network with what it says about itself, on either back end."""

from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, Self

import numpy as np

from mmtennis.motion import Motion
from mmtennis.motion.take import Take, prepare
from mmtennis.utils.errors import InputError
from mmtennis.utils.progress import progress
from mmtennis.zoo.info import ModelInfo

if TYPE_CHECKING:
    from mmtennis.runtime.network import Network

POSITIONS_PER_BATCH = 4096
"""Frames times joints. Larger batches fall out of a CPU's cache and get slower."""


class Runtime(Protocol):
    info: ModelInfo

    def run(self, clips: np.ndarray) -> list[np.ndarray]: ...


class Predictor:
    """From a recording to clips, and from clips to probabilities."""

    def __init__(
        self,
        name: str,
        runtime: Runtime,
        weights: Path | None,
        load_2d: Callable[[], Self] | None = None,
    ) -> None:
        self.name, self.runtime, self.weights = name, runtime, weights
        self.info, self.labels, self.clip = runtime.info, runtime.info.labels, runtime.info.clip
        self.task = runtime.info.task
        self._load_2d = load_2d and cache(load_2d)

    def __repr__(self) -> str:
        return f"Model({self.name!r}, {self.clip.dims}D, labels={list(self.labels)})"

    def suited_to(self, motion: Motion) -> Self:
        """This model, or the default 2D model in place of the default 3D one."""
        if motion.dims == self.clip.dims:
            return self
        if self._load_2d:
            return self._load_2d()
        raise InputError(
            f"{motion.source}: is {motion.dims}D, and {self.name} takes {self.clip.dims}D. "
            f"Use a {motion.dims}D model, such as {'tennis_2d' if motion.dims == 2 else 'tennis'}."
        )

    def find_clips(self, motion: Motion, side: str | None) -> tuple[Take, np.ndarray, bool]:
        """A recording of one action as datasets see it: its take, anchors and mirroring."""
        take = prepare(motion, self.clip.layout)
        anchors = self.task.anchors(take, self.clip)
        mirrored = self.task.is_mirrored(take, self.clip.layout, anchors, side)
        return take, anchors, mirrored and self.clip.mirror

    def predict(self, clips: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Probabilities (N, K) and class activation maps (N, K, T', V) of normalised clips."""
        step = max(POSITIONS_PER_BATCH // (clips.shape[1] * clips.shape[2]), 1)
        starts = progress(range(0, len(clips), step), "Classifying", at_least=10)
        outputs = [self.runtime.run(clips[start : start + step]) for start in starts]
        logits, maps = map(np.concatenate, zip(*outputs, strict=True))
        odds = np.exp((logits - logits.max(1, keepdims=True)) / self.info.temperature)
        if not np.isfinite(odds).all():
            raise InputError(f"{self.name}: gives NaN. Its weights, or the positions, are damaged.")
        return odds / odds.sum(1, keepdims=True), maps

    @cached_property
    def network(self) -> "Network":
        """The model in PyTorch."""
        from mmtennis.runtime.network import Network

        if self.weights is None:
            raise InputError(f"{self.name}: this needs the checkpoint, not its ONNX export.")
        return Network.load(self.weights)
