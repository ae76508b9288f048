"""A trained recognizer in PyTorch, rebuilt from a checkpoint's plain data."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from mmaction.registry import MODELS
from mmengine.registry import DefaultScope
from torch import Tensor, nn

from mmtennis.engine.loading import read_checkpoint
from mmtennis.engine.weights import check_tensors
from mmtennis.models.graph import with_stock_layout
from mmtennis.utils.errors import InputError
from mmtennis.zoo.info import ModelInfo

_NOT_FOR_INFERENCE = ("init_cfg", "_scope_", "data_preprocessor", "loss_cls", "pretrained")
_LIBRARIES = ("mmtennis", "mmaction", "mmcv", "mmengine", "torch")


def _registered(name: Any) -> Any:
    """The module of that name. MMEngine's own look-up would import an unknown one."""
    for registry in (MODELS, MODELS.root):
        if str(name) in registry.module_dict:
            return registry.module_dict[str(name)]
    raise LookupError(name)


def _inert(config: Any) -> Any:
    """``config`` without what loads other files, once all that it names is found registered."""
    if isinstance(config, list | tuple):
        return type(config)(map(_inert, config))
    if not isinstance(config, Mapping):
        return config
    owner = _registered(config["type"]).__module__ if "type" in config else "mmaction"
    if owner.partition(".")[0] in _LIBRARIES:  # stock units build a layer from a bare name
        for key, name in config.items():
            if key.endswith(("norm", "act")) and isinstance(name, str):
                _registered(name)
    return {k: _inert(v) for k, v in config.items() if not k.endswith(_NOT_FOR_INFERENCE)}


def _build(info: ModelInfo, source: Path) -> nn.Module:
    try:
        config = _inert(info.model)
    except LookupError as error:
        module = info.imports[0] if info.imports else "MODULE"
        trained = f"It was trained with {', '.join(info.imports)}. " * bool(info.imports)
        raise InputError(
            f"{source}: {error.args[0]!r} is no registered module. {trained}If you trust that "
            f"code, add --import {module}, or import it in Python before loading."
        ) from None
    try:
        with DefaultScope.overwrite_default_scope("mmaction"):
            return MODELS.build(with_stock_layout(config))
    except (KeyError, TypeError, AssertionError) as error:
        raise InputError(f"{source}: its model cannot be built ({error}).") from None


class Network(nn.Module):
    """From clips (N, T, V, C) to logits (N, K) and class activation maps (N, K, T', V).

    Under a linear head on the average of the last block, those maps are its Grad-CAM up to
    scale and the ReLU. An exported graph so explains itself without gradients. Under any other
    head, or if the backbone merges joints, they are zero. A head with a method ``maps`` gives its
    own, as ``MomentHead`` does.
    """

    def __init__(self, recognizer: Any, info: ModelInfo) -> None:
        super().__init__()
        self.recognizer, self.info = recognizer, info

    @classmethod
    def load(cls, path: Path) -> "Network":
        checkpoint = read_checkpoint(path)
        info = ModelInfo.read(checkpoint.get("meta"), path)
        recognizer = _build(info, path)
        check_tensors(str(path), checkpoint["state_dict"], recognizer.state_dict())
        recognizer.load_state_dict(checkpoint["state_dict"])
        return cls(recognizer, info).eval()

    def forward(self, clips: Tensor) -> tuple[Tensor, Tensor]:
        features, head = self.recognizer.backbone(clips[:, None]), self.recognizer.cls_head
        logits = head(features)
        if hasattr(head, "maps"):
            return logits, head.maps(features)
        if type(head).__name__ != "GCNHead" or features.shape[-1] != clips.shape[2]:
            return logits, 0 * logits[:, :, None, None] * clips[:, None, :, :, 0]
        n, _, channels, t, v = features.shape
        maps = head.fc.weight @ features.reshape(n, channels, t * v)
        return logits, maps.reshape(n, head.num_classes, t, v)

    @property
    def on_cpu(self) -> bool:
        return next(self.parameters()).is_cpu

    def run(self, clips: np.ndarray) -> list[np.ndarray]:
        with torch.inference_mode():
            outputs = self(torch.from_numpy(clips).to(next(self.parameters()).device))
        return [output.cpu().numpy() for output in outputs]
