"""Look inside a network: Grad-CAM (FFGCAN, Eq. 15-16), GSA's topology, TE-TAM's frame weights."""

from contextlib import ExitStack
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from mmtennis.models import GSA, TETAM
from mmtennis.runtime.network import Network
from mmtennis.utils.errors import InputError


def _blocks(network: Network) -> Any:
    """A backbone that keeps no blocks in ``gcn`` counts as one block."""
    return getattr(network.recognizer.backbone, "gcn", [network.recognizer.backbone])


def grad_cam(network: Network, clips: np.ndarray, labels: np.ndarray, block: int) -> np.ndarray:
    """Each clip's map for its label at ``block``, before the ReLU: (N, T', V)."""
    blocks = _blocks(network)
    if not -len(blocks) <= block < len(blocks):
        raise InputError(f"block must be from 0 to {len(blocks) - 1}, not {block}.")
    outputs: list[Tensor] = []
    hook = blocks[block].register_forward_hook(lambda *call: outputs.append(call[2]))
    with hook, torch.enable_grad():
        logits, _ = network(torch.from_numpy(clips))
        (gradient,) = torch.autograd.grad(logits[range(len(clips)), labels].sum(), outputs)
    if gradient.ndim < 4 or gradient.shape[-1] != clips.shape[2]:
        raise InputError("Grad-CAM needs a backbone whose features keep their frames and joints.")
    weighted = gradient.mean((-2, -1), keepdim=True) * outputs[0].detach()
    return weighted.flatten(0, -4).sum(1).numpy()


@torch.no_grad()
def _inputs_of(network: Network, clip: np.ndarray, kind: type[nn.Module]) -> dict[int, list[Any]]:
    """By block, each module of that ``kind`` with the input that it gets from ``clip``."""
    found: dict[int, list[tuple[nn.Module, Tensor]]] = {}
    with ExitStack() as hooks:
        for index, block in enumerate(_blocks(network)):
            for module in (module for module in block.modules() if isinstance(module, kind)):
                calls = found.setdefault(index, [])
                hook = module.register_forward_pre_hook(lambda m, x, to=calls: to.append((m, x[0])))
                hooks.enter_context(hook)
        network(torch.from_numpy(clip))
    return found


@torch.no_grad()
def topology(network: Network, clip: np.ndarray) -> dict[int, np.ndarray]:
    """By block, GSA's weight from joint to joint (V, V), over heads and channels."""
    return {
        index: np.mean([m.topology(x).abs().mean((0, 1, 2)).numpy() for m, x in calls], axis=0)
        for index, calls in _inputs_of(network, clip, GSA).items()
    }


@torch.no_grad()
def frame_weights(network: Network, clip: np.ndarray) -> dict[int, np.ndarray]:
    """By block, TE-TAM's weight on each of that block's frames."""
    return {
        index: module.frame_weights(x)[0].numpy()
        for index, ((module, x),) in _inputs_of(network, clip, TETAM).items()
    }
