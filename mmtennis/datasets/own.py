"""A user's own recordings: class folders, or a table that lists them."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from mmaction.registry import DATASETS

from mmtennis.datasets.cache import Recording
from mmtennis.datasets.recordings import RecordingDataset
from mmtennis.io import find_recordings
from mmtennis.io.capture import Options
from mmtennis.io.manifest import Listing, read_manifest
from mmtennis.utils.errors import InputError

SPARE = 0.5
"""Seconds beyond a window, for training to shift and stretch it."""


def _plain(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def _quiet_until(rows: list[Listing]) -> dict[Listing, float]:
    """For each row that a gap follows, when the same player's next row starts."""
    timelines = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.start or 0):
        timelines[row.file, row.person].append(row)
    gaps = {}
    for timeline in timelines.values():
        covered = 0.0
        for row, following in pairwise(timeline):
            covered = max(covered, row.end or math.inf)
            same_player = _plain(row.player) == _plain(following.player)
            if same_player and following.start and row.end == covered < following.start:
                gaps[row] = following.start
    return gaps


@DATASETS.register_module()
class OwnDataset(RecordingDataset):
    """Recordings in any format that ``load_motion`` reads.

    Args:
        root: A folder of ``<class>/<player>/<file>`` or ``<class>/<player>_<anything>``, or a
            table with the columns file, label, player and optionally start, end and person.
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
        if not self.root.exists():
            raise InputError(f"{self.root}: no such folder or table. Set the dataset's root.")
        recordings = self._from_folders() if self.root.is_dir() else self._from_table()
        if not recordings:
            raise InputError(f"{self.root}: lists no recording. Give each class a subfolder.")
        # One person or class, spelled two ways, would leak across a split or drop out of a class.
        spellings = [*self.classes, *(recording.labels[0] for recording in recordings)]
        labels = {_plain(label): label for label in reversed(spellings)}
        return [
            replace(r, labels=(labels[_plain(r.labels[0])],), player=_plain(r.player))
            for r in recordings
        ]

    def _from_folders(self) -> list[Recording]:
        recordings = []
        for path in find_recordings(self.root):
            label, *rest = path.relative_to(self.root).parts or [""]
            if not rest:  # notes and tables beside the class folders
                continue
            below = "/".join(rest)
            if self.pattern:
                match = re.search(self.pattern, below)
                player = match and match[match.lastindex or 0]
            else:
                player = rest[0] if rest[1:] else "_" in below and below.partition("_")[0]
            if not player:
                raise self._no_player(path)
            name = f"{label}/{below}"
            recordings.append(Recording(path, name, (label,), player.lower(), options=self.options))
        # forehand/forehand_01.bvh names no player, and holding "forehand" out would drop a class.
        players = {recording.player for recording in recordings}
        pairs = {(recording.player, recording.labels) for recording in recordings}
        if recordings and not self.pattern and len(pairs) == len(players):
            raise self._no_player(recordings[0].path)
        return recordings

    def _no_player(self, path: Path) -> InputError:
        return InputError(
            f"{path}: cannot tell who the player is, and a player must stay on one side of a "
            "split. Use <class>/<player>/<file> or <class>/<player>_<anything> with the same "
            "names in each class, set the dataset's player to a regular expression, or list the "
            "files in a table."
        )

    def _from_table(self) -> list[Recording]:
        rows, recordings = read_manifest(self.root), []
        margin = max(self.spec.window) + SPARE if self.spec.window else 0
        quiet = _quiet_until(rows) if self.spec.window else {}
        for row in rows:
            name, options = row.file, self.options
            if row.start is not None or row.end is not None:
                name += f" from {row.start or 0:g} s"
            if row.person:
                name, options = f"{name}, person {row.person}", {**options, "person": row.person}
            recording = Recording(
                self.root.parent / row.file, name, (row.label,), row.player, row.start, row.end
            )
            recordings.append(
                replace(recording, options=options, margin=margin, quiet_until=quiet.get(row))
            )
        return recordings

    def load_data_list(self) -> list[dict[str, Any]]:
        samples = super().load_data_list()
        found = {self.classes[sample["label"]] for sample in samples}
        empty = [name for name in self.classes if name not in found]
        if samples and empty and self.subset in ("train", "all"):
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
