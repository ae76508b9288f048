"""Repairs to MMAction2's skeleton graph."""

from typing import Any

from mmtennis.skeletons import get_layout


def accept_our_layouts() -> None:
    """``Graph`` knows three layouts by name. Teach it ours, and those of users."""
    from mmaction.models.utils import Graph

    stock_init = Graph.__init__

    def init(self: Any, layout: Any = "coco", *args: Any, **kwargs: Any) -> None:
        by_index = isinstance(layout, dict) and "num_node" in layout
        if not by_index and layout not in ("openpose", "nturgb+d", "coco"):
            self.named_layout = ours = get_layout(layout)
            layout = dict(num_node=len(ours), inward=ours.bones, center=ours.root)
        stock_init(self, layout, *args, **kwargs)

    Graph.__init__ = init
