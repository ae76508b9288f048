"""AdamW, with Muon's orthogonalised steps for the hidden matrices."""

from typing import Any

import torch
from mmaction.registry import OPTIMIZERS
from torch import Tensor

from mmtennis.models.recognizer import has_native_bf16

NARROWEST = 32
"""Rows or columns. A narrower matrix is a head, whose directions should not weigh alike."""
MOMENTUM, STEP_SIZE = 0.9, 0.3
"""The second makes an entry's step a little larger than AdamW's is in practice."""
QUINTIC = (3.4445, -4.775, 2.0315)
"""Jordan et al.'s (2024) Newton-Schulz coefficients, which push singular values towards 1."""


def orthogonalised(matrix: Tensor) -> Tensor:
    """``matrix`` with all its singular values near 1."""
    if len(matrix) > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    x = matrix / (matrix.norm() + 1e-7)
    x = x.bfloat16() if has_native_bf16(x.device) else x
    a, b, c = QUINTIC
    for _ in range(4):
        gram = x @ x.T
        x = a * x + (b * gram + c * gram @ gram) @ x
    return x.to(matrix.dtype)


@OPTIMIZERS.register_module()
class MuonAdamW(torch.optim.AdamW):
    """PyTorch's own Muon takes matrices only, and a Runner takes one optimiser for all weights."""

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weight in group["params"]:
                if weight.grad is None or weight.ndim != 2 or min(weight.shape) < NARROWEST:
                    continue
                # AdamW's loader expects a step count in every state.
                fresh = dict(step=torch.zeros(()), momentum=torch.zeros_like(weight))
                state = self.state[weight] = self.state[weight] or fresh
                ahead = weight.grad.lerp(
                    state["momentum"].lerp_(weight.grad, 1 - MOMENTUM), MOMENTUM
                )
                size = group["lr"] * STEP_SIZE * max(weight.shape) ** 0.5
                weight.mul_(1 - group["lr"] * group["weight_decay"])
                weight.sub_(orthogonalised(ahead), alpha=size)
                weight.grad = None  # so that AdamW passes over it
        return super().step(closure)
