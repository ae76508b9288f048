"""The Feature Fusion Graph Consecutive-Attention Network."""

from collections.abc import Mapping, Sequence
from math import ceil
from types import MappingProxyType
from typing import Any

import torch
from mmaction.models.utils import Graph
from mmaction.registry import MODELS
from mmengine.model import BaseModule
from torch import Tensor, nn

from mmtennis.models.block import Block
from mmtennis.models.graph import build_graph, parents_of
from mmtennis.models.insertion import build_part, check_clips, insert_attention
from mmtennis.models.layers import add_up, clip_shape, joint_norm, shortcut, standardise
from mmtennis.utils.errors import InputError

Config = Mapping[str, Any]
FEATURES = ("joint", "bone", "motion")
POSE_CHANNELS = 96


class FusionStem(nn.Module):
    """Project joints, bones and frame differences separately, then join them (section 5)."""

    def __init__(
        self, graph: Graph, in_channels: int, out_channels: int, features: Sequence[str]
    ) -> None:
        super().__init__()
        if not features or not set(features) <= set(FEATURES):
            raise InputError(f"features must be some of {FEATURES}, not {features}.")
        self.parents: Tensor
        self.register_buffer("parents", torch.tensor(parents_of(graph)))
        self.former_parents = torch.tensor(parents_of(graph, as_laid_out=True))
        widths = [len(part) for part in torch.arange(out_channels).tensor_split(len(features))]
        self.project = nn.ModuleDict(
            {
                feature: nn.Sequential(
                    joint_norm(in_channels, graph.num_node),
                    nn.Conv2d(in_channels, width, 1, bias=False),
                )
                for feature, width in zip(features, widths, strict=True)
            }
        )
        self.norm = nn.BatchNorm2d(out_channels)

    def _load_from_state_dict(
        self, state_dict: Any, prefix: str, *args: Any, **kwargs: Any
    ) -> None:
        """Weights without ``parents`` are of release 0.1, whose bones led to the layout's root."""
        state_dict.setdefault(f"{prefix}parents", self.former_parents)
        super()._load_from_state_dict(state_dict, prefix, *args, **kwargs)

    def forward(self, x: Tensor) -> Tensor:
        """(N, M, T, V, C) to (N * M, C', T, V)."""
        following = torch.cat([x[:, :, 1:], x[:, :, -1:]], dim=2)
        views = dict(joint=x, bone=x - x.index_select(3, self.parents), motion=following - x)
        parts = []
        for name, layers in self.project.items():
            norm, project = layers.children()
            parts.append(project(standardise(norm, views[name])))
        return self.norm(torch.cat(parts, dim=1))


class PoseEmbedding(nn.Module):
    """Tell each position which joint and frame it is, and what the whole pose is.

    Weights that all joints share need several blocks to work that out, which a small model lacks.
    """

    def __init__(self, channels: int, frames: int, joints: int) -> None:
        super().__init__()
        self.joint = nn.Parameter(0.5 * torch.randn(channels, 1, joints))
        ramp = torch.linspace(-0.5, 0.5, frames)[:, None]
        self.frame = nn.Parameter(ramp * torch.randn(channels, 1, 1))
        self.pose = nn.Sequential(
            nn.Conv2d(channels, POSE_CHANNELS, (1, joints), bias=False),
            nn.BatchNorm2d(POSE_CHANNELS),
            nn.ReLU(),
            nn.Conv2d(POSE_CHANNELS, channels, (3, 1), padding=(1, 0), bias=False),
            nn.BatchNorm2d(channels),
        )

    def forward(self, x: Tensor) -> Tensor:
        """(N, C, T, V) to the same."""
        return x + self.pose(x) + (self.joint + self.frame).to(x.dtype)


class Unmixed(nn.Conv2d):
    """Stands in for GSA: one head that only projects."""

    def forward(self, x: Tensor) -> Tensor:
        return super().forward(x)[:, None]


class Heads(nn.Module):
    """GSA heads side by side, each followed by an ACAM (or all by one), and summed."""

    def __init__(self, gsa: nn.Module, per_head: nn.Module, shared: nn.Module) -> None:
        super().__init__()
        self.gsa, self.acam, self.shared_acam = gsa, per_head, shared

    def forward(self, x: Tensor) -> Tensor:
        total = add_up(self.acam(self.gsa(x)), dim=1)
        return self.shared_acam(total[:, None]).reshape(-1, *clip_shape(total))


