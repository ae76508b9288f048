"""MMAction2's GCN recognizer, with a choice of training precision."""

from typing import Any

import torch
from mmaction.models import RecognizerGCN
from mmaction.registry import MODELS
from torch import Tensor

from mmtennis.models.graph import with_stock_layout
from mmtennis.utils.errors import InputError


def has_native_bf16(device: torch.device) -> bool:
    """Whether this is a CPU that multiplies bfloat16 in hardware. Elsewhere it is slower."""
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


@MODELS.register_module()
class SkeletonRecognizer(RecognizerGCN):
    """A backbone and a head. Weights, the loss and all evaluation stay in float32.

    Args:
        precision: Of the backbone in training: ``"fp32"``, ``"bf16"``, or ``"auto"``, which is
            bf16 on a CPU that supports it.
    """

    def __init__(self, backbone: Any, *args: Any, precision: str = "auto", **kwargs: Any) -> None:
        super().__init__(with_stock_layout(backbone), *args, **kwargs)
        if precision not in ("auto", "bf16", "fp32"):
            raise InputError(f"precision must be 'auto', 'bf16' or 'fp32', not {precision!r}.")
        self.precision = precision

    def loss(self, inputs: Tensor, data_samples: list[Any], **kwargs: Any) -> dict[str, Tensor]:
        device = inputs.device
        if self.precision == "bf16" or (self.precision == "auto" and has_native_bf16(device)):
            with torch.autocast(device.type, torch.bfloat16):
                features, _ = self.extract_feat(inputs)
        else:
            features, _ = self.extract_feat(inputs)
        # AmpOptimWrapper casts the whole step, and the stock head cannot score bfloat16.
        with torch.autocast(device.type, enabled=False):
            return self.cls_head.loss(features.float(), data_samples)
