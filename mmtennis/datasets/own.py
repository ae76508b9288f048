"""A user's own recordings."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mmaction.registry import DATASETS

from mmtennis.datasets.cache import Recording
from mmtennis.datasets.listing import Lister
from mmtennis.datasets.recordings import RecordingDataset
from mmtennis.io.capture import Options
from mmtennis.utils.errors import InputError


@DATASETS.register_module()
class OwnDataset(RecordingDataset):
    """Recordings in any format that ``load_motion`` reads.

    Args:
        root: A folder of ``<class>/<player>/<file>`` or ``<class>/<player>_<anything>``, or of
            ``analyze``'s results; or a table with the columns file, label, player and optionally
            person, and either start and end or the time of each hit.
        player: A regular expression that finds the player in a path below its class folder.
        read: Arguments of ``load_motion``, such as ``fps``.
    """

    NAME = "own"

    def __init__(
        self,
        root: str | Path | None = None,
        player: str | None = None,
        read: Mapping[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        self.pattern, self.options = player, dict(read or {})
        try:
            re.compile(player or "")
            Options(**self.options)
        except (re.error, TypeError) as error:
            raise InputError(f"OwnDataset: player or read is wrong: {error}.") from None
        super().__init__(root=root, **kwargs)

    def find_recordings(self) -> list[Recording]:
        lister = Lister(self.root, self.pattern, self.options, self.classes, self.spec.window)
        return lister.recordings()

    def load_data_list(self) -> list[dict[str, Any]]:
        samples = super().load_data_list()
        if self.spec.follow and self.takes[0].dims != self.spec.dims:
            raise InputError(
                f"{self.recordings[0].path}: is {self.takes[0].dims}D, and clip.dims is not. "
                "Inherit own for 3D recordings, and own_2d for 2D ones and videos."
            )
        found = {label for sample in samples for label in sample["allowed"]}
        empty = [name for name in self.classes if name not in found]
        if samples and empty and self.every_class and self.subset in ("train", "all"):
            source = (
                "Its samples are the moments between strokes: leave time between a table's rows"
                if empty[0] == self.task.sport.background
                else "Add recordings of it by more players, change split"
            )
            raise InputError(
                f"{self.root}: the class {empty[0]!r} has no sample to train on. {source}, or "
                "take it out of classes."
            )
        return samples
