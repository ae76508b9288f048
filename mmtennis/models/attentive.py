"""MMAction2's own backbones, with optional attention in their blocks."""

from collections.abc import Mapping
from typing import Any

from mmaction.models import AAGCN, STGCN
from mmaction.registry import MODELS

from mmtennis.models.graph import with_stock_layout
from mmtennis.models.insertion import check_clips, insert_attention


class _Attentive:
    """Adds two arguments to a stock backbone. Without ``attention`` it is the stock one.

    Args:
        attention: A registered module's config, plus ``blocks``, the indices that get one.
        num_frames: The clip length, which only attention needs.
    """

    def __init__(
        self,
        attention: Mapping[str, Any] | None = None,
        num_frames: int | None = None,
        in_channels: int = 3,
        num_person: int = 2,
        **stock: Any,
    ) -> None:
        stock.update(in_channels=in_channels, num_person=num_person)
        super().__init__(**with_stock_layout(stock))
        insert_attention(self, attention, num_frames, in_channels, num_person)
        check_clips(self, num_frames, in_channels)


@MODELS.register_module()
class AttentiveSTGCN(_Attentive, STGCN):
    """ST-GCN and ST-GCN++."""


@MODELS.register_module()
class AttentiveAAGCN(_Attentive, AAGCN):
    """AAGCN, which is 2s-AGCN with ``gcn_attention=False``."""
