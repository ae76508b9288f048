"""Several datasets as one."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from mmaction.registry import DATASETS

from mmtennis.datasets.base import ClipDataset


@DATASETS.register_module()
class PooledDataset(ClipDataset):
    """The samples of ``datasets`` under shared ``classes``. Each splits its own players."""

    def __init__(
        self, datasets: Sequence[Mapping[str, Any]], classes: Sequence[str], **kwargs: Any
    ) -> None:
        self.settings, self.classes = datasets, tuple(classes)
        super().__init__(**kwargs)

    def load_data_list(self) -> list[dict[str, Any]]:
        shared = dict(
            classes=self.classes,
            subset=self.subset,
            split=asdict(self.split),
            clip=self.spec.to_dict(),
        )
        self.parts = [DATASETS.build({**shared, **settings}) for settings in self.settings]
        self.credit = " ".join(part.credit for part in self.parts)
        return [sample for part in self.parts for sample in part.data_list]
