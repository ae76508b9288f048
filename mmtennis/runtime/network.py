"""A trained recognizer in PyTorch, rebuilt from a checkpoint's plain data."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from mmaction.registry import MODELS
from mmengine.registry import DefaultScope
from mmengine.runner import CheckpointLoader
from torch import Tensor, nn

from mmtennis.engine.weights import check_tensors
from mmtennis.models.graph import with_stock_layout
from mmtennis.utils.errors import InputError
from mmtennis.zoo.info import ModelInfo

_NOT_FOR_INFERENCE = ("init_cfg", "_scope_", "data_preprocessor", "loss_cls", "pretrained")


def _inert(config: Any, source: Path) -> Any:
    """``config`` without what loads other files. MMEngine would import an unknown type."""
    if isinstance(config, list | tuple):
        return type(config)(_inert(item, source) for item in config)
    if not isinstance(config, Mapping):
        return config
    for key, name in config.items():
        is_type = key == "type" or (key.endswith(("norm", "act")) and isinstance(name, str))
        if is_type and not any(str(name) in r.module_dict for r in (MODELS, MODELS.root)):
            raise InputError(f"{source}: {name!r} is no registered module. Import yours first.")
    return {k: _inert(v, source) for k, v in config.items() if not k.endswith(_NOT_FOR_INFERENCE)}


class Network(nn.Module):
    """From clips (N, T, V, C) to logits (N, K) and class activation maps (N, K, T', V).

    Under a linear head on the average of the last block, those maps are its Grad-CAM up to
    scale and the ReLU. An exported graph so explains itself without gradients.
    """

    def __init__(self, path: Path) -> None:
        super().__init__()
        checkpoint = CheckpointLoader._get_checkpoint_loader(str(path))(str(path), "cpu")
        self.info = ModelInfo.read(checkpoint.get("meta"), path)
        config = _inert(self.info.model, path)
        try:
            with DefaultScope.overwrite_default_scope("mmaction"):
                self.recognizer = MODELS.build(with_stock_layout(config))
        except (KeyError, TypeError, AssertionError) as error:
            raise InputError(f"{path}: its model cannot be built ({error}).") from None
        check_tensors(str(path), checkpoint["state_dict"], self.recognizer.state_dict())
        self.recognizer.load_state_dict(checkpoint["state_dict"])
        self.eval()

    def forward(self, clips: Tensor) -> tuple[Tensor, Tensor]:
        features = self.recognizer.backbone(clips[:, None])
        head = self.recognizer.cls_head
        maps = head.fc.weight @ features.flatten(0, 1).flatten(2)
        return head(features), maps.reshape(-1, head.num_classes, *features.shape[3:])

    def run(self, clips: np.ndarray) -> list[np.ndarray]:
        with torch.inference_mode():
            outputs = self(torch.from_numpy(clips).to(next(self.parameters()).device))
        return [output.cpu().numpy() for output in outputs]
