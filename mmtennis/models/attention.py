"""Attention whose memory is linear in the number of positions, on each runtime."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

EXPORTED_QUERIES = 120
TILE_QUERIES, TILE_WEIGHTS = 480, 2**20


def _weights(query: Tensor, key: Tensor) -> Tensor:
    return (query @ key.mT).softmax(-1)


def _tiles(query: Tensor) -> list[tuple[slice, slice]]:
    count, length, _ = query.shape
    step = max(TILE_WEIGHTS // (min(length, TILE_QUERIES) * length), 1)
    return [
        (slice(first, first + step), slice(row, row + TILE_QUERIES))
        for first in range(0, count, step)
        for row in range(0, length, TILE_QUERIES)
    ]


class TiledAttention(torch.autograd.Function):
    """Works on (B, L, D) in tiles that fit a CPU's cache, and recomputes them for the gradient.

    For heads as narrow as ACAM's, in bfloat16, this is twice as fast as PyTorch's CPU kernel.
    """

    @staticmethod
    def forward(ctx: Any, query: Tensor, key: Tensor, value: Tensor) -> Tensor:
        ctx.save_for_backward(query, key, value)
        result = torch.empty_like(value)
        for b, rows in _tiles(query):
            result[b, rows] = _weights(query[b, rows], key[b]) @ value[b]
        return result

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        query, key, value = ctx.saved_tensors
        d_query, d_key, d_value = map(torch.zeros_like, ctx.saved_tensors)
        for b, rows in _tiles(query):
            weights, grad = _weights(query[b, rows], key[b]), grads[0][b, rows]
            d_scores = torch._softmax_backward_data(grad @ value[b].mT, weights, -1, weights.dtype)
            d_query[b, rows] = d_scores @ key[b]
            d_key[b] += (query[b, rows].mT @ d_scores).mT
            d_value[b] += (grad.mT @ weights).mT
        return d_query, d_key, d_value


def attend(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    """``softmax(Q K^T) V`` for (N, H, D, L) inputs, without storing an L x L matrix."""
    q, k, v = (x.transpose(2, 3).contiguous() for x in (query, key, value))
    if torch.onnx.is_in_onnx_export():  # ONNX would spell a fused kernel out in full
        parts = (q[:, :, n : n + EXPORTED_QUERIES] for n in range(0, q.shape[2], EXPORTED_QUERIES))
        result = torch.cat([(part @ key).softmax(-1) @ v for part in parts], dim=2)
    elif q.is_cpu and q.dtype == torch.bfloat16 and not torch.compiler.is_compiling():
        result = TiledAttention.apply(q.flatten(0, 1), k.flatten(0, 1), v.flatten(0, 1)).view_as(v)
    else:
        result = F.scaled_dot_product_attention(q, k, v, scale=1.0)
    return result.transpose(2, 3)