class SpatialUnit(nn.Module):
    """Stages of attention heads with a residual: (N, C, T, V) to (N, C', T, V)."""

    def __init__(self, stages: Sequence[nn.Module], in_channels: int, out_channels: int) -> None:
        super().__init__()
        self.stages = nn.Sequential(*stages)
        self.norm = nn.BatchNorm2d(out_channels)
        self.residual = shortcut(in_channels, out_channels)

    def forward(self, x: Tensor) -> Tensor:
        # Convolutions and pooling are faster with the channels last in memory.
        x = x.contiguous(memory_format=torch.channels_last)
        mixed = self.stages(x).contiguous(memory_format=torch.channels_last)
        return (self.norm(mixed) + self.residual(x)).relu()


@MODELS.register_module()
class FFGCAN(BaseModule):
    """A fusion stem, then blocks of GSA, ACAM and a multi-scale TCN.

    Args:
        graph_cfg: Arguments of MMAction2's ``Graph``. Each of its partitions gets one head.
        in_channels: Coordinates per joint.
        num_frames: The clip length.
        channels: Each block's width.
        strides: Each block's temporal stride.
        features: What the stem fuses.
        gsa: The registered module that mixes joints, or ``None`` to mix none.
        acam: The registered module that follows it, or ``None``.
        tcn: The registered temporal unit, or ``None`` for pooling by the stride alone.
        heads: ``"parallel"`` sums the heads; ``"sequential"`` feeds each to the next.
        acam_per_head: With ``False``, one ACAM follows the heads' sum.
        embed_pose: Put a :class:`PoseEmbedding` before each block.
        attention: A module to put between the spatial and temporal units, such as TE-TAM.
    """

    def __init__(
        self,
        graph_cfg: Config,
        in_channels: int = 3,
        num_frames: int = 64,
        channels: Sequence[int] = (64, 64, 128, 128, 128, 256, 256),
        strides: Sequence[int] = (1, 1, 2, 1, 1, 2, 1),
        features: Sequence[str] = FEATURES,
        gsa: Config | None = MappingProxyType(dict(type="GSA")),
        acam: Config | None = MappingProxyType(dict(type="ACAM")),
        tcn: Config | None = MappingProxyType(dict(type="MultiScaleTCN")),
        heads: str = "parallel",
        acam_per_head: bool = True,
        embed_pose: bool = False,
        attention: Config | None = None,
        init_cfg: Config | None = None,
    ) -> None:
        super().__init__(init_cfg=init_cfg)
        if heads not in ("parallel", "sequential"):
            raise InputError(f"heads must be 'parallel' or 'sequential', not {heads!r}.")
        if len(channels) != len(strides):
            raise InputError(f"{len(channels)} channels but {len(strides)} strides.")
        self.graph = build_graph(graph_cfg)
        partitions = torch.tensor(self.graph.A, dtype=torch.float32)
        groups = [partitions] if heads == "parallel" else partitions.split(1)

        def stage(c_in: int, c_out: int, group: Tensor, frames: int) -> nn.Module:
            if gsa is None:
                group = group[:1]
                mix: nn.Module = Unmixed(c_in, c_out, 1)
            else:
                sizes = dict(in_channels=c_in, out_channels=c_out, num_frames=frames)
                mix = build_part(gsa, partitions=group, **sizes)
            if acam is None:
                return Heads(mix, nn.Identity(), nn.Identity())
            count = len(group) if acam_per_head else 1
            refine = MODELS.build(dict(acam, channels=c_out, heads=count))
            if acam_per_head:
                return Heads(mix, refine, nn.Identity())
            return Heads(mix, nn.Identity(), refine)

        c_in, frames = channels[0], num_frames
        self.stem = FusionStem(self.graph, in_channels, c_in, features)
        self.embeddings = nn.ModuleList()
        self.gcn = nn.ModuleList()
        for c_out, stride in zip(channels, strides, strict=True):
            shape = (c_in, frames, self.graph.num_node)
            self.embeddings.append(PoseEmbedding(*shape) if embed_pose else nn.Identity())
            stages = [stage(c_out if i else c_in, c_out, g, frames) for i, g in enumerate(groups)]
            if tcn is None:
                temporal = nn.AvgPool2d((stride, 1), ceil_mode=True)
            else:
                temporal = MODELS.build(dict(tcn, channels=c_out, stride=stride))
            spatial = SpatialUnit(stages, c_in, c_out)
            self.gcn.append(Block(spatial, temporal, shortcut(c_in, c_out, stride)))
            c_in, frames = c_out, ceil(frames / stride)
        insert_attention(self, attention, num_frames, in_channels)
        check_clips(self, num_frames, in_channels)

    def forward(self, x: Tensor) -> Tensor:
        """(N, M, T, V, C) to (N, M, C', T', V), for M people."""
        n, m = x.shape[:2]
        x = self.stem(x)
        for embed, block in zip(self.embeddings, self.gcn, strict=True):
            x = block(embed(x))
        return x.reshape(n, m, *x.shape[1:]).contiguous()
