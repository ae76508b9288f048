"""Read what ``analyze`` stored, in any version, with the user's corrections applied.

A recording's results are ``<name>.json``, ``<name>.csv``, ``<name>.html`` and, since version 2,
each player's poses. The JSON holds the events as the table was written, so whatever differs in
the table is a correction. The page saves its own as ``<name>.corrections.json``.
"""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from mmtennis.io.capture import naming
from mmtennis.io.corrections import Entry, carry, in_order, set_label
from mmtennis.io.load import load_motion
from mmtennis.io.result_table import apply_rows, read_rows, share_from
from mmtennis.motion import Motion
from mmtennis.sports import SPORTS, Sport
from mmtennis.utils.errors import InputError
from mmtennis.utils.files import finish_replacing

FORMAT_VERSION = 2
OVERVIEW = "overview"
OVERVIEW_COLUMNS = ("file", "player", "date")
_COMPANION = re.compile(r"(.+?)(\.csv|\.html|\.player\d+\.npz)", re.DOTALL)


@dataclass(eq=False)
class Results:
    """One recording's results.

    Attributes:
        path: The JSON file.
        info: Its fields, such as ``source`` and ``duration``, but for the players and events.
        players: Their records by name, the main player first. ``called`` is the user's name.
        entries: The events in order of time, with those that the user deleted.
        poses: The motions that have been read, by player.
    """

    path: Path
    sport: Sport
    info: dict[str, Any]
    players: dict[str, dict[str, Any]]
    entries: list[Entry]
    poses: dict[str, Motion] = field(default_factory=dict, repr=False)

    @property
    def events(self) -> list[Entry]:
        """The final list."""
        return [entry for entry in self.entries if not entry.deleted]

    @property
    def labels(self) -> list[str]:
        """The model's types of event, and then the user's own."""
        return list(dict.fromkeys([*self.info["labels"], *(event.label for event in self.events)]))

    @property
    def counts(self) -> dict[str, int]:
        listed = [event.label for event in self.events]
        return {label: listed.count(label) for label in self.labels}

    @property
    def recording(self) -> Path:
        """Where the recording was. Version 1 says so from an unknown folder: one is guessed."""
        folder = self.path.resolve().parent
        if "recording" in self.info:
            return Path(os.path.normpath(folder / self.info["recording"]["path"]))
        places = [base / self.info["source"] for base in (folder.parent, folder, Path.cwd())]
        return next(filter(Path.exists, places), places[0]).resolve()

    def called(self, player: str) -> str:
        return self.players[player].get("called") or player

    def poses_file(self, player: str) -> tuple[Path, dict[str, Any]]:
        """That player's cleaned poses, and the options to read them with.

        For version 1 it is the recording itself, if that is still there.

        Raises:
            InputError: The poses are gone. Analysing the recording again brings them back.
        """
        record = self.players[player]
        options = {key: record.get(key, self.info[key]) for key in ("units", "up")}
        if "poses" in record:
            path, options["min_confidence"] = self.path.with_name(Path(record["poses"]).name), 0
        else:
            path, options["fps"] = self.recording, self.info["fps"]
        if not path.exists():
            raise InputError(
                f"{self.path}: its poses are not at {path}. Analyze the recording again "
                "into the same folder, which keeps the corrections."
            )
        return path, options

    def motion(self, player: str) -> Motion:
        """What :meth:`poses_file` holds."""
        if player not in self.poses:
            path, options = self.poses_file(player)
            self.poses[player] = replace(load_motion(path, **options), person=player)
        return self.poses[player]

    def to_dict(self) -> dict[str, Any]:
        side = self.sport.side_field
        return {
            **self.info,
            "players": list(self.players.values()),
            "counts": self.counts,
            f"{self.sport.noun}s": [event.to_dict(side) for event in self.events],
            "deleted": [entry.to_dict(side) for entry in self.entries if entry.deleted],
        }

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any], path: Path) -> "Results":
        info = dict(stored)
        sport = next(sport for sport in SPORTS.values() if f"{sport.noun}s" in info)
        side = sport.side_field
        players = info.pop("players", None) or [{"name": "0", side: info[side]}]
        events = [*info.pop(f"{sport.noun}s"), *info.pop("deleted", [])]
        entries = in_order(Entry.from_dict(event, side, players[0]["name"]) for event in events)
        info.pop("counts")
        return cls(path, sport, info, {player["name"]: player for player in players}, entries)


