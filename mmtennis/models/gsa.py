"""Graph self-attention (FFGCAN, Eq. 10-14)."""

import torch
from mmaction.registry import MODELS
from torch import Tensor, nn

from mmtennis.models.layers import Pointwise, reduced


@MODELS.register_module()
class GSA(nn.Module):
    """Mix joints by a topology that differs per clip and channel, for all heads at once.

    Args:
        partitions: The (H, V, V) start of each head's adaptive parameter map (APM).
        num_frames: The length of the input; Eq. 12 learns a weight for each frame.
        dynamic: With ``False``, the topology is the APM alone.
    """

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        partitions: Tensor,
        num_frames: int,
        dynamic: bool = True,
    ) -> None:
        super().__init__()
        self.heads, self.dynamic = len(partitions), dynamic
        self.value = nn.Conv2d(in_channels, self.heads * out_channels, 1, bias=False)
        self.apm = nn.Parameter(partitions.clone())
        if dynamic:
            width = reduced(out_channels)
            both = 2 * self.heads * width
            self.query_key = nn.Sequential(
                nn.Conv2d(in_channels, both, 1, bias=False), nn.BatchNorm2d(both), nn.LeakyReLU(0.1)
            )
            self.frame_weights = nn.Parameter(torch.full((both, num_frames, 1), 1 / num_frames))
            self.expand = Pointwise(self.heads, width, out_channels, bias=False)
            self.delta = nn.Parameter(torch.zeros(self.heads, 1, 1, 1))

    def topology(self, x: Tensor) -> Tensor:
        """The weight from joint to joint, shaped (N, H, C', V from, V to) (Eq. 11-13)."""
        if not self.dynamic:
            return self.apm[None, :, None]
        n, _, _, v = x.shape
        pooled = self.frame_weights.transpose(1, 2) @ self.query_key(x)  # over frames, Eq. 12
        query, key = pooled.reshape(n, 2, self.heads, -1, v).unbind(1)  # each (N, H, C'/8, V)
        maps = (query[..., :, None] * key[..., None, :]).softmax(-1)
        # Delta comes before the expansion to C' channels, where there are fewer numbers.
        maps = self.expand((maps * self.delta.to(maps.dtype)).flatten(3))
        return maps.reshape(n, self.heads, -1, v, v) + self.apm[:, None].to(maps.dtype)

    def forward(self, x: Tensor) -> Tensor:
        """(N, C, T, V) to (N, H, C', T, V) (Eq. 10 and 14)."""
        n, _, t, v = x.shape
        return self.value(x).reshape(n, self.heads, -1, t, v) @ self.topology(x)
