"""A recording's results as one HTML file."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from mmtennis.analysis.results import FINDINGS
from mmtennis.io.corrections import SAME_EVENT, Entry
from mmtennis.io.results import Results
from mmtennis.report.naming import title_of
from mmtennis.report.packing import pack_curve, pack_poses
from mmtennis.report.rerun import stored_motion
from mmtennis.report.spread import FEWEST, oddness
from mmtennis.report.templating import link, render
from mmtennis.skeletons import Layout
from mmtennis.utils.files import readable

LIKELIEST = 3
"""How many of the model's scores the page shows for an event."""


def event_data(entry: Entry, results: Results) -> dict[str, Any]:
    """An event as the scripts take it. Measures go by their index."""
    details, measures = entry.details, results.sport.measures
    scores = sorted(details.get("scores", {}).items(), key=lambda item: -item[1])
    return dict(
        player=entry.player,
        start=entry.peak if entry.start is None else entry.start,
        peak=entry.peak,
        end=entry.peak if entry.end is None else entry.end,
        contact=details.get("contact"),
        label=entry.label,
        style=details.get("style") if entry.label == entry.found_as else None,
        side=entry.side,
        confidence=details.get("confidence"),
        foundAs=entry.found_as,
        correction=entry.correction,
        notes=list(entry.notes.items()),
        scores=scores[:LIKELIEST],
        phases=details.get("phases", {}),
        # A value, or the reason why there is none.
        values=[details.get("empty", {}).get(m.key) or entry.measures.get(m.key) for m in measures],
    )


def _events(results: Results) -> list[dict[str, Any]]:
    alike = defaultdict(list)
    for entry in results.entries:
        alike[entry.player, entry.label, entry.deleted].append(entry)
    return [
        dict(event_data(entry, results), oddness=round(odd, 2))
        for group in alike.values()
        for entry, odd in zip(group, oddness(group, results.sport.measures).tolist(), strict=True)
    ]


def _player(results: Results, name: str) -> dict[str, Any]:
    record, sport = results.players[name], results.sport
    side = record.get(sport.side_field)
    player = dict(name=name, title=title_of(results, name), side=side, poses=None, curve=None)
    player |= dict(
        isNamed="called" in record, tracked=record["tracked"], untracked=record["untracked"]
    )
    if motion := stored_motion(results, name):
        player["poses"] = pack_poses(motion, Layout.from_parents(record["layout"]))
        if curve := sport.curve(motion, side):
            player["curve"] = dict(
                pack_curve(curve.values, motion.fps), title=curve.title, unit=curve.unit
            )
    return player


def _video(results: Results) -> dict[str, Any] | None:
    """Where the page looks for the video: where it was, and then beside the page."""
    if not (video := results.info.get("video")):
        return None
    folder, source = results.path.parent, results.recording
    places = dict.fromkeys(link(path, folder) for path in (source, folder / source.name))
    return dict(video, places=list(places), name=readable(source.name))


def _facts(results: Results) -> list[str]:
    """How the recording was read, and which of that nobody stated."""
    info = results.info
    stated = {"units": "units", "up": "up axis"}
    facts = [f"{info['fps']:g} frames per second"] + [
        f"{title} {info[key]}" for key, title in stated.items() if info[key]
    ]
    facts.append(f"model {readable(Path(info['model']).name)}")
    facts += [FINDINGS[key] for key in info["inferred"] if key in FINDINGS]
    if inferred := [key for key in info["inferred"] if key not in FINDINGS and info.get(key, True)]:
        facts.append("inferred from the data: " + ", ".join(inferred).replace("_", " "))
    if info["bystanders"]:
        facts.append("left out, since they do not play: " + ", ".join(info["bystanders"]))
    return facts


def render_page(results: Results) -> str:
    info, source = results.info, Path(readable(results.info["source"]))
    folder = source.parent.name
    if not folder and not results.path.name.startswith(results.recording.stem[:50]):
        folder = readable(results.recording.parent.name)  # it has a namesake
    side_field = results.sport.side_field
    data = dict(
        id=info["mmtennis_input"],
        stem=readable(results.path.stem),
        title="/".join(filter(None, (folder.strip("."), source.name))),
        date=info["date"],
        duration=info["duration"],
        appliedEdits=info.get("applied_edits", []),
        sideOption=f"--{side_field}" if side_field in info["inferred"] else None,
        sameEvent=SAME_EVENT,
        fewest=FEWEST,
        players=[_player(results, name) for name in results.players],
        events=_events(results),
        video=_video(results),
    )
    context = dict(facts=_facts(results), folder=readable(results.path.resolve().parent.name))
    return render("page.html", results.sport, results.labels, data, **context)
