"""``tools/test.py --show-dir`` for skeletons. The stock hook draws video frames."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from mmaction.registry import HOOKS
from mmengine.hooks import Hook
from mmengine.runner import Runner

from mmtennis.datasets import ClipDataset
from mmtennis.utils.errors import InputError


@HOOKS.register_module()
class ClipPictureHook(Hook):
    """Draws every ``interval``-th test clip as poses, with its label and the model's answer.

    The arguments are those that ``tools/test.py`` sets.
    """

    def __init__(
        self,
        enable: bool = False,
        out_dir: str | None = None,
        interval: int = 1,
        show: bool = False,
        wait_time: float = 0,
    ) -> None:
        if show:
            raise InputError("--show opens no window for skeletons. Use --show-dir FOLDER.")
        self.folder = Path(out_dir) if enable and out_dir else None
        self.interval = max(interval, 1)

    def before_test(self, runner: Runner) -> None:
        if self.folder:
            self.data = runner.test_dataloader.dataset
            if not isinstance(self.data, ClipDataset):
                raise InputError(f"--show-dir cannot draw a {type(self.data).__name__}.")
            self.indices = {s["origin"]: index for index, s in enumerate(self.data.data_list)}

    def after_test_iter(
        self, runner: Runner, batch_idx: int, data_batch: Any = None, outputs: Sequence[Any] = ()
    ) -> None:
        if not self.folder:
            return
        from mmtennis.report.skeletons import plot_clips

        classes, spec = self.data.classes, self.data.spec
        for sample in outputs:
            if (index := self.indices[sample.origin]) % self.interval == 0:
                (clip,) = self.data.clips([index], np.random.default_rng(index))
                truth = classes[int(sample.gt_label)] if "gt_label" in sample else "unlabelled"
                answer = f"{classes[int(sample.pred_label)]} {sample.pred_score.max():.0%}"
                clips = {f"{sample.origin}: {truth}, predicted {answer}": spec.points(clip)}
                plot_clips(self.folder / f"{index:05}.png", spec.layout, clips)
