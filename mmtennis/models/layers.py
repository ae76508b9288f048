"""Small pieces that several modules share."""

from functools import reduce

import torch
from torch import Tensor, nn


def reduced(channels: int) -> int:
    """The width of queries and keys: an eighth of the channels, and at least 8."""
    return max(channels // 8, 8)


def clip_shape(x: Tensor) -> tuple[int, ...]:
    """The sizes after the batch axis, as constants. An ONNX graph would compute each anew."""
    return tuple(map(int, x.shape[1:]))


def add_up(x: Tensor, dim: int) -> Tensor:
    """``x.sum(dim)`` for a short axis, such as the heads, on which ONNX Runtime's sum is slow."""
    return reduce(torch.add, x.unbind(dim))


class Pointwise(nn.Module):
    """One 1x1 convolution per head, as a batched product: (N, H or 1, C, L) to (N, H, C', L)."""

    def __init__(self, heads: int, in_channels: int, out_channels: int, bias: bool = True) -> None:
        super().__init__()
        bound = in_channels**-0.5
        weight = torch.empty(heads, out_channels, in_channels).uniform_(-bound, bound)
        self.weight = nn.Parameter(weight)
        self.bias = nn.Parameter(torch.zeros(heads, out_channels, 1)) if bias else None

    def forward(self, x: Tensor) -> Tensor:
        y = self.weight @ x
        return y if self.bias is None else y + self.bias.to(y.dtype)


class ChannelMix(nn.Conv2d):
    """A 1x1 convolution of (N, C, T, V), run as a matrix product, which is faster on a CPU."""

    def __init__(self, channels: int) -> None:
        super().__init__(channels, channels, 1)

    def forward(self, x: Tensor) -> Tensor:
        weight = self.weight.flatten(1).expand(x.shape[0], -1, -1)
        bias = self.get_parameter("bias")[:, None]
        return torch.baddbmm(bias, weight, x.flatten(2)).reshape_as(x)


class StridedProjection(nn.Conv2d):
    """A 1x1 convolution of every ``stride``-th frame.

    The frames are dropped first. With the stride in the convolution, PyTorch's CPU gradient
    corrupts memory for narrow inputs that have their channels last.
    """

    def __init__(self, in_channels: int, out_channels: int, stride: int) -> None:
        super().__init__(in_channels, out_channels, 1, bias=False)
        self.keep = nn.AvgPool2d(1, stride=(stride, 1)) if stride > 1 else nn.Identity()

    def forward(self, x: Tensor) -> Tensor:
        return super().forward(self.keep(x))


def shortcut(in_channels: int, out_channels: int, stride: int = 1) -> nn.Module:
    """The residual path: the identity, or a projection where the shape changes."""
    if in_channels == out_channels and stride == 1:
        return nn.Identity()
    project = StridedProjection(in_channels, out_channels, stride)
    return nn.Sequential(project, nn.BatchNorm2d(out_channels))


def joint_norm(channels: int, joints: int) -> nn.BatchNorm1d:
    """The layer for :func:`standardise`. It is no subclass, which ``sync_bn`` would replace."""
    norm = nn.BatchNorm1d(channels * joints)
    # Joints vary by far less than 1, the usual start, which takes a short run to forget.
    norm.get_buffer("running_var").fill_(1e-3)
    return norm


def standardise(norm: nn.Module, x: Tensor) -> Tensor:
    """Standardise each coordinate of each joint: (N, M, T, V, C) to (N * M, C, T, V)."""
    n, m, t, v, c = x.shape
    x = norm(x.permute(0, 1, 4, 3, 2).reshape(n * m, c * v, t))
    return x.reshape(n * m, c, v, t).transpose(2, 3).contiguous()
