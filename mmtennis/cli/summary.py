"""Print an analysis."""

import typer

from mmtennis.analysis.results import Analysis, Player
from mmtennis.cli.console import print_table

MOST_ROWS, MOST_STRETCHES = 40, 5


def _tracking(player: Player) -> str:
    if not player.untracked:
        return "tracked throughout"
    stretches = [f"{start:.1f}-{end:.1f} s" for start, end in player.untracked[:MOST_STRETCHES]]
    more = len(player.untracked) - len(stretches)
    listed = ", ".join(stretches) + (f" and {more} more stretches" if more else "")
    return f"{min(player.tracked, 0.99):.0%} tracked (not {listed})"


def _print_events(analysis: Analysis) -> None:
    sport, events = analysis.sport, analysis.events[:MOST_ROWS]
    sides = {player.name: player.side or "" for player in analysis.players}
    columns = {
        **{
            f"{key:>7}": [f"{getattr(event, key):7.2f}" for event in events]
            for key in ("start", "peak", "end")
        },
        sport.noun: [e.label + (f" ({e.style})" if e.style else "") for e in events],
        "confidence": [f"{event.confidence:.2f}" for event in events],
        sport.side_field: [sides[event.player] for event in events],
    }
    for measure in (m for m in sport.measures if m.key in sport.headline):
        if any(values := [event.measures.get(measure.key) for event in events]):
            title = measure.unit if len(sport.headline) == 1 else measure.key
            columns[title] = [f"{value:.{measure.decimals}f}" if value else "" for value in values]
    if len(sides) > 1:
        columns["player"] = [event.player for event in events]
    print_table(list(columns), zip(*columns.values(), strict=True))
    if len(analysis.events) > MOST_ROWS:
        typer.echo(f"... and {len(analysis.events) - MOST_ROWS} more")


def print_analysis(analysis: Analysis) -> None:
    sport, main = analysis.sport, analysis.players[0]
    typer.echo(f"{analysis.source}: {analysis.describe()}")
    if analysis.events:
        _print_events(analysis)
    for player in analysis.players:
        labels = [event.label for event in analysis.events if event.player == player.name]
        counts = [f"{labels.count(label)} {label}" for label in analysis.labels if label in labels]
        who = f"Player {player.name}: " if len(analysis.players) > 1 or analysis.bystanders else ""
        found = ", ".join(counts) or f"No {sport.noun} was found"
        typer.echo(f"{who}{found}; {_tracking(player)}.")
    if analysis.bystanders:
        typer.echo(f"Left out, since they do not play: {', '.join(analysis.bystanders)}.")
    if main.untracked and main.side is None and sport.key_joints:
        typer.echo(
            f"If only the other arm is hidden, name the playing one with --{sport.side_field}."
        )
    if analysis.events and main.motion.dims == 3 and analysis.units is None:
        typer.echo(
            "The body's size does not tell the unit. For all measures, give it with --units."
        )
    if main.motion.footage and main.motion.footage.note:
        typer.echo(main.motion.footage.note)
