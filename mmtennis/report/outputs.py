"""Write a recording's results, all or none, over nothing but its own earlier ones."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from mmtennis.analysis.results import Analysis
from mmtennis.io import save_motion
from mmtennis.io.result_table import cells, columns
from mmtennis.io.results import Results, read_results, read_uncorrected
from mmtennis.report import naming
from mmtennis.report.page import render_page
from mmtennis.report.rerun import inherit, measure_corrected, stored_motion
from mmtennis.utils.errors import InputError
from mmtennis.utils.files import finish_replacing, readable, together, write_text
from mmtennis.utils.spreadsheet import write_csv


@dataclass(frozen=True)
class Written:
    """``results`` has the user's corrections applied, and ``notes`` are for the user to read."""

    results: Results
    notes: list[str]

    @property
    def page(self) -> Path:
        return self.results.path.with_suffix(".html")


def as_results(analysis: Analysis, folder: Path, person: str | None = None) -> Results:
    """``analysis`` as it would be stored in ``folder``."""
    source = Path(analysis.source).resolve()
    main = analysis.players[0].motion
    footage = main.footage
    content = naming.fingerprint(source)
    path = Path(os.path.relpath(source, folder.resolve())).as_posix()
    stored = {
        "mmtennis_input": naming.short_digest(source, person, content),
        **analysis.to_dict(),
        "recording": dict(path=path, person=person, fingerprint=content),
        "date": naming.date_of(source, footage.recorded if footage else None),
    }
    if footage:
        # Keypoints lie on the picture only as its own pixels: not as a 3D estimate, nor turned.
        is_pixels = main.dims == 2 and main.up == "-y"
        stored["video"] = dict(asdict(footage), scale=main.fps / footage.fps, overlay=is_pixels)
    results = Results.from_dict(stored, folder / f"{source.stem}.json")
    for player in analysis.players:
        motion = results.poses[player.name] = player.motion
        results.players[player.name] |= dict(
            units=motion.units, up=motion.up, layout=player.layout.to_dict()
        )
    return results


def _as_json(results: Results) -> str:
    """A line for each field, and for each player and event. Python indents slowly."""

    def text(value: object) -> str:
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return "[\n  " + ",\n  ".join(map(json.dumps, value)) + "\n ]"
        return json.dumps(value)

    fields = (f' "{key}": {text(value)}' for key, value in results.to_dict().items())
    return "{\n" + ",\n".join(fields) + "\n}\n"


def write_results(results: Results, *, poses: bool = True) -> None:
    """Write the JSON, the table and the page, and each player's poses unless they are there."""
    path, sport = results.path, results.sport
    measure_corrected(results)
    rows = [cells(e, sport) | {"player": results.called(e.player)} for e in results.events]
    header = list(dict.fromkeys([*columns(sport), *(column for row in rows for column in row)]))
    table = path.with_suffix(".csv")
    try:
        # The table goes first: it is the one that a spreadsheet locks, and that users change.
        with together(table) as staging:
            for number, (name, record) in enumerate(results.players.items() if poses else (), 1):
                record["poses"] = f"{path.stem}.player{number}.npz"
                save_motion(results.motion(name), staging / record["poses"])
            write_text(staging / path.name, _as_json(results))
            write_csv(staging / table.name, header, ([row.get(c) for c in header] for row in rows))
            write_text(staging / path.with_suffix(".html").name, render_page(results))
    except OSError as error:
        raise InputError(
            f"{path.with_suffix('')}: the results cannot be written ({error.strerror or error}), "
            "so all are as they were. Close them in other programs, or choose another --out."
        ) from None


def describe_corrections(results: Results) -> list[str]:
    """A sentence on the user's corrections, if there are any."""
    kinds = [entry.correction for entry in results.entries]
    counts = [f"{kinds.count(k)} {k}" for k in ("changed", "added", "deleted") if k in kinds]
    listed = ", ".join(f"{count} {label}" for label, count in results.counts.items() if count)
    return [f"With your corrections ({', '.join(counts)}): {listed or 'none'}."] if counts else []


def rewrite(path: Path) -> list[str]:
    """Take the corrections into the results at ``path``. Returns what to tell the user."""
    results = read_results(path)
    if not all(stored_motion(results, player) for player in results.players):
        return [
            f"{readable(path)} has no poses beside it, so its page stays as it is until the "
            "recording is analysed again.",
            *describe_corrections(results),
        ]
    write_results(results, poses=False)
    return [f"Wrote {readable(path.with_suffix('.html'))}.", *describe_corrections(results)]


def _pose_files(results: Results) -> set[str]:
    return {Path(record["poses"]).name for record in results.players.values() if "poses" in record}


def write_analysis(
    analysis: Analysis,
    folder: Path,
    person: str | None = None,
    *,
    batch: Sequence[Path] = (),
    player: str | None = None,
) -> Written:
    """Write ``folder/<stem>.*``, and keep the corrections in that recording's earlier results.

    Args:
        person: The ``--person`` that was picked. Each has results of their own.
        batch: The other recordings of this run, from whose names this one's must differ.
        player: What to call the main player.
    """
    finish_replacing(folder)
    results, notes = as_results(analysis, folder, person), []
    path, stale = None, set()
    for earlier in naming.earlier_runs(results)[:1]:
        old = read_results(earlier)
        if naming.same_content(old, results) or naming.same_length(old, results):
            inherit(results, old, read_uncorrected(earlier).entries)
        elif any(entry.is_touched for entry in old.entries):
            notes.append(
                f"{readable(earlier)} has corrections for another recording that had this name, "
                "and is left as it is."
            )
            continue
        path, stale = earlier, _pose_files(old)
    results.path = path or naming.free_name(folder, results.recording, batch)
    if player:
        next(iter(results.players.values()))["called"] = readable(player)
    write_results(results)
    for name in stale - _pose_files(results):
        (folder / name).unlink(missing_ok=True)
    return Written(results, notes + describe_corrections(results))
