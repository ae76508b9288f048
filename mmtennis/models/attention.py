"""Attention whose memory is linear in the number of positions, on each runtime."""

import torch
from torch import Tensor
from torch.nn import functional as F

EXPORTED_QUERIES = 120


def attend(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    """``softmax(Q K^T) V`` for (N, H, D, L) inputs, without storing an L x L matrix."""
    q, k, v = (x.transpose(2, 3).contiguous() for x in (query, key, value))
    if torch.onnx.is_in_onnx_export():  # ONNX would spell a fused kernel out in full
        parts = (q[:, :, n : n + EXPORTED_QUERIES] for n in range(0, q.shape[2], EXPORTED_QUERIES))
        result = torch.cat([(part @ key).softmax(-1) @ v for part in parts], dim=2)
    else:
        result = F.scaled_dot_product_attention(q, k, v, scale=1.0)
    return result.transpose(2, 3)
