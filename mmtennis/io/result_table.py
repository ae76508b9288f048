"""A recording's CSV file of events: its columns, and what a user has changed in it."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from mmtennis.io.corrections import Entry, in_order, pair_up
from mmtennis.io.tables import Table, parse_number
from mmtennis.sports import Sport
from mmtennis.utils.errors import InputError
from mmtennis.utils.spreadsheet import from_text

TIMES = ("start", "peak", "end")
TYPO = 0.85
"""A new label this like a known one, by difflib's ratio, is taken for a slip."""


def columns(sport: Sport) -> list[str]:
    """The table's own columns. For tennis, the first seven are those of version 1."""
    keys = [measure.key for measure in sport.measures]
    first = [key for key in keys if key == "wrist_speed"]
    named = [*TIMES, "label", "confidence", sport.side_field, *first]
    return list(dict.fromkeys([*named, "player", "correction", *sport.instants, *keys, "style"]))


def cells(entry: Entry, sport: Sport) -> dict[str, Any]:
    """The event's row, by column, with the user's own columns last."""
    values = {**entry.measures, **entry.to_dict(sport.side_field)}
    return {column: values.get(column) for column in columns(sport)} | dict(entry.notes)


@dataclass(frozen=True)
class Row:
    """``values`` holds the fields of an ``Entry`` that the row fills in."""

    line: int
    time: float
    player: str
    confidence: str
    values: dict[str, Any]
    notes: dict[str, str]


def _key(text: str) -> str:
    return re.sub(r"[\s_-]+", "_", text.strip().lower())


def _seconds(text: str) -> float:
    """A number, or minutes and seconds as the page shows them."""
    parts = reversed(text.split(":"))
    return sum(parse_number(part) * 60**place for place, part in enumerate(parts))


def _is_rounded(value: float, original: float | None) -> bool:
    """A spreadsheet saves a number with the digits that it shows."""
    return original is not None and any(
        abs(value - original) <= 0.501 * 10**-digits and value == round(value, digits)
        for digits in range(4)
    )


def _label(text: str, labels: Sequence[str], sport: Sport) -> str:
    known = {_key(label): label for label in (*labels, sport.background)}
    if not text:
        raise InputError(
            f"the label is empty. Fill it in, or delete the row to drop the {sport.noun}."
        )
    if _key(text) not in known and (like := get_close_matches(_key(text), known, 1, TYPO)):
        raise InputError(
            f"{text!r} is no label. Write {known[like[0]]}, or give a new type a name less like it."
        )
    return known.get(_key(text), text)


def _side(text: str, sport: Sport) -> str:
    side = next((side for side in sport.sides if side.startswith(text.lower())), text)
    sport.check_side(side)
    return side


def _row(
    line: int, named: Mapping[str, str], sport: Sport, labels: Sequence[str], duration: float
) -> Row:
    own = columns(sport)
    cell = {column: named.get(column, "") for column in own}
    times = {key: _seconds(cell[key]) for key in TIMES}
    times = {key: time for key, time in times.items() if not math.isnan(time)}
    if "peak" in times or len(times) == 2:
        time = times.get("peak", sum(times.values()) / 2)
    elif math.isnan(time := _seconds(cell[sport.instants[0]])):
        raise InputError(f"gives no time. Write the {sport.noun}'s second under peak.")
    if not 0 <= time <= duration + 1:
        raise InputError(
            f"{time:g} s is outside the recording's {duration:.1f} s. Write seconds, and check "
            "that the spreadsheet did not take the decimal point for a thousands separator."
        )
    if not 0 <= times.get("start", time) <= time <= times.get("end", time) <= duration + 2:
        times = {"peak": time}  # as in a copied row, of which only the peak was changed
    values: dict[str, Any] = {**times, "label": _label(cell["label"], labels, sport)}
    if cell[sport.side_field]:
        values["side"] = _side(cell[sport.side_field], sport)
    notes = {column: text for column, text in named.items() if column not in own and text}
    return Row(line, time, cell["player"], cell["confidence"], values, notes)


