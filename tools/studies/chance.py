"""How often ``compare`` lists a difference where there is none, and where players differ.

    mmtennis analyze data/tennis_mocap --out RESULTS
    python tools/studies/chance.py RESULTS

Each take repeats one stroke, so its odd and its even strokes differ by chance alone.
"""

import sys
from collections import Counter
from itertools import combinations

from mmtennis.io.corrections import Entry
from mmtennis.io.results import find_results, read_results
from mmtennis.report.spread import differs, spread_of, values_of
from mmtennis.sports.tennis import TENNIS
from mmtennis.utils.markdown import table

Strokes = list[Entry]


def row(title: str, pairs: list[tuple[Strokes, Strokes]]) -> list[object]:
    verdicts = Counter(
        differs(spread_of(values_of(first, m.key)), spread_of(values_of(second, m.key)), m)
        for first, second in pairs
        for m in TENNIS.measures
    )
    return [title, len(pairs), f"{verdicts[True] / (verdicts[True] + verdicts[False]):.0%}"]


def main(folder: str) -> None:
    takes = []
    for results in map(read_results, find_results(folder)):
        label = max(results.counts, key=results.counts.__getitem__)
        strokes = [event for event in results.events if event.label == label]
        takes.append((results.path.name.split("_")[0], label, strokes))
    rows = []
    for fewest, most in ((3, 4), (5, 10)):
        halves = [(s[::2], s[1::2]) for *_, s in takes if fewest <= len(s) // 2 <= most]
        rows.append(row(f"Odd and even strokes of one take, {fewest} to {most} a side", halves))
    others = [
        (a[2], b[2])
        for a, b in combinations(takes, 2)
        if a[0] != b[0] and a[1] == b[1] and min(len(a[2]), len(b[2])) >= 3
    ]
    rows.append(row("Two players' takes of one stroke", others))
    print(table(["Compared", "Pairs", "Measures listed"], rows))


if __name__ == "__main__":
    main(sys.argv[1])
