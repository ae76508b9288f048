"""A trained network with what it says about itself, on either back end."""

from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol, Self

import numpy as np

from mmtennis.motion import Motion
from mmtennis.motion.clips import mirror
from mmtennis.motion.moments import STEP, follow_body, moment_channels
from mmtennis.motion.take import Take, prepare
from mmtennis.sports.events import split_style
from mmtennis.utils.errors import InputError
from mmtennis.utils.progress import progress
from mmtennis.zoo.info import ModelInfo

if TYPE_CHECKING:
    from mmtennis.runtime.network import Network

POSITIONS_PER_BATCH = 4096
"""Frames times joints. Larger batches fall out of a CPU's cache and get slower."""
GPU_POSITIONS_PER_BATCH = 2**17
"""A GPU's time for a small batch is mostly that of launching its kernels."""
CHUNK, CONTEXT = 1800, 120
"""Frames scored in one run, and given to it on either side: more than a model ever looks at."""


class Runtime(Protocol):
    info: ModelInfo

    def run(self, clips: np.ndarray) -> list[np.ndarray]: ...

    @property
    def on_cpu(self) -> bool: ...


class MomentScores(NamedTuple):
    """For each step, the logits of a ``peak`` (S,) and of side and class (S, 2, K) ``joint``ly,
    and the logarithm of the ``pace`` (S,), which is 0 in real time or if a model cannot tell."""

    peak: np.ndarray
    joint: np.ndarray
    pace: np.ndarray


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
        self.info, self.clip, self.task = runtime.info, runtime.info.clip, runtime.info.task
        # The label of each of the network's classes. Several styles share one.
        classes = self.info.labels
        owners = [split_style(name)[0] for name in classes] if self.task.learned else classes
        self.labels = tuple(dict.fromkeys(owners))
        self.class_labels = np.array(owners)[:, None] == np.array(self.labels)
        self._load_2d = load_2d and cache(load_2d)

    def __repr__(self) -> str:
        return f"Model({self.name!r}, {self.clip.dims}D, labels={list(self.labels)})"

    def suited_to(self, motion: Motion) -> Self:
        """This model, or the default 2D model in place of the default 3D one."""
        if motion.dims == self.clip.dims:
            return self
        if self._load_2d:
            return self._load_2d()
        example = self.task.sport.models.get(motion.dims)
        raise InputError(
            f"{motion.source}: is {motion.dims}D, and {self.name} takes {self.clip.dims}D. "
            f"Use a {motion.dims}D model{f', such as {example}' if example else ''}."
        )

    def find_clips(self, motion: Motion, side: str | None) -> tuple[Take, np.ndarray, bool]:
        """A recording of one action as datasets see it: its take, anchors and mirroring."""
        take = prepare(motion, self.clip.layout)
        anchors = self.task.anchors(take, self.clip)
        mirrored = self.task.is_mirrored(take, self.clip.layout, anchors, side)
        return take, anchors, mirrored and self.clip.mirror

    def predict(self, clips: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Probabilities (N, K) and class activation maps (N, K, T', V) of normalised clips."""
        positions = POSITIONS_PER_BATCH if self.runtime.on_cpu else GPU_POSITIONS_PER_BATCH
        step = max(positions // (clips.shape[1] * clips.shape[2]), 1)
        starts = progress(range(0, len(clips), step), "Classifying", at_least=10)
        outputs = [self.runtime.run(clips[start : start + step]) for start in starts]
        logits, maps = map(np.concatenate, zip(*outputs, strict=True))
        return self.probabilities(self._finite(logits)) @ self.class_labels, maps

    def score_moments(self, take: Take) -> MomentScores:
        """The mean for the take and its mirror image, so that either side gets the same answer."""
        channels = moment_channels(take, self.clip.layout)
        padded = np.concatenate([channels, channels[-1:][: len(channels) % STEP]])
        parts = []
        for start in progress(range(0, len(padded), CHUNK), "Finding events", at_least=10):
            first = max(start - CONTEXT, 0)
            part = padded[None, first : start + CHUNK + CONTEXT]
            clip = follow_body(part, self.clip.layout, spin=self.clip.spin)
            both = mirror(clip.repeat(2, axis=0), self.clip.layout, np.array([False, True]))
            maps = self._finite(self.runtime.run(both)[1][..., 0])
            parts.append(maps[:, :, (start - first) // STEP :][:, :, : CHUNK // STEP])
        maps, end = np.concatenate(parts, axis=2) / 2, 1 + 2 * len(self.info.labels)
        plain, mirrored = maps[:, 1:end].reshape(2, 2, len(self.info.labels), -1)
        joint = (plain + mirrored[::-1]).transpose(2, 0, 1)
        return MomentScores(maps[:, 0].sum(0), joint, maps[:, end:].sum((0, 1)))

    def _finite(self, logits: np.ndarray) -> np.ndarray:
        if not np.isfinite(logits).all():
            raise InputError(f"{self.name}: gives NaN. Its weights, or the positions, are damaged.")
        return logits

    def probabilities(self, logits: np.ndarray) -> np.ndarray:
        """The calibrated softmax of each row of ``logits``."""
        odds = np.exp((logits - logits.max(1, keepdims=True)) / self.info.temperature)
        return odds / odds.sum(1, keepdims=True)

    @cached_property
    def network(self) -> "Network":
        """The model in PyTorch."""
        from mmtennis.runtime.network import Network

        if self.weights is None:
            raise InputError(f"{self.name}: this needs the checkpoint, not its ONNX export.")
        return Network.load(self.weights)
