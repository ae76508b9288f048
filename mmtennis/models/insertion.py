"""Put an attention module into the blocks of any backbone that keeps them in ``gcn``."""

import inspect
from collections.abc import Mapping
from functools import partial
from typing import Any

import torch
from mmaction.registry import MODELS
from torch import Tensor, nn

from mmtennis.utils.errors import InputError

TRIAL_FRAMES = 64
"""The length of the trial clip, for a backbone that takes any."""


def _arguments(settings: Mapping[str, Any]) -> set[str]:
    """Those that the module names, and those of the classes that it passes ``**kwargs`` on to."""
    kind = settings.get("type")
    module = MODELS.get(kind) if isinstance(kind, str) else kind
    if module is None:
        raise InputError(f"{kind!r} is no registered module. Name its file in custom_imports.")
    names: set[str] = set()
    for base in getattr(module, "__mro__", [module]):
        parameters = inspect.signature(base).parameters
        names.update(parameters)
        if not any(p.kind is p.VAR_KEYWORD for p in parameters.values()):
            break
    return names


def build_part(settings: Mapping[str, Any], **sizes: Any) -> nn.Module:
    """Build a registered module, and tell it those of ``sizes`` that it has an argument for."""
    taken = _arguments(settings) & sizes.keys()
    return MODELS.build({**settings, **{key: sizes[key] for key in taken}})


def _attend_first(tcn: Any, inputs: tuple[Tensor]) -> Tensor:
    return tcn.attention(*inputs)


def insert_attention(
    backbone: Any,
    attention: Mapping[str, Any] | None,
    num_frames: int | None,
    in_channels: int,
    num_person: int = 1,
) -> None:
    """Run ``attention`` between the spatial and temporal units of its ``blocks`` (default: all).

    The module becomes a child of the temporal unit, so every stock weight keeps its name.
    One trial clip tells each block's ``channels`` (or ``in_channels``), ``num_frames`` and
    ``num_joints``. The module gets those that it has arguments for.
    """
    if attention is None:
        return
    settings = dict(attention)
    chosen = settings.pop("blocks", None)
    chosen = range(len(backbone.gcn)) if chosen is None else chosen
    chosen = [chosen] if isinstance(chosen, int) else sorted(set(chosen))
    if not set(chosen) <= set(range(len(backbone.gcn))):
        raise InputError(f"attention.blocks must be in 0-{len(backbone.gcn) - 1}, not {chosen}.")
    if not chosen:
        return
    if num_frames is None and "num_frames" in _arguments(settings):
        raise InputError(
            f"With {settings['type']}, the backbone needs num_frames, its clips' length."
        )
    units = [backbone.gcn[index].tcn for index in chosen]
    shapes: list[torch.Size] = []
    probes = [u.register_forward_pre_hook(lambda _, x: shapes.append(x[0].shape)) for u in units]
    with torch.no_grad():
        backbone.eval()(
            torch.zeros(
                1, num_person, num_frames or TRIAL_FRAMES, backbone.graph.num_node, in_channels
            )
        )
    backbone.train()
    for unit, probe, (_, channels, frames, joints) in zip(units, probes, shapes, strict=True):
        probe.remove()
        sizes = dict(channels=channels, in_channels=channels, num_frames=frames, num_joints=joints)
        unit.attention = build_part(settings, **sizes)
        unit.register_forward_pre_hook(_attend_first)


def _check(expected: dict[str, int | None], backbone: nn.Module, inputs: tuple[Tensor]) -> None:
    if torch.jit.is_tracing():
        return
    shape = tuple(inputs[0].shape)
    name = type(backbone).__name__
    if len(shape) != 5:
        raise InputError(f"{name} takes (clips, people, frames, joints, channels), not {shape}.")
    for (what, wanted), found in zip(expected.items(), shape[2:], strict=True):
        if wanted is not None and found != wanted:
            raise InputError(
                f"{name} was built for {wanted} {what}, and the clips have {found}. "
                "Make the backbone and the dataset's clip settings agree."
            )


def check_clips(backbone: Any, num_frames: int | None, in_channels: int) -> None:
    """Make ``backbone`` refuse clips of another shape, naming the setting that differs."""
    expected = {
        "frames (num_frames)": num_frames,
        "joints (graph_cfg.layout)": backbone.graph.num_node,
        "channels (in_channels)": in_channels,
    }
    backbone.register_forward_pre_hook(partial(_check, expected))
