"""Bring the user's work from a recording's earlier results into its new ones."""

from dataclasses import replace
from itertools import groupby
from typing import Any

from mmtennis.io.corrections import Entry, carry, in_order
from mmtennis.io.results import Results
from mmtennis.motion import Motion
from mmtennis.report.naming import SAME_LENGTH
from mmtennis.sports import Event
from mmtennis.utils.errors import InputError

ADDED_REACH = 0.5
"""Seconds before and after its peak that an added event lasts, unless the user says."""


def _listing(entries: list[Entry], side_field: str) -> list[dict[str, object]]:
    """What a table showed of each event, by which to tell later what was changed in it."""
    kept = (replace(e, details={"confidence": e.details.get("confidence")}) for e in entries)
    return [entry.to_dict(side_field) for entry in kept]


def _retimed(entry: Entry, scale: float) -> Entry:
    times = {key: getattr(entry, key) for key in ("start", "peak", "end")}
    return replace(entry, **{key: time and round(time * scale, 3) for key, time in times.items()})


def inherit(new: Results, old: Results, written: list[Entry]) -> None:
    """Correct ``new`` as ``old`` is corrected. ``written`` is what ``old``'s table first held."""
    names = {name: name for name in old.players}
    if len(old.players) == len(new.players) == 1 and not names.keys() & new.info["bystanders"]:
        names = dict(zip(old.players, new.players, strict=True))
    for name, record in old.players.items():
        if names[name] in new.players:
            new.players[names[name]] |= {key: record[key] for key in {"called"} & record.keys()}
        elif any(entry.is_touched for entry in old.entries if entry.player == name):
            new.players[name], new.poses[name] = record, old.motion(name)

    # The same recording at another rate, as after a wrong --fps, has every time scaled.
    is_restated = abs(new.info["duration"] - old.info["duration"]) >= SAME_LENGTH
    scale = new.info["duration"] / old.info["duration"] if is_restated else 1
    earlier = [_retimed(replace(entry, player=names[entry.player]), scale) for entry in old.entries]
    new.entries = carry(earlier, new.entries)

    inherited = {"mmtennis_input", "applied_edits", "date", "earlier"} & old.info.keys()
    new.info |= {key: old.info[key] for key in inherited}
    if {e.peak for e in written} != {e.peak for e in new.entries} or any(
        old.info[key] != new.info[key] for key in ("model", "format_version")
    ):
        renamed = [replace(entry, player=names[entry.player]) for entry in written]
        new.info["earlier"] = _listing(renamed, new.sport.side_field)


def _as_event(entry: Entry, duration: float) -> Event:
    start, peak, end = entry.start, entry.peak, entry.end
    if start is None or start > peak:
        start = max(peak - ADDED_REACH, 0.0)
    if end is None or end < peak:
        end = max(min(peak + ADDED_REACH, duration), peak)
    # The model's confidence is in its own label, so the user's label has none.
    confidence: Any = entry.details.get("confidence") if entry.label == entry.found_as else None
    scores = entry.details.get("scores", {})
    event = Event(start, peak, end, entry.label, confidence, scores, player=entry.player)
    style = entry.details.get("style") if entry.label == entry.found_as else None
    return replace(event, style=style, slowed=entry.details.get("slowed", 0))


def stored_motion(results: Results, player: str) -> Motion | None:
    """The player's cleaned poses. Version 1 has none, and the user may have deleted them."""
    try:
        return results.motion(player) if "layout" in results.players[player] else None
    except InputError:
        return None


def measure_corrected(results: Results) -> None:
    """Measure what the user changed or added, since the phases depend on the label and the side."""
    sport = results.sport

    def athlete(entry: Entry) -> tuple[str, str]:
        return entry.player, entry.side or results.players[entry.player].get(sport.side_field) or ""

    corrected = sorted((entry for entry in results.events if entry.correction), key=athlete)
    entries = [entry for entry in results.entries if entry.deleted or not entry.correction]
    for (player, side), group in groupby(corrected, athlete):
        own = sorted(group, key=lambda entry: entry.peak)
        if (motion := stored_motion(results, player)) is None:  # they keep what was measured before
            entries += own
            continue
        events = [_as_event(entry, results.info["duration"]) for entry in own]
        for entry, event in zip(
            own, sport.measure_all(events, motion, 0.0, side or None), strict=True
        ):
            measured = Entry.from_dict(event.to_dict(), sport.side_field, player)
            users = {key: getattr(entry, key) for key in ("found_as", "edited", "notes")}
            entries.append(replace(measured, **users))
    results.entries = in_order(entries)
