"""Joint layouts as data, and the names that other rigs give the same joints."""

from mmtennis.skeletons.layouts import LAYOUTS, Layout, LayoutLike, get_layout

__all__ = ["LAYOUTS", "Layout", "LayoutLike", "get_layout"]