def _opening(path: Path) -> str:
    """The start of a file; empty if there is none."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return file.read(200)
    except OSError:
        return ""


def _opens_with(path: Path, key: str) -> bool:
    return path.suffix == ".json" and bool(re.match(rf'\s*{{\s*"{key}"', _opening(path)))


def results_file(path: Path) -> Path | None:
    """The JSON file of the results that ``path`` is part of, if it is."""
    if companion := _COMPANION.fullmatch(path.name):
        path = path.with_name(f"{companion[1]}.json")
    return path if _opens_with(path, "mmtennis_input") else None


def is_overview_table(path: Path) -> bool:
    header = r"\W*" + r"\W+".join(OVERVIEW_COLUMNS)
    return path.name.startswith(OVERVIEW) and bool(re.match(header, _opening(path)))


def is_result(path: Path) -> bool:
    """Whether ``analyze`` or its page wrote ``path``, which is then no recording."""
    if path.parent.suffix == ".clips":
        path = path.parent.with_suffix(".json")
    is_saved = _opens_with(path, "mmtennis_corrections")
    return bool(results_file(path)) or is_saved or is_overview_table(path)


def find_results(folder: str | Path, *, below: bool = True) -> list[Path]:
    """The JSON file of each recording's results in ``folder``, and in those ``below`` it."""
    finish_replacing(Path(folder))
    paths = Path(folder).glob("**/*.json" if below else "*.json")
    visible = (p for p in paths if not any(n.startswith(".") for n in p.relative_to(folder).parts))
    return sorted(filter(results_file, visible))


def read_uncorrected(path: Path) -> Results:
    """Results as the last run wrote them, without what the user has changed since."""
    finish_replacing(path.parent)
    with naming(path):
        try:
            stored = json.loads(path.read_text(encoding="utf-8-sig"))
            if (version := stored["format_version"]) <= FORMAT_VERSION:
                return Results.from_dict(stored, path)
        except (ValueError, LookupError, TypeError, StopIteration):
            raise InputError(
                "is damaged, or holds no results. Restore it, or move it and its table away."
            ) from None
        raise InputError(f"has format version {version}, which is newer. Upgrade mmtennis.")


def _apply_table(results: Results) -> None:
    table, sport = results.path.with_suffix(".csv"), results.sport
    if not table.exists():
        return
    with naming(table):
        rows = read_rows(table, sport, results.labels, results.info["duration"])
        called = {name: results.called(name) for name in results.players}
        # A spreadsheet that stayed open during a rerun saves the table of the run before.
        earlier = [
            Entry.from_dict(e, sport.side_field, "") for e in results.info.get("earlier", [])
        ]
        if share_from(rows, earlier) > max(share_from(rows, results.entries), 0.5):
            corrected, renamed = apply_rows(rows, earlier, called, sport)
            results.entries = carry(corrected, results.entries)
        else:
            results.entries, renamed = apply_rows(rows, results.entries, called, sport)
    for player, name in renamed.items():
        results.players[player]["called"] = name


def _apply_page(results: Results) -> None:
    """Apply the edits that the page saved, once each. A browser may have numbered the files."""
    edits = {}
    for path in results.path.parent.glob("*corrections*.json"):
        if results.info["mmtennis_input"] in _opening(path) and path != results.path:
            with naming(path):
                try:
                    for edit in json.loads(path.read_text(encoding="utf-8-sig"))["edits"]:
                        edits[int(edit["id"])] = (
                            edit["player"],
                            float(edit["peak"]),
                            edit["label"],
                        )
                except (ValueError, LookupError, TypeError):
                    raise InputError("is damaged. Save it again from the page.") from None
    applied = results.info.get("applied_edits", [])
    for number in sorted(edits.keys() - applied):  # an id is the time of the edit
        player, peak, label = edits[number]
        if player in results.players:
            set_label(results.entries, player, peak, label)
            applied = results.info["applied_edits"] = [*applied, number]


def read_results(path: str | Path) -> Results:
    """One recording's results, from any of their files, with all of the user's corrections.

    Raises:
        InputError: A file is damaged, or a correction is unclear.
    """
    results = read_uncorrected(results_file(Path(path)) or Path(path))
    _apply_table(results)
    _apply_page(results)
    return results
