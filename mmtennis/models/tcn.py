"""The multi-scale temporal unit of FFGCAN (section 5.6) and of CTR-GCN."""

from collections.abc import Sequence

import torch
from mmaction.registry import MODELS
from torch import Tensor, nn

from mmtennis.models.layers import StridedProjection
from mmtennis.utils.errors import InputError


@MODELS.register_module()
class MultiScaleTCN(nn.Module):
    """Equal branches, concatenated: a temporal convolution per kernel, a max-pool and a 1x1.

    Args:
        kernels: The (size, dilation) of each convolution.
        depthwise: Whether each convolution filters its channels separately.
    """

    def __init__(
        self,
        channels: int,
        stride: int = 1,
        kernels: Sequence[tuple[int, int]] = ((5, 1), (9, 1)),
        depthwise: bool = True,
    ) -> None:
        super().__init__()
        width, left_over = divmod(channels, len(kernels) + 2)
        if left_over:
            raise InputError(f"{channels} channels do not divide into {len(kernels) + 2} branches.")
        filters = [
            nn.Conv2d(
                width,
                width,
                (size, 1),
                stride=(stride, 1),
                padding=(size // 2 * dilation, 0),
                dilation=(dilation, 1),
                groups=width if depthwise else 1,
                bias=False,
            )
            for size, dilation in kernels
        ]
        self.reduce = nn.Sequential(
            nn.Conv2d(channels, channels - width, 1, bias=False),
            nn.BatchNorm2d(channels - width),
            nn.ReLU(inplace=True),
        )
        self.branches = nn.ModuleList([*filters, nn.MaxPool2d((3, 1), (stride, 1), (1, 0))])
        self.pointwise = StridedProjection(channels, width, stride)
        self.norm = nn.BatchNorm2d(channels)

    def forward(self, x: Tensor) -> Tensor:
        """(N, C, T, V) to (N, C, T / stride, V)."""
        parts = self.reduce(x).chunk(len(self.branches), dim=1)
        scales = [branch(part) for branch, part in zip(self.branches, parts, strict=True)]
        return self.norm(torch.cat([*scales, self.pointwise(x)], dim=1))
