"""MMAction2's GCN recognizer, with a choice of precision, and inference on whole recordings."""

from collections.abc import Mapping
from typing import Any

import torch
from mmaction.models import RecognizerGCN
from mmaction.registry import MODELS
from torch import Tensor

from mmtennis.models.graph import with_stock_layout
from mmtennis.utils.errors import InputError
from mmtennis.zoo.info import KEY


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
        self.stored_info: Mapping[str, Any] | None = None

    def _load_from_state_dict(
        self, state_dict: Any, prefix: str, local_metadata: Any, *args: Any, **kwargs: Any
    ) -> None:
        """Our weights carry their ``ModelInfo``, which says how recordings become clips."""
        self.stored_info = local_metadata.get(KEY)
        super()._load_from_state_dict(state_dict, prefix, local_metadata, *args, **kwargs)

    @property
    def cfg(self) -> Any:
        """The config, which MMAction2's inference functions set, and then read a pipeline from."""
        return self._cfg

    @cfg.setter
    def cfg(self, cfg: Any) -> None:
        """Our datasets' pipelines take batches of clips, so put in one that takes a recording."""
        self._cfg = cfg
        dataset = (cfg.get("test_dataloader") or {}).get("dataset", {})
        if "clip" in dataset:
            cfg.setdefault("test_pipeline", [dict(type="PackRecording")])
            steps = dataset.get("pipeline", [])
            if not any(step["type"] == "PackRecording" for step in steps):
                dataset["pipeline"] = [dict(type="PackRecording", batch_pipeline=steps)]

    def test_step(self, data: Any) -> list[Any]:
        """``PackRecording`` hands over recordings, each as a function of the model to run."""
        if isinstance(data, Mapping) and "answer" in data:
            return [answer(self) for answer in data["answer"]]
        return super().test_step(data)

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
