"""The adaptive consecutive attention module (FFGCAN, Eq. 5-9)."""

import torch
from mmaction.registry import MODELS
from torch import Tensor, nn
from torch.nn import functional as F

from mmtennis.models.attention import attend
from mmtennis.models.layers import Pointwise, add_up, clip_shape, reduced

LARGEST_SCORE = 5


def _gate(heads: int, channels: int, ratio: int) -> nn.Sequential:
    hidden = max(channels // ratio, 4)
    return nn.Sequential(
        Pointwise(heads, channels, hidden),
        nn.ReLU(),
        Pointwise(heads, hidden, channels),
        nn.Sigmoid(),
    )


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
        width = reduced(channels)
        self.norm = nn.BatchNorm2d(heads * channels) if normalise else None
        self.query_key_value = Pointwise(heads, channels, 3 * width)
        self.expand = Pointwise(heads, width, channels, bias=False)
        self.scale = nn.Parameter(torch.zeros(heads, 1, 1))  # lambda
        self.gate = _gate(heads, channels, gate_ratio)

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


@MODELS.register_module()
class PooledACAM(nn.Module):
    """ACAM with keys and values averaged over time, so that its work is linear in the clip.

    Every frame and joint still has its query, and attends by cosine similarity to the V joints.

    Args:
        gate_ratio: By how much the gate's hidden layer is narrower than its input.
    """

    def __init__(self, channels: int, heads: int = 1, gate_ratio: int = 16) -> None:
        super().__init__()
        self.width = reduced(channels)
        self.query = Pointwise(heads, channels, self.width)
        self.key_value = Pointwise(heads, channels, 2 * self.width)
        self.expand = Pointwise(heads, self.width, channels, bias=False)
        self.scale = nn.Parameter(torch.zeros(heads, 1, 1))  # lambda
        self.gate = _gate(heads, channels, gate_ratio)

    def forward(self, x: Tensor) -> Tensor:
        """(N, H, C, T, V) to the sum of the refined heads, (N, 1, C, T, V)."""
        h, c, t, v = clip_shape(x)
        d, length = self.width, t * v
        x = x.permute(1, 2, 0, 3, 4).reshape(h, c, -1, length)  # as GSA leaves it in memory
        # The mean over time, as a product: three times as fast as a mean along an inner axis.
        joints = x @ torch.eye(v, device=x.device, dtype=x.dtype).repeat(t, 1) / t

        query = self.query(x.reshape(h, c, -1)).reshape(h, d, -1, length).transpose(1, 2)
        key_value = self.key_value(joints.reshape(h, c, -1)).reshape(h, 2 * d, -1, v)
        key, value = key_value.transpose(1, 2).split(d, dim=2)  # each (H, N, D, V)
        scores = (LARGEST_SCORE * _unit(key)).transpose(2, 3) @ _unit(query)
        context = value @ scores.softmax(2)  # (H, N, D, T * V), Eq. 6

        # Eq. 7, x + expand @ context, is never built. Its mean (Eq. 8) and its product with the
        # gate (Eq. 9) are taken term by term, so the second term stays narrow until the end.
        expand = self.expand.weight * self.scale
        gate = self.gate(joints.mean(3) + expand @ context.mean(3).transpose(1, 2))  # (H, C, N)
        gated = x.reshape(h, -1, length) * gate.reshape(h, -1, 1)
        kept = add_up(gated, dim=0).reshape(c, -1, length).transpose(0, 1)
        gated_expand = (gate[..., None] * expand[:, :, None]).permute(2, 1, 0, 3)  # (N, C, H, D)
        context = context.transpose(0, 1).reshape(-1, h * d, length)
        return (gated_expand.reshape(-1, c, h * d) @ context + kept).reshape(-1, 1, c, t, v)


def _unit(vectors: Tensor) -> Tensor:
    """Scale to length 1 along axis 2. ``F.normalize`` is several times slower off the last."""
    return vectors * ((vectors * vectors).sum(2, keepdim=True) + 1e-6).rsqrt()
