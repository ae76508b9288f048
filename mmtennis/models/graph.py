"""MMAction2's skeleton graph, for our layouts and those of users. It knows only three by name."""

from collections.abc import Mapping
from typing import Any

from mmaction.models.utils import Graph

from mmtennis.skeletons import get_layout
from mmtennis.skeletons.layouts import GRAPH_CENTRES

STOCK_LAYOUTS = ("openpose", "nturgb+d", "coco")


def stock_layout(layout: Any) -> Any:
    """What ``Graph`` takes for ``layout``: one of its own names, or edges by index."""
    if layout in STOCK_LAYOUTS or (isinstance(layout, Mapping) and "num_node" in layout):
        return layout
    ours = tree = get_layout(layout)
    if isinstance(layout, str) and layout in GRAPH_CENTRES:
        tree = ours.rooted_at(GRAPH_CENTRES[layout])
    return dict(num_node=len(ours), inward=tree.bones, center=tree.root, bones=ours.bones)


def with_stock_layout(settings: Mapping[str, Any]) -> dict[str, Any]:
    """A recognizer's or a backbone's ``settings``, with a ``graph_cfg`` that ``Graph`` takes."""
    result = dict(settings)
    if "backbone" in result:
        result["backbone"] = with_stock_layout(result["backbone"])
    if "layout" in (graph := result.get("graph_cfg") or {}):
        result["graph_cfg"] = {**graph, "layout": stock_layout(graph["layout"])}
    return result


def build_graph(graph_cfg: Mapping[str, Any]) -> Graph:
    return Graph(**{**graph_cfg, "layout": stock_layout(graph_cfg.get("layout", "coco"))})


def parents_of(graph: Graph, as_laid_out: bool = False) -> list[int]:
    """Each joint's neighbour towards the graph's centre, or else towards the layout's root."""
    is_ours = isinstance(graph.layout, Mapping) and "bones" in graph.layout
    parents = dict(graph.layout["bones"] if as_laid_out and is_ours else graph.inward)
    return [parents.get(joint, joint) for joint in range(graph.num_node)]
