"""One page and one table for all the results in a folder."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mmtennis.io.result_table import cells, columns
from mmtennis.io.results import OVERVIEW, OVERVIEW_COLUMNS, Results, find_results, read_results
from mmtennis.report.naming import natural, recording_names, title_of, who
from mmtennis.report.spread import FEWEST, spread_of, values_of
from mmtennis.report.templating import link, render
from mmtennis.utils.errors import InputError
from mmtennis.utils.files import free_paths, readable, sha256, together, write_text
from mmtennis.utils.spreadsheet import write_csv

_MARK = re.compile(r'<meta name="mmtennis-overview" content="(\w+)">')


def _session(results: Results, name: str, player: str, labels: Sequence[str]) -> dict[str, Any]:
    """One player in one recording: for each label, a count and each measure's spread."""
    own = [event for event in results.events if event.player == player]
    by_label = [[event for event in own if event.label == label] for label in labels]
    is_alone = len(results.players) == 1
    title = title_of(results, player)
    return dict(
        name=name,
        page=link(
            results.path.with_suffix(".html"),
            results.path.parent,
            player=None if is_alone else player,
        ),
        # "Player 1" of one recording is not "Player 1" of the next.
        player=title if is_alone or who(results, player) else f"{title} in {name}",
        date=results.info.get("date"),
        duration=results.info["duration"],
        tracked=results.players[player].get("tracked"),
        corrected=sum(bool(e.correction) for e in results.entries if e.player == player),
        counts=[len(events) for events in by_label],
        spreads=[
            [(s := spread_of(values_of(events, m.key))) and vars(s) for m in results.sport.measures]
            for events in by_label
        ],
    )


def _write_table(path: Path, named: Sequence[tuple[str, Results]]) -> None:
    rows = [
        cells(event, results.sport)
        | dict(file=name, player=titles[event.player], date=results.info.get("date"))
        for name, results in named
        for titles in [{p: who(results, p) or p for p in results.players}]
        for event in results.events
    ]
    every = [*OVERVIEW_COLUMNS, *columns(named[0][1].sport), *(key for row in rows for key in row)]
    header = list(dict.fromkeys(every))
    write_csv(path, header, ([row.get(column) for column in header] for row in rows))


def _table_digest(page: Path) -> str | None:
    """The digest of the table that was written with ``page``, if that is an overview of ours."""
    if not page.is_file():
        return None
    with page.open(encoding="utf-8", errors="replace") as file:
        mark = _MARK.search(file.read(300))
    return mark and mark[1]


def _write(folder: Path, stem: str, members: list[Results], problems: list[str]) -> list[str]:
    page, table = free_paths(folder, stem, (".html", ".csv"), lambda p: bool(_table_digest(p)))
    notes = []
    if table.exists() and sha256(table) != _table_digest(page):
        (aside,) = free_paths(folder, f"{table.stem}-edited", [".csv"])
        table.rename(aside)
        notes.append(
            f"{readable(table)} was changed, and is kept as {aside.name}. Corrections count only "
            "in a recording's own table or page."
        )
    named = sorted(
        zip(recording_names(members), members, strict=True),
        key=lambda pair: (pair[1].info.get("date") or "", natural(pair[0])),
    )
    labels = list(dict.fromkeys(label for results in members for label in results.labels))
    sessions = [_session(r, name, player, labels) for name, r in named for player in r.players]
    with together(table) as staging:
        _write_table(staging / table.name, named)
        context: dict[str, Any] = dict(
            digest=sha256(staging / table.name), table=table.name, problems=problems
        )
        context |= dict(title=readable(folder.resolve().name), recordings=len(members))
        data = dict(sessions=sessions, fewest=FEWEST)
        text = render("overview.html", members[0].sport, labels, data, **context)
        write_text(staging / page.name, text)
    return [*notes, f"Wrote {readable(page)} and {table.name}, of {len(members)} recordings"]


def write_overview(folder: Path) -> list[str]:
    """Sum up the results in ``folder``, of this run and earlier ones, if there are several.

    Returns what to tell the user. Each sport gets an overview of its own.
    """
    paths, problems = find_results(folder, below=False), []
    by_sport: dict[str, list[Results]] = {}
    if len(paths) < 2 and not _table_digest(folder / f"{OVERVIEW}.html"):
        return []
    for path in paths:
        try:
            results = read_results(path)
        except InputError as error:
            problems.append(f"Left out of the overview: {readable(str(error))}")
        else:
            by_sport.setdefault(results.sport.name, []).append(results)
    notes = list(problems)
    for number, (sport, members) in enumerate(sorted(by_sport.items(), reverse=True)):
        notes += _write(folder, f"{OVERVIEW}-{sport}" if number else OVERVIEW, members, problems)
    return notes
