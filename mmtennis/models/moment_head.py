"""A head that says, for every moment, whether an event peaks there, its class and its side."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from mmaction.models.heads import BaseHead
from mmaction.registry import MODELS
from torch import Tensor, nn
from torch.nn import functional as F

from mmtennis.motion.moments import CLEAR

PEAK_WIDTH, CLASS_REACH, BACKGROUND_GAP = 2.5, 7, 13
"""Frames: the deviation of a peak's target, how far from it the class is taught, and how far from
it the background is."""
PEAK_WEIGHT, BACKGROUND_WEIGHT = 8.0, 0.3
"""Of those two losses, against the class's."""
PACE_TOLERANCE = 0.3
"""An error in the pace's logarithm counts in its square up to this. Players differ by as much."""


def _stack(data_samples: list[Any], key: str, like: Tensor) -> Tensor:
    values = np.array([sample.marks[key] for sample in data_samples])
    return torch.as_tensor(values, dtype=like.dtype, device=like.device)


def _steps(features: Tensor) -> Tensor:
    """(N, M, C, T, V) to (N, T, C)."""
    return features.mean((1, 4)).transpose(1, 2)


def _mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / weights.sum().clamp(min=1)


@MODELS.register_module()
class MomentHead(BaseHead):
    """Scores classes and sides jointly: a left-hander's forehand is near a right-hander's backhand.

    A sample with ``marks`` (see ``datasets.moments``) trains every moment. Any other trains the
    answer for the whole clip, as under a stock head.

    Args:
        pace: Also learn each event's pace against real time, which tells slow motion.
    """

    def __init__(
        self, num_classes: int, in_channels: int, pace: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(num_classes, in_channels, **{"topk": 1, "average_clips": "prob", **kwargs})
        self.peak = nn.Linear(in_channels, 1)
        self.fc = nn.Linear(in_channels, 2 * num_classes)
        self.pace = nn.Linear(in_channels, 1) if pace else None
        nn.init.constant_(self.peak.get_parameter("bias"), -2.5)  # peaks are rare

    def carry_over(
        self, stored: Mapping[str, Tensor], before: Sequence[str], now: Sequence[str]
    ) -> dict[str, Tensor]:
        """The ``fc`` of a head for the classes ``before``, rearranged for those ``now``.

        A new class starts as the mean of the old ones, which still tells the two sides apart.
        """
        result = {}
        for key in ("fc.weight", "fc.bias"):
            old = stored[key].unflatten(0, (2, len(before)))
            rows = [old[:, before.index(name)] if name in before else old.mean(1) for name in now]
            result[key] = torch.stack(rows, dim=1).flatten(0, 1)
        return result

    def moments(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """From (N, M, C, T, V), logits of a peak (N, T) and of side and class (N, T, 2, K)."""
        steps = _steps(x)
        n, t, _ = steps.shape
        return self.peak(steps)[..., 0], self.fc(steps).reshape(n, t, 2, self.num_classes)

    def maps(self, x: Tensor) -> Tensor:
        """Those logits as one array (N, 1 + 2 K, T, 1), which is what an export gives.

        With ``pace``, its logarithm follows as one more channel.
        """
        layers, steps = filter(None, [self.peak, self.fc, self.pace]), _steps(x)
        return torch.cat([layer(steps) for layer in layers], dim=2).transpose(1, 2)[..., None]

    def forward(self, x: Tensor, focus: Tensor | float = 0.0, **kwargs: Any) -> Tensor:
        """The clip's logits (N, K): its moments', weighted by how likely a peak is at each."""
        peaks, joint = self.moments(x)
        return (joint.logsumexp(2) * (peaks + focus).softmax(1)[..., None]).sum(1)

    def _frames(self, data_samples: list[Any], steps: int, like: Tensor) -> Tensor:
        """The clip's frame in the middle of each step."""
        stride = len(data_samples[0].marks["counted"]) / steps
        return (torch.arange(steps, device=like.device) + 0.5) * stride - 0.5

    def predict(self, feats: Tensor, data_samples: list[Any], **kwargs: Any) -> list[Any]:
        """A marked clip is asked about its anchor, which is background unless a peak is near."""
        if "marks" not in data_samples[0]:
            return super().predict(feats, data_samples)
        frames = self._frames(data_samples, feats.shape[3], feats)
        away = frames - _stack(data_samples, "anchor", feats)[:, None]
        scores = self(feats, focus=-0.5 * (away / CLASS_REACH) ** 2).softmax(1)
        near = away.abs() <= CLASS_REACH + _stack(data_samples, "slack", feats)[:, None]
        peak = (self.moments(feats)[0].sigmoid() * near).amax(1, keepdim=True)
        trust = (peak / CLEAR).clamp(max=1)
        scores = trust * scores + (1 - trust) * _stack(data_samples, "background", feats)
        return self.predict_by_feat(scores.clamp(min=1e-9).log(), data_samples)

    def loss(self, feats: Tensor, data_samples: list[Any], **kwargs: Any) -> dict[str, Tensor]:
        if "marks" not in data_samples[0]:
            return super().loss(feats, data_samples)
        peaks, joint = self.moments(feats)
        n, t = peaks.shape
        marks = {key: _stack(data_samples, key, peaks) for key in data_samples[0].marks}
        frames = self._frames(data_samples, t, peaks)
        counted = marks["counted"].reshape(n, t, -1).amin(2)
        seen, is_event = counted > 0, marks["is_event"][:, None]

        # Where a mark is unsure, the model's own best moment near it is taken for the peak.
        away, slack = (frames - marks["anchor"][:, None]).abs(), marks["slack"][:, None] + 0.1
        likely = peaks.detach() - 0.5 * (away / slack) ** 2 - 1e3 * (away > slack + 1)
        peak = torch.where(marks["slack"] > 2, frames[likely.argmax(1)], marks["anchor"])
        away = (frames - peak[:, None]).abs()
        target = is_event * torch.exp(-0.5 * (away / PEAK_WIDTH) ** 2)
        misses = F.binary_cross_entropy_with_logits(peaks, target, reduction="none")

        # A mark may allow several classes, and either side: the likelihood sums over them.
        log_p = joint.flatten(2).log_softmax(2)
        sides = torch.stack([marks["usual"], 1 - marks["usual"]], dim=1)
        allowed = (sides[:, :, None] * marks["classes"][:, None]).flatten(1)
        wrong = -(log_p + (allowed[:, None] + 1e-9).log()).logsumexp(2)
        wrong = torch.lerp(wrong, -log_p.mean(2), self.label_smooth_eps)
        background = marks["background"].repeat(1, 2)[:, None]
        elsewhere = seen & ((away > BACKGROUND_GAP) | (is_event == 0))
        during = seen * is_event * (away < CLASS_REACH)
        losses = dict(
            loss_peak=PEAK_WEIGHT * (misses * counted * (1 + 2 * target)).mean(),
            loss_cls=_mean(wrong, during),
            loss_background=BACKGROUND_WEIGHT * _mean(-(log_p * background).sum(2) / 2, elsewhere),
        )
        if self.pace:
            said, pace = self.pace(_steps(feats))[..., 0], marks["pace"].log()[:, None].expand(n, t)
            errors = F.smooth_l1_loss(said, pace, reduction="none", beta=PACE_TOLERANCE)
            losses["loss_pace"] = _mean(errors, during * marks["real_time"][:, None])
        return losses
