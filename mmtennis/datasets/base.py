"""What every dataset shares: from samples to batches of normalised, augmented clips."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from mmaction.structures import ActionDataSample
from mmengine.dataset import BaseDataset

from mmtennis.datasets.moments import MomentCutter
from mmtennis.datasets.splits import SUBSETS, Split
from mmtennis.motion.clips import ClipSpec
from mmtennis.motion.streams import to_stream
from mmtennis.motion.take import RATE, interpolate
from mmtennis.sports import Task
from mmtennis.utils.errors import InputError

WINDOW_SPREAD = 0.15
"""Seconds. The smallest shift that our recipes train with."""


def data_root(folder: str) -> Path:
    """Where the dataset called ``folder`` lives unless a config says otherwise."""
    return Path(os.environ.get("MMTENNIS_DATA") or "data") / folder


@dataclass(frozen=True)
class Origin:
    """Where a sample comes from, as results report it. ``time`` is in seconds."""

    recording: str
    player: str
    time: float = 0.0

    def __str__(self) -> str:
        return f"{self.recording} at {self.time:.2f} s"


class ClipDataset(BaseDataset):
    """A dataset whose pipeline works on whole batches, which is what makes it fast.

    Subclasses list samples, each a dict with an ``origin``, a ``label`` (or ``None``) and the
    fields that :meth:`source` needs. A transform takes and returns a dict of ``keypoint``
    (N, T, V, C), ``spec`` and ``rng``.

    Args:
        subset: ``"train"``, ``"val"``, ``"test"`` or ``"all"``.
        split: Arguments of :class:`Split`.
        clip: Arguments of :class:`ClipSpec`.
        task: The ``sport`` and the ``finder`` of :class:`Task`.
        shift: In training, move each window by up to this many seconds.
        speed: In training, stretch each window by up to this share.
        moments: For ``clip.follow``, further arguments of :class:`MomentCutter`.
        windows: In testing, average the scores of this many windows, spread evenly over
            ``shift`` seconds on either side, or over ``WINDOW_SPREAD`` if that is 0.
    """

    SPORT: str | None = None
    """Where it is not known, windows are taken for tennis, and whole recordings for no sport."""
    classes: tuple[str, ...]
    credit = "The publisher's own recordings."
    """What a model's card says about the data."""

    def __init__(
        self,
        subset: str = "all",
        split: Mapping[str, Any] | None = None,
        clip: Mapping[str, Any] | None = None,
        task: Mapping[str, Any] | None = None,
        shift: float = 0.0,
        speed: float = 0.0,
        moments: Mapping[str, Any] | None = None,
        windows: int = 1,
        pipeline: Sequence[Any] = (),
        test_mode: bool = False,
        indices: int | Sequence[int] | None = None,
        **unknown: Any,
    ) -> None:
        if unknown:
            raise InputError(f"{type(self).__name__} has no setting {min(unknown)!r}.")
        if subset not in (*SUBSETS, "all"):
            raise InputError(f"subset must be train, val, test or all, not {subset!r}.")
        self.subset, self.split = subset, Split.from_dict(split)
        self.spec = ClipSpec.from_dict(clip or {})
        self.task = self.task_from(task, self.spec)
        if not (isinstance(windows, int) and windows >= 1):
            raise InputError(f"windows must be a whole number from 1, not {windows!r}.")
        if windows > 1 and self.spec.follow:
            raise InputError("With clip.follow a model scores every moment, so takes no windows.")
        self.shift, self.speed, self.moments = shift, speed, dict(moments or {})
        reach = (shift or WINDOW_SPREAD) * (windows > 1)
        self.window_delays = np.linspace(-reach, reach, windows)
        super().__init__(
            pipeline=list(pipeline), test_mode=test_mode, indices=indices, serialize_data=False
        )
        if not self.data_list:
            raise InputError(
                f"{type(self).__name__}: the {subset} subset is empty under {self.split}. "
                "Add players or change split."
            )
        players = sorted({sample["origin"].player for sample in self.data_list})
        self._metainfo.update(classes=list(self.classes), players=players)
        self._metainfo.update(clip=self.spec.to_dict(), task=self.task.to_dict())

    @classmethod
    def task_from(cls, settings: Mapping[str, Any] | None, spec: ClipSpec) -> Task:
        sport = cls.SPORT or ("tennis" if spec.window else "none")
        return Task.from_dict({"sport": sport, **(settings or {})}, spec)

    def source(self, sample: dict[str, Any]) -> tuple[np.ndarray, float, bool]:
        """A sample's take (T, V, C), its anchor frame, and whether it is to be mirrored."""
        return sample["channels"], sample["anchor"], sample["mirrored"]

    def clips(
        self, indices: Sequence[int], rng: np.random.Generator, delay: float = 0.0
    ) -> np.ndarray:
        """The joints at ``indices``, ``delay`` seconds later, after the pipeline: (N, T, V, C)."""
        if self.spec.follow:
            return self._marked_clips(indices, rng)[0]
        takes, anchors, mirrored = zip(
            *(self.source(self.data_list[index]) for index in indices), strict=True
        )
        lengths = np.array([len(take) for take in takes])
        offsets = self.spec.offsets(lengths) + delay * RATE
        if not self.test_mode:
            stretch, move = rng.uniform(-1, 1, (2, len(takes), 1))
            offsets = offsets * (1 + self.speed * stretch) + self.shift * RATE * move
        positions = np.clip(np.array(anchors)[:, None] + offsets, 0, lengths[:, None] - 1)
        clips = np.stack([interpolate(*pair) for pair in zip(takes, positions, strict=True)])
        clips = self.spec.normalise(clips, np.array(mirrored))
        clips = self.pipeline(dict(keypoint=clips, spec=self.spec, rng=rng))["keypoint"]
        if clips.shape[1:] != self.spec.shape:
            raise InputError(
                f"{self.data_list[indices[0]]['origin']}: the clip is shaped {clips.shape[1:]}, "
                f"and the clip settings ask for {self.spec.shape}. Set clip.dims to the data's, "
                "or project 3D data with RandomCamera."
            )
        return clips

    def _marked_clips(
        self, indices: Sequence[int], rng: np.random.Generator
    ) -> tuple[np.ndarray, list[dict[str, np.ndarray]]]:
        varied = {} if self.test_mode else dict(self.moments, shift=self.shift, speed=self.speed)
        cutter = MomentCutter(self.spec, self.classes, self.task.sport.background, **varied)
        return cutter.finish(self.pipeline(cutter.cut([self.data_list[i] for i in indices], rng)))

    def _draw(self, indices: Sequence[int], seed: int) -> list[tuple[np.ndarray, Any]]:
        """Each sample's windows (W, T, V, C), and its marks if the model finds events itself."""
        if self.task.learned:
            clips, marks = self._marked_clips(indices, np.random.default_rng(seed))
            return list(zip(clips[:, None], marks, strict=True))
        spec, windows = self.spec, []
        for delay in self.window_delays if self.test_mode else [0.0]:
            clips = self.clips(indices, np.random.default_rng(seed), delay)
            windows.append(to_stream(clips, spec.stream, spec.layout, spec.dims))
        return [(clip, None) for clip in np.stack(windows, axis=1)]

    def __getitems__(self, indices: Sequence[int]) -> list[dict[str, Any]]:
        if self.test_mode:  # a generator per sample: no batch size or rank changes a result
            drawn = [pair for index in indices for pair in self._draw([index], seed=index)]
        else:
            # MMEngine seeds a worker alike in every epoch. PyTorch's own seed for it differs.
            worker = torch.utils.data.get_worker_info()
            seed = int(torch.randint(2**62, ())) + (worker.seed if worker else 0)
            drawn = self._draw(indices, seed)
        items = []
        for index, (clip, marks) in zip(indices, drawn, strict=True):
            sample, packed = self.data_list[index], ActionDataSample()
            packed.origin = sample["origin"]
            if sample["label"] is not None:
                packed.gt_label = torch.tensor([sample["label"]])
            if marks:
                packed.marks = marks
            items.append(dict(inputs=torch.from_numpy(clip[:, None]), data_samples=packed))
        return items

    def __getitem__(self, index: int) -> dict[str, Any]:
        return self.__getitems__([range(len(self))[index]])[0]

    def fingerprint(self) -> str:
        """Changes with the samples, their labels and their first and last frames."""
        digest = hashlib.sha256()
        for sample in self.data_list:
            digest.update(repr((sample["origin"], sample["label"])).encode())
            if "channels" in sample:
                digest.update(sample["channels"][[0, -1]].tobytes())
        return digest.hexdigest()