def _records(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each row's line and cells. A quoted cell may span lines, as a long note does."""
    table = Table(path, errors="strict")
    lines = [(number, text) for number, text in table.lines() if not text.startswith("# ")]
    reader = csv.reader(
        (text for _, text in lines), delimiter=table.delimiter, skipinitialspace=True
    )
    try:
        for record in reader:
            yield lines[reader.line_num - 1][0], [from_text(cell.strip()) for cell in record]
    except csv.Error as error:
        raise InputError(f"is no table ({error}). Save it as CSV.") from None


def read_rows(path: Path, sport: Sport, labels: Sequence[str], duration: float) -> list[Row]:
    """The rows below the header, in whatever order and spelling a spreadsheet left them."""
    records, own = _records(path), columns(sport)
    for _, titles in records:
        header = [key if (key := _key(re.sub(r"[(\[].*", "", t))) in own else t for t in titles]
        if {"peak", "label"} <= set(header):
            break
    else:
        raise InputError(
            "no row names the columns peak and label. Put the header back, or delete the file "
            "to drop what was changed in it since the last run."
        )
    if twice := [column for column in own if header.count(column) > 1]:
        raise InputError(f"has two columns called {twice[0]}. Rename or delete one.")
    rows = []
    for line, record in records:
        if record == titles:
            continue
        named: dict[str, str] = {}
        for index, text in enumerate(record):
            title = header[index] if index < len(header) else ""
            named[title if title and title not in named else f"column {index + 1}"] = text
        try:
            rows.append(_row(line, named, sport, labels, duration))
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None
    return rows


def share_from(rows: Sequence[Row], entries: Sequence[Entry]) -> float:
    """The share of the model's rows with the very peak and confidence of one of ``entries``."""
    written = {(entry.peak, entry.details.get("confidence")) for entry in entries}
    scored = [row for row in rows if re.fullmatch(r"\d[.,]?\d*", row.confidence)]
    same = [row for row in scored if (row.time, parse_number(row.confidence)) in written]
    return len(same) / max(len(scored), 1)


def _known_player(text: str, called: Mapping[str, str]) -> str | None:
    """The player whom a cell means. A spreadsheet may have turned ``01`` into ``1.0``."""

    def plain(name: str) -> str:
        return re.sub(r"^0*(\d+)([.,]0*)?$", r"\1", name.casefold())

    return next((name for name in called if plain(text) in map(plain, (name, called[name]))), None)


def _new_names(rows: Iterable[tuple[Row, str]]) -> dict[str, str]:
    """What the user calls each player, from rows with an unknown name and whose they are."""
    names: dict[str, str] = {}
    for row, player in rows:
        if (name := names.setdefault(player, row.player)).casefold() != row.player.casefold():
            raise InputError(
                f"line {row.line}: one player is called both {name!r} and {row.player!r}. "
                "Use one name."
            )
    return names


def _added(row: Row, player: str | None, called: Mapping[str, str]) -> Entry:
    """Its times are not marked as edited, since a model that finds it will know them better."""
    if not (player := player or _known_player(row.player, called)) and len(called) > 1:
        names = ", ".join(called.values())
        raise InputError(f"line {row.line}: the player must be one of {names}.")
    start, end = row.values.get("start"), row.values.get("end")
    return Entry(player or next(iter(called)), row.time, row.values["label"], start, end)


def _amended(entry: Entry, row: Row, background: str) -> Entry:
    if row.values["label"] == background:
        return replace(entry, deleted=True, notes=row.notes)
    changes = {}
    for key, value in row.values.items():
        written = getattr(entry, key)
        if not (_is_rounded(value, written) if key in TIMES else value == written):
            changes[key] = value
    if entry.deleted or entry.found_as is None:
        changes["label"] = row.values["label"]
    return replace(entry.edit(**changes), notes=row.notes)


def apply_rows(
    rows: Sequence[Row], written: Sequence[Entry], called: Mapping[str, str], sport: Sport
) -> tuple[list[Entry], dict[str, str]]:
    """Correct the events that were ``written`` to the table by what its ``rows`` say now.

    ``called`` is what the table called each player. Also returns the names that the user gave.
    """
    entries = in_order(written)
    owners = [_known_player(row.player, called) for row in rows]
    pairs = pair_up(
        [row.time for row in rows], entries, lambda n, entry: owners[n] in (None, entry.player)
    )
    unknown = (n for n in sorted(pairs) if rows[n].player and not owners[n])
    renamed = _new_names((rows[n], entries[pairs[n]].player) for n in unknown)
    listed = [(rows[n], entries[index]) for n, index in pairs.items()] + [
        (row, _added(row, owners[n], {**called, **renamed}))
        for n, row in enumerate(rows)
        if n not in pairs
    ]
    gone = set(range(len(entries))) - set(pairs.values())
    result = [replace(entries[index], deleted=True) for index in sorted(gone)]
    seen: dict[tuple[str, float], Row] = {}
    for row, entry in listed:
        if (twin := seen.setdefault((entry.player, row.time), row)) is row:
            result.append(_amended(entry, row, sport.background))
        elif twin.values["label"] != row.values["label"]:
            raise InputError(
                f"lines {twin.line} and {row.line} give two labels to the {sport.noun} at "
                f"{row.time:g} s. Delete one."
            )
    return in_order(result), renamed
