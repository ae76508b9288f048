"""Grad-CAM (FFGCAN, Eq. 15-16), GSA's topology and TE-TAM's frame weights, for any backbone."""

from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from torch import Tensor, nn

from mmtennis.apis.network import Network
from mmtennis.apis.replay import make_replays
from mmtennis.errors import InputError
from mmtennis.models import GSA, TETAM
from mmtennis.motion import Motion
from mmtennis.motion.take import RATE
from mmtennis.results import Explanation

if TYPE_CHECKING:
    from mmtennis.apis.model import Model


def grad_cam(network: Network, clips: np.ndarray, labels: np.ndarray, block: int) -> np.ndarray:
    """Each clip's map for its label at ``block``, before the ReLU: (N, T', V)."""
    blocks = network.recognizer.backbone.gcn
    if not -len(blocks) <= block < len(blocks):
        raise InputError(f"block must be from 0 to {len(blocks) - 1}, not {block}.")
    outputs: list[Tensor] = []
    hook = blocks[block].register_forward_hook(lambda *call: outputs.append(call[2]))
    with hook, torch.enable_grad():
        logits, _ = network(torch.from_numpy(clips))
        (gradient,) = torch.autograd.grad(logits[range(len(clips)), labels].sum(), outputs)
    return (gradient.mean((2, 3), keepdim=True) * outputs[0].detach()).sum(1).numpy()


@torch.no_grad()
def _inputs_of(network: Network, clip: np.ndarray, kind: type[nn.Module]) -> dict[int, list[Any]]:
    """By block, each module of that ``kind`` with the input that it gets from ``clip``."""
    found: dict[int, list[tuple[nn.Module, Tensor]]] = {}
    with ExitStack() as hooks:
        for index, block in enumerate(network.recognizer.backbone.gcn):
            for module in (module for module in block.modules() if isinstance(module, kind)):
                calls = found.setdefault(index, [])
                hook = module.register_forward_pre_hook(lambda m, x, to=calls: to.append((m, x[0])))
                hooks.enter_context(hook)
        network(torch.from_numpy(clip))
    return found


def explain(
    model: "Model",
    motion: Motion,
    at: float | None,
    label: str | None,
    block: int,
    hand: str | None,
) -> Explanation:
    if label is not None and label not in model.labels:
        raise InputError(f"{model.name} has no class {label!r}, only {', '.join(model.labels)}.")
    if at is not None and not 0 <= at <= motion.duration:
        raise InputError(f"{motion.source}: lasts {motion.duration:.2f} s, so has no second {at}.")
    take, anchors, left_handed = model.find_clips(motion, hand)
    if at is not None and model.clip.window:
        anchors = np.array([at * RATE])
    clips = model.clip.cut(take, anchors, left_handed)
    scores, _ = model.predict(clips)
    target = int(scores.mean(0).argmax()) if label is None else model.labels.index(label)
    chosen = scores[:, target].argmax(0, keepdims=True)
    network, clip = model.network, clips[chosen]
    activation = grad_cam(network, clip, np.array([target]), block)
    order = model.clip.layout.mirror if left_handed else slice(None)
    with torch.no_grad():
        topology = {
            index: np.mean([m.topology(x).abs().mean((0, 1, 2)).numpy() for m, x in calls], axis=0)
            for index, calls in _inputs_of(network, clip, GSA).items()
        }
        frame_weights = {
            index: module.frame_weights(x)[0].numpy()
            for index, ((module, x),) in _inputs_of(network, clip, TETAM).items()
        }
    return Explanation(
        model.labels[target],
        dict(zip(model.labels, scores[chosen[0]].tolist(), strict=True)),
        make_replays(model.clip, take, anchors[chosen], activation, left_handed)[0],
        {index: weights[order][:, order] for index, weights in topology.items()},
        frame_weights,
    )
