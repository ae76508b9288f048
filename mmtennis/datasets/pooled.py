"""Several datasets as one."""

from collections.abc import Mapping, Sequence
from typing import Any

from mmaction.registry import DATASETS

from mmtennis.datasets.base import ClipDataset
from mmtennis.utils.errors import InputError


@DATASETS.register_module()
class PooledDataset(ClipDataset):
    """The samples of ``datasets`` under shared ``classes``. Shares and folds apply to each.

    Args:
        repeats: How often each dataset's samples come up in an epoch of training.
        shares: Under ``MixtureSampler``, each dataset's share of the samples drawn.
    """

    def __init__(
        self,
        datasets: Sequence[Mapping[str, Any]],
        classes: Sequence[str],
        repeats: Sequence[int] | None = None,
        shares: Sequence[float] | None = None,
        **kwargs: Any,
    ) -> None:
        self.settings, self.classes = datasets, tuple(classes)
        self.repeats, self.shares = repeats, shares or [1] * len(datasets)
        super().__init__(**kwargs)

    def load_data_list(self) -> list[dict[str, Any]]:
        shared: dict[str, Any] = dict(
            classes=self.classes, clip=self.spec.to_dict(), task=self.task.to_dict()
        )
        shared["every_class"] = False
        self.parts = [DATASETS.build({**shared, **settings}) for settings in self.settings]
        self.credit = " ".join(dict.fromkeys(part.credit for part in self.parts))
        found = {name for part in self.parts for s in part.data_list for name in s["allowed"]}
        if self.test_mode:  # a test may be of events alone
            found.add(self.task.sport.background)
        if absent := [name for name in self.classes if name not in found]:
            raise InputError(f"PooledDataset: no dataset has a sample of the class {absent[0]!r}.")
        groups = [part.players for part in self.parts]
        if self.split.names_players:
            groups = [set().union(*groups)]
        self.split.assign(set().union(*groups))  # a small dataset may miss a fold, but not all
        assigned = (self.split.assign(group, every_fold=False) for group in groups)
        subsets = {player: subset for group in assigned for player, subset in group.items()}
        repeats = self.repeats if self.repeats and not self.test_mode else [1] * len(self.parts)
        return [
            dict(sample, part=index, share=self.shares[index])
            for index, (part, times) in enumerate(zip(self.parts, repeats, strict=True))
            for sample in part.data_list * times
            if self.subset in ("all", subsets[sample["origin"].player])
        ]
