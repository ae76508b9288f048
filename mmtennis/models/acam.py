"""The adaptive consecutive attention module (FFGCAN, Eq. 5-9)."""

import torch
from mmaction.registry import MODELS
from torch import Tensor, nn
from torch.nn import functional as F

from mmtennis.models.attention import attend
from mmtennis.models.layers import Pointwise, reduced

LARGEST_SCORE = 5


@MODELS.register_module()
class ACAM(nn.Module):
    """Attend over all frames and joints, then gate the channels, for each head separately.

    The values are low-rank, as wide as the queries: at full width the network would have
    3.05 M parameters against the paper's 1.33 M.

    Args:
        gate_ratio: By how much the gate's hidden layer is narrower than its input.
        normalise: Standardise the input, and attend by cosine similarity. Eq. 6 has no bound, and
            at learning rates well above the paper's its softmax saturates and training stalls.
    """

    def __init__(
        self, channels: int, heads: int = 1, gate_ratio: int = 16, normalise: bool = False
    ) -> None:
        super().__init__()
        width, hidden = reduced(channels), max(channels // gate_ratio, 4)
        self.norm = nn.BatchNorm2d(heads * channels) if normalise else None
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
        if self.norm:
            x = self.norm(x.flatten(1, 2)).reshape_as(x)
        h = x.flatten(3)
        query, key, value = self.query_key_value(h).chunk(3, dim=2)
        if self.norm:
            query, key = LARGEST_SCORE * F.normalize(query, dim=2), F.normalize(key, dim=2)
        context = attend(query.to(value.dtype), key.to(value.dtype), value)
        h = h + self.expand(context * self.scale.to(context.dtype))  # Eq. 7
        h = h * self.gate(h.mean(3, keepdim=True))  # Eq. 8-9
        return h.reshape_as(x)
