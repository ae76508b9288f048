"""Which of a checkpoint's tensors a fine-tuned model leaves out, and why."""

import re
from collections.abc import Mapping
from typing import Any

import torch

from mmtennis.models.graph import STOCK_LAYOUTS, build_graph, with_stock_layout
from mmtennis.models.insertion import build_part
from mmtennis.skeletons import LAYOUTS

State = Mapping[str, torch.Tensor]
UNUSUAL = 7
"""A number of input channels and of people that no real model has."""


def _reshaped(first: State, second: State) -> set[str]:
    return {key for key in first.keys() & second.keys() if first[key].shape != second[key].shape}


def _tied_to(backbone: Mapping[str, Any], wanted: State, **changes: Any) -> set[str]:
    """The tensors whose shape depends on those settings, found by building with other values."""
    with torch.random.fork_rng(devices=[]):
        other = build_part(with_stock_layout(backbone), **changes)
    return _reshaped(other.state_dict(prefix="backbone."), wanted)


def _edges(graph: Any) -> set[frozenset[int]]:
    return set(map(frozenset, graph.inward))


def _is_other_graph(meta: Mapping[str, Any], stored: State, wanted: State, graph: Any) -> bool:
    """Whether a stock checkpoint with as many joints joins them differently, as far as it tells."""
    named = re.search(r"""layout=['"]([^'"]+)""", str(meta.get("cfg", "")))
    if named and named[1] in (*STOCK_LAYOUTS, *LAYOUTS):
        return _edges(build_graph(dict(layout=named[1]))) != _edges(graph)
    # A learned adjacency drifts, but its bones stay its largest entries.
    for key in (key for key in wanted if key.endswith(".A") and key in stored):
        weights = stored[key].abs().sum(0).fill_diagonal_(0)
        strongest = torch.triu(weights + weights.T).flatten().topk(len(graph.inward)).indices
        found = {frozenset(divmod(index, graph.num_node)) for index in strongest.tolist()}
        return len(found & _edges(graph)) < 0.75 * len(found)
    return False


def _of_the_skeleton(
    meta: Mapping[str, Any],
    stored: State,
    wanted: State,
    backbone: Mapping[str, Any],
    other_joints: bool | None,
) -> dict[str, str]:
    reshaped = _reshaped(stored, wanted)
    if "graph_cfg" not in backbone or (other_joints is False and not reshaped):
        return {}
    graph = build_graph(backbone["graph_cfg"])
    count = graph.num_node
    larger = dict(num_node=count + 1, inward=[*graph.inward, (count, 0)], center=graph.center)
    by_joint = _tied_to(backbone, wanted, graph_cfg={**backbone["graph_cfg"], "layout": larger})
    by_input = _tied_to(backbone, wanted, in_channels=UNUSUAL, num_person=UNUSUAL)
    if other_joints is None:
        other_count = bool(reshaped & (by_joint - by_input))
        other_joints = other_count or _is_other_graph(meta, stored, wanted, graph)
    reasons = dict.fromkeys(reshaped & by_input, "for other input channels or people")
    return reasons | dict.fromkeys(by_joint if other_joints else (), "for another skeleton")


def left_out(
    meta: Mapping[str, Any],
    stored: State,
    wanted: State,
    backbone: Mapping[str, Any],
    *,
    other_classes: bool,
    other_joints: bool | None,
) -> dict[str, str]:
    """The keys of ``wanted`` that start afresh, each with the reason.

    Args:
        backbone: The config of the model's backbone.
        other_joints: ``None`` if the checkpoint or the data does not name its joints.
    """
    reasons = _of_the_skeleton(meta, stored, wanted, backbone, other_joints)
    head = {key for key in wanted if key.startswith("cls_head.")}
    if other_classes or head - stored.keys() or head & _reshaped(stored, wanted):
        reasons |= dict.fromkeys(head, "for other classes")
    new = [key for key in wanted if ".attention." in key and key not in stored]
    reasons |= dict.fromkeys(new, "not in the checkpoint")
    return {key: reasons[key] for key in wanted if key in reasons}


def report(name: str, reasons: Mapping[str, str], wanted: State) -> str:
    """A line that sums up what was left out, then a line for each tensor."""
    sizes = {key: tensor.numel() for key, tensor in wanted.items()}
    share = sum(sizes[key] for key in reasons) / sum(sizes.values())
    lines = [f"{key} {tuple(wanted[key].shape)}: {reason}" for key, reason in reasons.items()]
    summary = (
        f"Loaded {len(wanted) - len(reasons)} of {len(wanted)} tensors from {name}. "
        f"The other {len(reasons)} ({share:.1%} of the values) start afresh:"
    )
    return "\n  ".join([summary, *lines])
