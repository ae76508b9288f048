"""A folder of ``analyze``'s results, with the user's corrections, as labelled recordings."""

from pathlib import Path

from mmtennis.datasets.cache import Hit, Recording
from mmtennis.io.results import Results, find_results, read_results


def _recording(results: Results, player: str, name: str) -> Recording:
    entries = [entry for entry in results.entries if entry.player == player]
    hits = [Hit(e.peak, (results.sport.background if e.deleted else e.label,)) for e in entries]
    sides = [entry.side for entry in entries if entry.side]
    path, options = results.poses_file(player)
    # Unless the user has named them, players are only numbered within their own recording.
    who = results.players[player].get("called") or f"{name}, player {player}"
    side = max(sides, key=sides.count, default=None)
    return Recording.of_hits(
        path, f"{name}, player {player}", who, hits, options=options, side=side
    )


def result_recordings(folder: Path) -> list[Recording]:
    """Every event that the user left as it was counts as right, and a deleted one as none."""
    return [
        _recording(results, player, path.relative_to(folder).with_suffix("").as_posix())
        for path in find_results(folder)
        for results in [read_results(path)]
        for player in results.players
    ]
