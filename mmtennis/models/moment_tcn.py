"""A temporal convolution over whole poses, for clips of any length."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from mmaction.registry import MODELS
from mmengine.model import BaseModule
from torch import Tensor, nn
from torch.nn import functional as F

from mmtennis.models.graph import build_graph, parents_of
from mmtennis.models.insertion import check_clips
from mmtennis.motion.moments import CHANNELS, STEP

TAPS = ((-1, 0, 1), (-2, 0, 2), (-4, 0, 4), (-8, 0, 3), (-8, -4, 0))
"""Together 1.5 s back, where a toss or a run shows, and 0.7 s ahead, which a live answer waits."""


class PoseFeatures(nn.Module):
    """FFGCAN's fusion of joints, bones and motion, with each bone's direction as well."""

    def __init__(self, parents: Sequence[int]) -> None:
        super().__init__()
        self.parents: Tensor
        self.register_buffer("parents", torch.tensor(parents), persistent=False)
        self.width = len(parents) * (CHANNELS + 3 * 3)
        self.norm = nn.BatchNorm1d(self.width, affine=False)

    def forward(self, clips: Tensor) -> Tensor:
        """(N, T, V, 4) to (N * T, width). What rests on an unseen joint is zero."""
        channels = clips.permute(3, 2, 0, 1).contiguous()  # (4, V, N, T): long rows are fast
        points, seen = channels[:3], channels[3:]
        bones = (points - points.index_select(1, self.parents)) * seen
        bones = bones * seen.index_select(1, self.parents)
        directions = bones * (bones.square().sum(0) + 1e-3).rsqrt()
        steps = (points[..., 1:] - points[..., :-1]) * (seen[..., 1:] * seen[..., :-1])
        # By the root of their length, so that a volley's steps count beside a serve's.
        steps = F.pad(steps * (steps.square().sum(0) + 1e-4).rsqrt().sqrt(), (1, 0))
        features = torch.cat([channels, bones, steps, directions])
        features = features.reshape(1, self.width, -1)
        if self.norm.training:
            return self.norm(features)[0].transpose(0, 1)
        # Spelled out, since ONNX export cannot size a BatchNorm that has no weights.
        mean, variance = (self.norm.get_buffer(f"running_{key}") for key in ("mean", "var"))
        return (features[0].transpose(0, 1) - mean) * (variance + self.norm.eps).rsqrt()


class TapBlock(nn.Module):
    """A residual convolution that reads the steps at ``taps`` from its own: (N, T, C) to the same.

    It is one matrix product, which a CPU trains faster than a dilated ``Conv1d``.
    """

    def __init__(self, channels: int, taps: Sequence[int], dropout: float) -> None:
        super().__init__()
        self.taps, self.dropout = tuple(taps), dropout
        self.mix = nn.Linear(len(taps) * channels, channels, bias=False)
        self.norm = nn.BatchNorm1d(channels)

    def forward(self, x: Tensor, present: Tensor) -> Tensor:
        n, t, c = x.shape
        back, ahead = max(-min(self.taps), 0), max(max(self.taps), 0)
        padded = F.pad(x, (0, 0, back, ahead))
        taken = torch.cat([padded[:, back + tap : back + tap + t] for tap in self.taps], dim=2)
        y = self.norm(self.mix(taken).flatten(0, 1)).relu().reshape(n, t, c)
        if self.training:  # whole channels, since neighbouring steps would stand in for one step
            y = y * F.dropout(y.new_ones(n, 1, c), self.dropout)
        return x + y * present


@MODELS.register_module()
class MomentTCN(BaseModule):
    """Embeds each pair of frames as one step, then mixes steps. The input is ``clip.follow``'s.

    Args:
        graph_cfg: Names the layout, whose bones it takes.
        channels: The width of every block.
        taps: For each block, the steps that it reads, relative to the one that it writes.
    """

    def __init__(
        self,
        graph_cfg: Mapping[str, Any],
        channels: int = 128,
        taps: Sequence[Sequence[int]] = TAPS,
        dropout: float = 0.1,
        init_cfg: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(init_cfg=init_cfg)
        self.graph = build_graph(graph_cfg)
        self.features = PoseFeatures(parents_of(self.graph))
        self.embed = nn.Sequential(
            nn.Linear(STEP * self.features.width, channels, bias=False),
            nn.BatchNorm1d(channels),
            nn.ReLU(),
        )
        self.gcn = nn.ModuleList(TapBlock(channels, block, dropout) for block in taps)
        check_clips(self, None, CHANNELS)

    def forward(self, x: Tensor) -> Tensor:
        """(N, M, T, V, 4) to (N, M, C, T / 2, 1), for M people and an even T."""
        n, m, t, _, _ = x.shape
        pairs = self.features(x.flatten(0, 1)).reshape(-1, STEP * self.features.width)
        steps = self.embed(pairs).reshape(n * m, t // STEP, -1)
        # Without a body a step stays zero, as the padding is. A recording then looks the same
        # whether it starts late in a clip or with the clip.
        present = x[..., self.graph.center, 3].reshape(n * m, t // STEP, STEP).amax(2, keepdim=True)
        present = present.to(steps.dtype)
        steps = steps * present
        for block in self.gcn:
            steps = block(steps, present)
        return steps.reshape(n, m, t // STEP, 1, -1).permute(0, 1, 4, 2, 3)
