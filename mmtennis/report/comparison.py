"""Compare the technique in two sets of results."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mmtennis.io.corrections import Entry
from mmtennis.io.results import Results
from mmtennis.report.naming import short_digest, title_of, who
from mmtennis.report.packing import pack_poses
from mmtennis.report.page import event_data
from mmtennis.report.rerun import stored_motion
from mmtennis.report.spread import FEWEST, Spread, differs, oddness, spread_of, values_of
from mmtennis.report.templating import link, render
from mmtennis.skeletons import Layout
from mmtennis.sports import Sport
from mmtennis.sports.measures import Measure
from mmtennis.utils.errors import InputError
from mmtennis.utils.files import free_paths, readable, short_stem, write_text

CLIP = 2.5
"""Seconds kept on either side of a typical event's contact. The outer ones tell where it faces."""

Athlete = tuple[Results, str]
"""One player of one recording."""


@dataclass(frozen=True)
class Difference:
    """One measure on both sides. ``stands_out`` is ``None`` where there is too little to say."""

    measure: Measure
    spreads: tuple[Spread | None, Spread | None]
    stands_out: bool | None


@dataclass(frozen=True)
class Pairing:
    """The events of one type on both sides, each with its results. ``players`` says whose."""

    players: str
    label: str
    events: tuple[list[tuple[Results, Entry]], ...]
    differences: list[Difference]


@dataclass(frozen=True)
class Comparison:
    """``left_out`` has a sentence for each player or type that only one side has."""

    names: tuple[str, str]
    sport: Sport
    pairings: list[Pairing]
    left_out: list[str]


def _athletes(side: Sequence[Results], name: str, wanted: str | None) -> dict[str, list[Athlete]]:
    """By who they are. Of several players in a recording who have no names, the main one."""
    found = defaultdict(list)
    for results in side:
        for place, player in enumerate(results.players):
            title = title_of(results, player)
            if wanted is None:
                is_meant = place == 0 or bool(who(results, player))
            else:
                is_meant = wanted.casefold() in (title.casefold(), player.casefold())
            if is_meant:
                found[title.casefold()].append((results, player))
    if not found:
        titles = dict.fromkeys(title_of(results, p) for results in side for p in results.players)
        raise InputError(f"{name}: has no player {wanted!r}. Choose from {', '.join(titles)}.")
    return found


def _titles(athletes: Sequence[Athlete]) -> str:
    titles = list(dict.fromkeys(title_of(*athlete) for athlete in athletes))
    return ", ".join(titles) if len(titles) <= 3 else f"{len(titles)} players together"


def _pairings(sides: Sequence[Sequence[Athlete]], sport: Sport) -> Iterator[Pairing]:
    players = " against ".join(dict.fromkeys(map(_titles, sides)))
    events = [
        [(r, e) for r, player in side for e in r.events if e.player == player] for side in sides
    ]
    for label in dict.fromkeys(label for side in sides for r, _ in side for label in r.labels):
        alike = tuple([pair for pair in side if pair[1].label == label] for side in events)
        differences = []
        for measure in sport.measures:
            first, second = (spread_of(values_of([e for _, e in s], measure.key)) for s in alike)
            differences.append(
                Difference(measure, (first, second), differs(first, second, measure))
            )
        if any(alike):
            yield Pairing(players, label, alike, differences)


def compare(
    first: Sequence[Results],
    second: Sequence[Results],
    names: tuple[str, str],
    player: str | None = None,
) -> Comparison:
    """Compare each player who is on both sides with themselves, or else one side with the other."""
    sport = first[0].sport
    if any(results.sport.name != sport.name for results in (*first, *second)):
        raise InputError(
            f"{names[0]} and {names[1]} are not all of one sport. Compare like with like."
        )
    sides = [_athletes(*side, player) for side in zip((first, second), names, strict=True)]
    left_out = []
    if shared := [title for title in sides[0] if title in sides[1]]:
        groups = [[side[title] for side in sides] for title in shared]
        for name, side in zip(names, sides, strict=True):
            if others := [a for title in side if title not in shared for a in side[title]]:
                left_out.append(f"Only in {name}: {_titles(others)}.")
    else:
        groups = [[[athlete for own in side.values() for athlete in own] for side in sides]]
    pairings = []
    for pairing in (pairing for group in groups for pairing in _pairings(group, sport)):
        if all(pairing.events):
            pairings.append(pairing)
        else:
            whose = f" of {pairing.players}" if len(groups) > 1 else ""
            name, count = names[bool(pairing.events[1])], max(map(len, pairing.events))
            left_out.append(f"Only in {name}: {count} {pairing.label.replace('_', ' ')}{whose}.")
    if not pairings:
        raise InputError(
            f"{names[0]} and {names[1]} have no type of {sport.noun} in common. "
            + " ".join(left_out[:6] or ["Neither holds any."])
        )
    return Comparison(names, sport, pairings, left_out)


def _side(events: list[tuple[Results, Entry]], sport: Sport, folder: Path) -> dict[str, Any]:
    """One side's values, and the most typical of its events whose poses are stored."""
    entries = [entry for _, entry in events]
    ranked = [events[index] for index in oddness(entries, sport.measures).argsort(kind="stable")]
    results, typical = next((p for p in ranked if stored_motion(p[0], p[1].player)), ranked[0])
    poses = None
    if motion := stored_motion(results, typical.player):
        layout = Layout.from_parents(results.players[typical.player]["layout"])
        poses = pack_poses(motion, layout, typical.moment - CLIP, typical.moment + CLIP)
    page = results.path.with_suffix(".html")
    return dict(
        events=[dict(values=event_data(entry, own)["values"]) for own, entry in events],
        typical=event_data(typical, results),
        recording=readable(results.recording.name),
        page=link(page, folder, t=f"{typical.moment:.2f}", player=typical.player),
        poses=poses,
    )


def write_comparison(comparison: Comparison, folder: Path, sources: Sequence[Path]) -> Path:
    """Write the page, over nothing but an earlier comparison of the same ``sources``."""
    sport, pairings = comparison.sport, comparison.pairings
    mark = short_digest(*(source.resolve() for source in sources))
    parts = (re.sub(r"[^\w.]+", "-", name).strip("-.")[:40] for name in comparison.names)
    stem = short_stem("-vs-".join(parts))
    (path,) = free_paths(
        folder, stem, [".html"], lambda old: mark.encode() in old.read_bytes()[:300]
    )
    data = dict(
        names=comparison.names,
        fewest=FEWEST,
        pairings=[
            dict(
                players=pairing.players,
                label=pairing.label,
                sides=[_side(events, sport, folder) for events in pairing.events],
                standsOut=[difference.stands_out for difference in pairing.differences],
            )
            for pairing in pairings
        ],
    )
    labels = list(dict.fromkeys(pairing.label for pairing in pairings))
    context = dict(mark=mark, left_out=comparison.left_out)
    write_text(path, render("comparison.html", sport, labels, data, **context))
    return path
