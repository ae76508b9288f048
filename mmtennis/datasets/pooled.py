"""Several datasets as one."""

from collections.abc import Mapping, Sequence
from typing import Any

from mmaction.registry import DATASETS

from mmtennis.datasets.base import ClipDataset


@DATASETS.register_module()
class PooledDataset(ClipDataset):
    """The samples of ``datasets`` under shared ``classes``. Shares and folds apply to each.

    Args:
        repeats: How often each dataset's samples come up in an epoch of training.
    """

    def __init__(
        self,
        datasets: Sequence[Mapping[str, Any]],
        classes: Sequence[str],
        repeats: Sequence[int] | None = None,
        **kwargs: Any,
    ) -> None:
        self.settings, self.classes = datasets, tuple(classes)
        self.repeats = repeats
        super().__init__(**kwargs)

    def load_data_list(self) -> list[dict[str, Any]]:
        shared = dict(classes=self.classes, clip=self.spec.to_dict(), task=self.task.to_dict())
        self.parts = [DATASETS.build({**shared, **settings}) for settings in self.settings]
        self.credit = " ".join(part.credit for part in self.parts)
        groups = [part.players for part in self.parts]
        if self.split.names_players:
            groups = [set().union(*groups)]
        subsets = {player: s for group in groups for player, s in self.split.assign(group).items()}
        repeats = self.repeats if self.repeats and not self.test_mode else [1] * len(self.parts)
        return [
            sample
            for part, times in zip(self.parts, repeats, strict=True)
            for sample in part.data_list * times
            if self.subset in ("all", subsets[sample["origin"].player])
        ]
