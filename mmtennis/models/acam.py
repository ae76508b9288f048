"""The adaptive consecutive attention module (FFGCAN, Eq. 5-9)."""

import torch
from mmaction.registry import MODELS
from torch import Tensor, nn

from mmtennis.models.attention import attend
from mmtennis.models.layers import Pointwise, reduced


@MODELS.register_module()
class ACAM(nn.Module):
    """Attend over all frames and joints, then gate the channels, for each head separately.

    The values are low-rank, as wide as the queries: at full width the network would have
    3.05 M parameters against the paper's 1.33 M.

    Args:
        gate_ratio: By how much the gate's hidden layer is narrower than its input.
    """

    def __init__(self, channels: int, heads: int = 1, gate_ratio: int = 16) -> None:
        super().__init__()
        width, hidden = reduced(channels), max(channels // gate_ratio, 4)
        self.query_key_value = Pointwise(heads, channels, 3 * width)
        self.expand = Pointwise(heads, width, channels, bias=False)
        self.scale = nn.Parameter(torch.zeros(heads, 1, 1))  # lambda
        self.gate = nn.Sequential(
            Pointwise(heads, channels, hidden),
            nn.ReLU(),
            Pointwise(heads, hidden, channels),
            nn.Sigmoid(),
        )

    def forward(self, x: Tensor) -> Tensor:
        """Refine ``x``, shaped (N, H, C, T, V)."""
        h = x.flatten(3)
        context = attend(*self.query_key_value(h).chunk(3, dim=2))
        h = h + self.expand(context * self.scale.to(context.dtype))  # Eq. 7
        h = h * self.gate(h.mean(3, keepdim=True))  # Eq. 8-9
        return h.reshape_as(x)
