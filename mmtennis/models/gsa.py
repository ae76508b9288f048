"""Graph self-attention (FFGCAN, Eq. 10-14)."""

import torch
from mmaction.registry import MODELS
from torch import Tensor, nn
from torch.nn import functional as F

from mmtennis.models.layers import Pointwise, clip_shape, reduced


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
        self.heads, self.channels, self.dynamic = len(partitions), out_channels, dynamic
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

    def _maps(self, x: Tensor) -> Tensor:
        """Each head's softmax maps, shaped (H, C'/8, N, V from, V to) (Eq. 11-12)."""
        projected = self.query_key(x).permute(0, 2, 3, 1)  # channels last, as in memory
        t, v, both = clip_shape(projected)
        weighted = projected * self.frame_weights.permute(1, 2, 0).contiguous().to(projected.dtype)
        pooled = weighted.reshape(-1, t, v * both).sum(1)  # over frames
        pooled = pooled.reshape(-1, v, 2, self.heads, both // (2 * self.heads))
        query, key = pooled.permute(2, 3, 4, 0, 1).contiguous().unbind(0)  # (H, C'/8, N, V)
        # The softmax is over the joints that receive. Along a short last axis it is 8x slower.
        scores = key.permute(3, 0, 1, 2).contiguous()[..., None] * query
        return scores.softmax(0).permute(1, 2, 3, 4, 0)

    def topology(self, x: Tensor) -> Tensor:
        """The weight from joint to joint, shaped (N, H, C', V from, V to) (Eq. 13)."""
        if not self.dynamic:
            return self.apm[None, :, None]
        maps, expand = self._maps(x), self.expand.weight * self.delta[..., 0]
        _, _, v = clip_shape(x)
        # The APM joins as one more map, of weight 1, which saves a pass over all C' channels.
        apm = self.apm[:, None, None].expand(-1, 1, x.shape[0], -1, -1).to(maps.dtype)
        topology = F.pad(expand, (0, 1), value=1.0) @ torch.cat([maps, apm], dim=1).flatten(2)
        return topology.reshape(self.heads, self.channels, -1, v, v).permute(2, 0, 1, 3, 4)

    def forward(self, x: Tensor) -> Tensor:
        """(N, C, T, V) to (N, H, C', T, V) (Eq. 10 and 14).

        In memory the clips lie inside the channels, so that each 1x1 convolution, here and in
        ``PooledACAM``, is one large matrix product.
        """
        c, t, v = clip_shape(x)
        value = self.value.weight.flatten(1) @ x.transpose(0, 1).reshape(c, -1)
        value = value.reshape(self.heads, self.channels, -1, t, v)
        mixed = value @ self.topology(x).permute(1, 2, 0, 3, 4)
        return mixed.permute(2, 0, 1, 3, 4)
