"""List a user's recordings: class folders, a table of them, or a folder of results."""

import math
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from mmtennis.datasets.cache import Hit, Recording
from mmtennis.datasets.results import result_recordings
from mmtennis.io import find_recordings
from mmtennis.io.manifest import Listing, read_manifest
from mmtennis.io.results import is_result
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


@dataclass(frozen=True)
class Lister:
    """The first three are ``OwnDataset``'s ``root``, ``player`` and ``read``.

    Attributes:
        classes: The spellings that labels should get.
        window: That of the clips, for which a table's rows get a margin.
    """

    root: Path
    pattern: str | None = None
    options: dict[str, Any] = field(default_factory=dict)
    classes: tuple[str, ...] = ()
    window: tuple[float, float] | None = None

    def recordings(self) -> list[Recording]:
        if not self.root.exists():
            raise InputError(f"{self.root}: no such folder or table. Set the dataset's root.")
        if self.root.is_file():
            recordings = self._from_table()
        else:
            recordings = self._from_folders() or result_recordings(self.root)
        if not recordings:
            raise InputError(f"{self.root}: lists no recording. Give each class a subfolder.")
        # One person or class, spelled two ways, would leak across a split or drop out of a class.
        spellings = [*self.classes, *(label for r in recordings for label in r.labels)]
        labels = {_plain(label): label for label in reversed(spellings)}

        def respelled(names: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(labels[_plain(name)] for name in names)

        return [
            replace(
                r,
                labels=respelled(r.labels),
                player=_plain(r.player),
                hits=r.hits and tuple(Hit(time, respelled(names)) for time, names in r.hits),
            )
            for r in recordings
        ]

    def _from_folders(self) -> list[Recording]:
        recordings = []
        for path in find_recordings(self.root):
            label, *rest = path.relative_to(self.root).parts or [""]
            if not rest or is_result(path):  # notes and tables beside the class folders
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
        if rows and rows[0].hit is not None:
            return self._from_hits(rows)
        margin = max(self.window) + SPARE if self.window else 0
        quiet = _quiet_until(rows) if self.window else {}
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

    def _from_hits(self, rows: list[Listing]) -> list[Recording]:
        """One recording for each person in each file. All of their hits must be listed."""
        timelines = defaultdict(list)
        for row in rows:
            timelines[row.file, row.person].append(row)
        recordings = []
        for (file, person), timeline in timelines.items():
            if len({_plain(row.player) for row in timeline}) > 1:
                raise InputError(
                    f"{self.root}: {file} has the hits of several players. Say who is who in a "
                    "column called person."
                )
            hits = [Hit(row.hit or 0, (row.label,)) for row in timeline]
            name = f"{file}, person {person}" if person else file
            options = {**self.options, "person": person} if person else self.options
            path, player = self.root.parent / file, timeline[0].player
            recordings.append(Recording.of_hits(path, name, player, hits, options=options))
        return recordings
