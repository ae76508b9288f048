"""Cross-validation results as Markdown."""

from typing import Any

from mmtennis.utils.markdown import span, table

LEVELS = ("stroke", "recording")
SPREAD = ("mean", "max", "min", "sd")


def headline(summary: dict[str, Any]) -> str:
    """Top-1 of all test samples pooled, and its spread over trials, seeds and streams."""
    seeds = summary["seeds"]
    header = ["Per", "Samples", "Top-1 (%)", "95% interval", "Mean", "Max", "Min", "SD"]
    rows = [
        [level, part["pooled"]["count"] // seeds, part["pooled"]["top1"], span(part["interval"])]
        + [part["top1"][key] for key in SPREAD]
        for level in LEVELS
        if (part := summary[level])
    ]
    tables = [table(header, rows)]
    if seeds > 1:
        rows = [[k, *summary[k]["by_seed"], summary[k]["over_seeds"]["sd"]] for k in LEVELS]
        tables.append(table(["Per", *(f"Seed {n + 1}" for n in range(seeds)), "SD"], rows))
    if "streams" in summary:
        rows = [
            [stream, f"{alone['weight']:g}", *(alone[level] for level in LEVELS)]
            for stream, alone in summary["streams"].items()
        ]
        rows.append(["fused", "", *(summary[level]["pooled"]["top1"] for level in LEVELS)])
        tables.append(table(["Stream", "Weight", "Per stroke", "Per recording"], rows))
    return "\n".join(tables)


def crossval_page(name: str, summary: dict[str, Any]) -> str:
    parts = [f"# {name}: {len(summary['test_players'])} trials\n", headline(summary)]
    for level in LEVELS:
        per_class = summary[level]["per_class"]
        for measure in next(iter(per_class.values())):
            rows = [[c, *(m[measure][key] for key in SPREAD)] for c, m in per_class.items()]
            parts.append(f"## {measure.capitalize()} per {level} (%)\n")
            parts.append(table(["Class", "Mean", "Max", "Min", "SD"], rows))
    rows = [
        [
            player,
            score["count"] // summary["seeds"],
            score["top1"],
            summary["recording"]["per_player"][player]["top1"],
        ]
        for player, score in summary["stroke"]["per_player"].items()
    ]
    parts += ["## Players\n", table(["Player", "Strokes", "Per stroke", "Per recording"], rows)]
    parts.append("![Confusion](confusion.png)\n")
    if "streams" not in summary:  # a fusion is not trained
        parts.append("![Curves](curves.png)\n")
    return "\n".join(parts)


def comparison_table(first: str, second: str, comparison: dict[str, Any]) -> str:
    rows = [
        [level, part["first"], part["second"], part["difference"], span(part["interval"])]
        for level in LEVELS
        if (part := comparison[level])
    ]
    return table(["Per", first, second, "Difference", "95% interval"], rows)
