"""A loaded model, and what can be asked of it."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from mmtennis.apis.analysis import analyze
from mmtennis.apis.stream import Stream
from mmtennis.errors import InputError
from mmtennis.motion import Motion
from mmtennis.motion.strokes import is_left_handed
from mmtennis.motion.take import Take, prepare
from mmtennis.progress import progress
from mmtennis.results import Analysis, Classification, Explanation
from mmtennis.zoo.info import ModelInfo

if TYPE_CHECKING:
    from mmtennis.apis.network import Network

POSITIONS_PER_BATCH = 4096
"""Frames times joints. Larger batches fall out of a CPU's cache and get slower."""


class Runtime(Protocol):
    info: ModelInfo

    def run(self, clips: np.ndarray) -> list[np.ndarray]: ...


class Model:
    """What :func:`mmtennis.load_model` returns.

    Wherever a method takes ``hand``, ``"left"`` or ``"right"`` overrides the inferred racket hand.
    """

    def __init__(
        self,
        name: str,
        runtime: Runtime,
        weights: Path | None,
        load_2d: Callable[[], "Model"] | None = None,
    ) -> None:
        self.name, self.runtime, self.weights = name, runtime, weights
        self.info, self.labels, self.clip = runtime.info, runtime.info.labels, runtime.info.clip
        self._load_2d = load_2d and cache(load_2d)

    def __repr__(self) -> str:
        return f"Model({self.name!r}, {self.clip.dims}D, labels={list(self.labels)})"

    def classify(self, motion: Motion, hand: str | None = None) -> Classification:
        """Name a recording of one stroke, or of repeats of one, whose scores are averaged."""
        model = self.suited_to(motion)
        take, anchors, left_handed = model.find_clips(motion, hand)
        scores, _ = model.predict(model.clip.cut(take, anchors, left_handed))
        return Classification(dict(zip(model.labels, scores.mean(0).tolist(), strict=True)))

    def analyze(self, motion: Motion, hand: str | None = None) -> Analysis:
        """Find and classify each stroke of an uncut recording."""
        return analyze(self.suited_to(motion), motion, hand)

    def stream(
        self, joint_names: Sequence[str], fps: float, hand: str | None = None, **options: Any
    ) -> Stream:
        """Analyze frames as they come. ``options`` are those of :class:`Motion`."""
        return Stream(self, joint_names, fps, hand, **options)

    def explain(
        self,
        motion: Motion,
        at: float | None = None,
        label: str | None = None,
        block: int = -1,
        hand: str | None = None,
    ) -> Explanation:
        """Show which joints and frames decided one clip.

        Args:
            at: The stroke's peak in seconds. By default, the clip that scores highest.
            label: The class to explain. By default, the predicted one.
            block: The backbone's block to take Grad-CAM at.
        """
        from mmtennis.apis.explain import explain

        return explain(self.suited_to(motion), motion, at, label, block, hand)

    def suited_to(self, motion: Motion) -> "Model":
        """This model, or the default 2D model in place of the default 3D one."""
        if motion.dims == self.clip.dims:
            return self
        if self._load_2d:
            return self._load_2d()
        raise InputError(
            f"{motion.source}: is {motion.dims}D, and {self.name} takes {self.clip.dims}D. "
            f"Use a {motion.dims}D model, such as {'tennis_2d' if motion.dims == 2 else 'tennis'}."
        )

    def find_clips(self, motion: Motion, hand: str | None) -> tuple[Take, np.ndarray, bool]:
        """A recording of one action as datasets see it: its take, anchors and handedness."""
        take = prepare(motion, self.clip.layout)
        anchors = self.clip.anchors(take)
        left = bool(self.clip.window) and is_left_handed(take, self.clip.layout, anchors, hand)
        return take, anchors, left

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
        from mmtennis.apis.network import Network

        if self.weights is None:
            raise InputError(f"{self.name}: this needs the checkpoint, not its ONNX export.")
        return Network(self.weights)
