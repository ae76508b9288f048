"""Channel-wise topology refinement graph convolution (Chen et al., ICCV 2021)."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from mmaction.registry import MODELS
from mmengine.model import BaseModule
from torch import Tensor, nn

from mmtennis.models.block import Block
from mmtennis.models.graph import build_graph
from mmtennis.models.insertion import check_clips, insert_attention
from mmtennis.models.layers import Pointwise, joint_norm, reduced, shortcut, standardise
from mmtennis.models.tcn import MultiScaleTCN


class RefinedGraphConv(nn.Module):
    """Mix joints by a learned adjacency plus a correction per clip and channel, per subset."""

    def __init__(self, in_channels: int, out_channels: int, subsets: Tensor) -> None:
        super().__init__()
        self.subsets, width = len(subsets), reduced(in_channels)
        self.embed = nn.Conv1d(in_channels, 2 * self.subsets * width, 1)
        self.expand = Pointwise(self.subsets, width, out_channels)
        self.alpha = nn.Parameter(torch.zeros(1))
        self.adjacency = nn.Parameter(subsets.clone())
        self.value = nn.Conv2d(in_channels, self.subsets * out_channels, 1)
        self.norm = nn.BatchNorm2d(out_channels)
        self.residual = shortcut(in_channels, out_channels)

    def forward(self, x: Tensor) -> Tensor:
        """(N, C, T, V) to (N, C', T, V)."""
        n, _, t, v = x.shape
        # The mean over time commutes with a 1x1 convolution, and is cheaper first.
        a, b = self.embed(x.mean(2)).reshape(n, 2, self.subsets, -1, v).unbind(1)
        differences = (a[..., :, None] - b[..., None, :]).tanh()
        refinement = self.expand(differences.flatten(3)).reshape(n, self.subsets, -1, v, v)
        topology = refinement * self.alpha + self.adjacency[:, None]
        mixed = (self.value(x).reshape(n, self.subsets, -1, t, v) @ topology).sum(1)
        return (self.norm(mixed) + self.residual(x)).relu()


@MODELS.register_module()
class CTRGCN(BaseModule):
    """CTR-GCN. The arguments are those of :class:`FFGCAN`; any clip length works by default."""

    def __init__(
        self,
        graph_cfg: Mapping[str, Any],
        in_channels: int = 3,
        num_frames: int | None = None,
        channels: Sequence[int] = (64, 64, 64, 64, 128, 128, 128, 256, 256, 256),
        strides: Sequence[int] = (1, 1, 1, 1, 2, 1, 1, 2, 1, 1),
        attention: Mapping[str, Any] | None = None,
        init_cfg: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(init_cfg=init_cfg)
        self.graph = build_graph(graph_cfg)
        subsets = torch.tensor(self.graph.A, dtype=torch.float32)
        self.data_bn = joint_norm(in_channels, self.graph.num_node)
        self.gcn = nn.ModuleList()
        for c_in, c_out, stride in zip(
            [in_channels, *channels[:-1]], channels, strides, strict=True
        ):
            spatial = RefinedGraphConv(c_in, c_out, subsets)
            temporal = MultiScaleTCN(c_out, stride, kernels=((5, 1), (5, 2)), depthwise=False)
            residual = shortcut(c_in, c_out, stride) if self.gcn else None
            self.gcn.append(Block(spatial, temporal, residual))
        insert_attention(self, attention, num_frames, in_channels)
        check_clips(self, num_frames, in_channels)

    def forward(self, x: Tensor) -> Tensor:
        """(N, M, T, V, C) to (N, M, C', T', V), for M people."""
        n, m = x.shape[:2]
        x = standardise(self.data_bn, x)
        for block in self.gcn:
            x = block(x)
        return x.reshape(n, m, *x.shape[1:]).contiguous()
