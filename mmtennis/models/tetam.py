"""The topology-embedded temporal attention module."""

import torch
from mmaction.registry import MODELS
from torch import Tensor, nn
from torch.nn import functional as F

from mmtennis.models.layers import ChannelMix
from mmtennis.utils.errors import InputError

ACTIVATIONS = {"relu": nn.ReLU, "sigmoid": nn.Sigmoid, "tanh": nn.Tanh}
# The input at which each activation gives a weight of one half.
HALF_WEIGHT = {"relu": 0.5, "sigmoid": 0.0, "tanh": 0.5493}


@MODELS.register_module()
class TETAM(nn.Module):
    """Weight each frame by how its joints relate to one another (Eq. 1-5).

    Args:
        kernel: The (frames, joints) that the embeddings Phi and Omega look at (K_M).
        pool: ``"avg"`` or ``"max"`` over each frame's V x V topology (theta).
        reduction: By how much the MLP's hidden layer is narrower than ``num_frames`` (r).
        hidden_activation: Inside the MLP (sigma 1).
        activation: After the MLP (sigma).
        embed_channels: The embeddings' width. The paper's is ``num_frames``.
    """

    def __init__(
        self,
        channels: int,
        num_frames: int,
        kernel: int | tuple[int, int] = (3, 3),
        pool: str = "avg",
        reduction: int = 2,
        hidden_activation: str = "relu",
        activation: str = "sigmoid",
        embed_channels: int | None = None,
    ) -> None:
        super().__init__()
        if pool not in ("avg", "max"):
            raise InputError(f"TETAM: pool must be 'avg' or 'max', not {pool!r}.")
        if not {hidden_activation, activation} <= ACTIVATIONS.keys():
            raise InputError(f"TETAM: activations must be among {', '.join(ACTIVATIONS)}.")
        self.kernel = (kernel, kernel) if isinstance(kernel, int) else (kernel[0], kernel[1])
        self.pool, self.num_frames, self.half_weight = pool, num_frames, HALF_WEIGHT[activation]
        hidden = max(num_frames // reduction, 1)
        self.embed = nn.Conv2d(channels, 2 * (embed_channels or num_frames), self.kernel)
        self.squeeze = nn.Sequential(
            nn.Linear(num_frames, hidden), ACTIVATIONS[hidden_activation]()
        )
        self.excite = nn.Linear(hidden, num_frames)
        self.activation = ACTIVATIONS[activation]()
        self.residual = ChannelMix(channels)
        self.init_weights()

    @torch.no_grad()
    def init_weights(self) -> None:
        """Start near the identity: half of the input by attention, half by the residual."""
        self.embed.reset_parameters()
        self.excite.weight.normal_(std=1e-3)
        self.excite.bias.fill_(self.half_weight)
        nn.init.dirac_(self.residual.weight).mul_(0.5)
        self.residual.get_parameter("bias").zero_()

    def embed_topology(self, x: Tensor) -> Tensor:
        """One number per frame, shaped (N, T): the pooled product of Phi and Omega (Eq. 2-3)."""
        frames, joints = self.kernel
        same = ((joints - 1) // 2, joints // 2, (frames - 1) // 2, frames // 2)
        if self.pool == "max":
            phi, omega = self.embed(F.pad(x, same)).permute(0, 2, 3, 1).chunk(2, dim=3)
            return (phi @ omega.transpose(2, 3)).amax((2, 3)) / phi.shape[3]
        # The mean of the V x V product is the product of the embeddings' means over joints,
        # and that mean moves in front of the convolution: one per column of the kernel.
        v = x.shape[3]
        source = torch.arange(v, device=x.device)[:, None] + same[0]
        target = source - torch.arange(joints, device=x.device)
        means = x @ ((target >= 0) & (target < v)).to(x.dtype) / v
        # What is left has one output per frame, and is far faster as a matrix product.
        means = F.pad(means, (0, 0, *same[2:])).transpose(1, 2)
        patches = torch.stack([means[:, n : n + self.num_frames] for n in range(frames)], dim=3)
        embedded = F.linear(patches.flatten(2), self.embed.weight.flatten(1), self.embed.bias)
        phi, omega = embedded.chunk(2, dim=2)
        return (phi * omega).mean(2)

    def frame_weights(self, x: Tensor) -> Tensor:
        """The attention on each frame of ``x``, shaped (N, T) (Eq. 4)."""
        if not torch.jit.is_tracing() and x.shape[2] != self.num_frames:
            raise InputError(f"TETAM was built for {self.num_frames} frames, not {x.shape[2]}.")
        return self.activation(self.excite(self.squeeze(self.embed_topology(x))))

    def forward(self, x: Tensor) -> Tensor:
        """Reweight the frames of ``x``, shaped (N, C, T, V) (Eq. 1)."""
        # Written out for each joint, since broadcasting over the last axis slows the gradient.
        weights = self.frame_weights(x)[:, None, :, None].repeat(1, 1, 1, x.shape[3])
        return x * weights + self.residual(x)
