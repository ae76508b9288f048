"""The tables of docs/technique.md, and the statistics in mmtennis/sports/tennis/reference.json.

Strokes are model-labelled: the peaks that the wrist-speed rule finds in each Tennis-MoCap take,
under that take's label. All 16 players are right-handed.
"""

import argparse
import csv
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import marked_hits
import numpy as np
from degraded import DEGRADE
from scipy.stats import false_discovery_control, mannwhitneyu

from mmtennis import Motion, load_motion
from mmtennis.motion.take import RATE, prepare
from mmtennis.sports.measures import Measure
from mmtennis.sports.tennis.labels import STROKES
from mmtennis.sports.tennis.measures import MEASURES
from mmtennis.sports.tennis.reference import PATH
from mmtennis.sports.tennis.stroke import raw_measures
from mmtennis.sports.tennis.support import FAMILIES, TOO_LARGE, family, wobble
from mmtennis.sports.tennis.swings import find_repeats, swing_speed
from mmtennis.utils.files import write_text
from mmtennis.utils.markdown import table

CONTACT = Measure("contact", "Contact", "s", "", decimals=2)
STUDIED = [measure for measure in MEASURES if measure.key != "racket_speed"]
DRAWS = 5
"""Cameras and noises that each take is put through."""
PEAK_ERROR = 0.1
"""The most seconds by which a finder's peak is moved, on the poorer input."""
FEWEST_REPEATS = 3

Values = dict[str, np.ndarray]


@dataclass
class Series:
    """One take: a player's repeats of one stroke."""

    player: str
    label: str
    motion: Motion
    peaks: np.ndarray

    def __post_init__(self) -> None:
        self.family = family(self.label, overhead=self.label in ("serve", "smash"))
        self.values = self.measure(self.motion, self.peaks)

    def measure(self, motion: Motion, peaks: np.ndarray) -> Values:
        """What the product would give if it held that ``motion`` supports everything."""
        timing, values = raw_measures(motion, peaks, [self.label] * len(peaks), "right")
        for measure in STUDIED:
            low, high = measure.limits
            value = values.get(measure.key, np.full(len(peaks), np.nan))
            stands = np.isfinite(value) & (low <= value) & (value <= high)
            values[measure.key] = np.where(stands, value, np.nan)
        if self.family == "overhead":
            values["finish_level"][:] = np.nan
        return values | {"contact": timing.windows.anchors + timing.contact}


def read_series(paths: Iterable[tuple[Path, str, str]]) -> list[Series]:
    series = []
    for path, player, label in paths:
        motion = marked_hits.cleaned(load_motion(path))
        motion = replace(motion, keypoints=motion.keypoints / 100, units="m")
        take = prepare(motion, marked_hits.LAYOUT)
        peaks = find_repeats(swing_speed(take, marked_hits.LAYOUT), take.tracked) / RATE
        series.append(Series(player, label, motion, peaks))
    return series


def known(values: Sequence[np.ndarray]) -> np.ndarray:
    joined = np.concatenate([np.empty(0), *values])
    return joined[~np.isnan(joined)]


def by_player(series: list[Series], label: str, key: str) -> dict[str, np.ndarray]:
    """Each player's repeats of one stroke, where there are enough."""
    takes = defaultdict(list)
    for one in series:
        if one.label == label:
            takes[one.player].append(one.values[key])
    repeats = {player: known(values) for player, values in takes.items()}
    return {player: values for player, values in repeats.items() if len(values) >= FEWEST_REPEATS}


def medians(series: list[Series], label: str, key: str) -> dict[str, float]:
    return {player: float(np.median(v)) for player, v in by_player(series, label, key).items()}


def spreads(series: list[Series], name: str, key: str) -> tuple[float, float] | None:
    """Standard deviations of one player's repeats and of players' medians, within stroke types."""
    labels = sorted({one.label for one in series if one.family == name})
    types = [list(by_player(series, label, key).values()) for label in labels]
    if not (types := [players for players in types if len(players) > 1]):
        return None
    within = np.mean([repeats.var(ddof=1) for players in types for repeats in players])
    between = np.mean([np.var([np.median(r) for r in players], ddof=1) for players in types])
    return float(np.sqrt(within)), float(np.sqrt(between))


def title(measure: Measure) -> str:
    return f"{measure.title} ({measure.unit})"


def show(measure: Measure, *values: float, joint: str = " / ") -> str:
    return joint.join(f"{value:.{measure.decimals}f}" for value in values)


def peak_against_contact(series: list[Series]) -> str:
    rows = []
    for label in STROKES:
        apart = known([one.peaks - one.values["contact"] for one in series if one.label == label])
        rows.append([label, len(apart), show(CONTACT, *np.percentile(apart, [5, 50, 95]))])
    return table(["Stroke", "Strokes", "Peak after contact: 5th / 50th / 95th percentile"], rows)


def repeatability(series: list[Series]) -> str:
    rows = []
    for measure in STUDIED:
        pairs = [spreads(series, name, measure.key) for name in FAMILIES]
        rows.append([title(measure), *(show(measure, *pair) if pair else "" for pair in pairs)])
    return table(["Repeats / players", *FAMILIES], rows)


def errors_by_input(series: list[Series]) -> dict[tuple[str, str, str], float]:
    """Root mean square errors of single strokes, by kind of input, family and measure."""
    differences, rng = defaultdict(list), np.random.default_rng(0)
    for condition, degrade in DEGRADE.items():
        wobbles = []
        for one in series * (1 if condition.endswith("Hz") else DRAWS):
            motion = marked_hits.cleaned(degrade(one.motion, rng))
            wobbles.append(wobble(motion))
            moved = one.peaks + rng.uniform(-PEAK_ERROR, PEAK_ERROR, len(one.peaks))
            for key, value in one.measure(motion, moved).items():
                differences[condition, one.family, key].append(value - one.values[key])
        print(f"{condition}: limbs wobble by {np.median(wobbles):.3f}")
    found = {case: known(values) for case, values in differences.items()}
    return {case: float(np.sqrt(np.square(d).mean())) for case, d in found.items() if len(d)}


def relative(series: list[Series], errors: dict[tuple[str, str, str], float]) -> dict:
    """``[condition][family][key]``: the error as a share of the spread between players."""
    shares: dict = {condition: {name: {} for name in FAMILIES} for condition in DEGRADE}
    for (condition, name, key), error in errors.items():
        if key != CONTACT.key and (pair := spreads(series, name, key)):
            shares[condition][name][key] = round(error / pair[1], 2)
    return shares


def error_table(errors: dict[tuple[str, str, str], float], shares: dict) -> str:
    def cell(measure: Measure, condition: str, name: str) -> str:
        if (error := errors.get((condition, name, measure.key))) is None:
            return "-"
        is_empty = shares[condition][name].get(measure.key, 0) >= TOO_LARGE
        return f"~~{show(measure, error)}~~" if is_empty else show(measure, error)

    rows = [
        [title(m), *(" / ".join(cell(m, c, name) for name in FAMILIES) for c in DEGRADE)]
        for m in (CONTACT, *STUDIED)
    ]
    return table(["Groundstroke / volley / overhead", *DEGRADE], rows)


def high_performers(root: Path) -> set[str]:
    with next(root.rglob("labels.csv")).open(encoding="utf-8") as file:
        return {
            row[0].partition("_")[0] for row in csv.reader(file, delimiter=";") if row[1] == "1"
        }


def separation(series: list[Series], high: set[str]) -> str:
    """One test per measure, on each player's mean difference from the others over stroke types."""
    rows, chances = [], []
    for measure in STUDIED:
        offsets = defaultdict(list)
        for label in STROKES:
            typical = medians(series, label, measure.key)
            for player, value in typical.items():
                offsets[player].append(value - np.mean(list(typical.values())))
        best, rest = (
            [np.mean(v) for player, v in offsets.items() if (player in high) == is_high]
            for is_high in (True, False)
        )
        test = mannwhitneyu(best, rest, method="exact")
        chances.append(test.pvalue)
        difference = f"{np.mean(best) - np.mean(rest):+.{measure.decimals}f}"
        rows.append(
            [title(measure), difference, f"{test.statistic:.0f} of {len(best) * len(rest)}"]
        )
    for row, chance, adjusted in zip(rows, chances, false_discovery_control(chances), strict=True):
        row += [f"{chance:.3f}", f"{adjusted:.2f}"]
    return table(["Measure", "Difference", "Pairs higher", "p", "Adjusted p"], rows)


def separation_by_stroke(series: list[Series], high: set[str]) -> str:
    tests = {}
    for measure in STUDIED:
        for label in STROKES:
            typical = medians(series, label, measure.key)
            best, rest = (
                [v for p, v in typical.items() if (p in high) == is_high]
                for is_high in (True, False)
            )
            if best and rest:
                both = show(measure, np.median(best), np.median(rest), joint=" against ")
                tests[f"{label}, {title(measure)}: {both}"] = mannwhitneyu(best, rest).pvalue
    chances = np.array(list(tests.values()))
    lines = [
        f"- {name}, p {chance:.3f}, adjusted {adjusted:.2f}"
        for name, chance, adjusted in zip(
            tests, chances, false_discovery_control(chances), strict=True
        )
        if chance < 0.05
    ]
    return "\n".join([f"By stroke type, of {len(tests)} tests:", *lines, ""])


def ranges(series: list[Series]) -> dict:
    found: dict = {label: {} for label in STROKES}
    for label, measures in found.items():
        for measure in STUDIED:
            if typical := list(medians(series, label, measure.key).values()):
                measures[measure.key] = [
                    *np.percentile(typical, [0, 50, 100]).round(3),
                    len(typical),
                ]
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="replace reference.json")
    parser.add_argument("--movenet", type=Path, help="holds <video>/shots/*.csv")
    parser.add_argument("--pickleball", type=Path, help="holds N.mp4 and N.csv")
    arguments = parser.parse_args()

    from mmtennis.datasets import TennisMoCapDataset

    data = TennisMoCapDataset()
    used = {sample["origin"].recording for sample in data.data_list}
    takes = [r for r in data.recordings if f"{data.NAME}/{r.name}" in used]
    series = read_series((take.path, take.player, take.labels[0]) for take in takes)
    print(f"{sum(len(one.peaks) for one in series)} strokes in {len(series)} takes\n")
    print(peak_against_contact(series), repeatability(series), sep="\n")
    errors = errors_by_input(series)
    shares = relative(series, errors)
    print("", error_table(errors, shares), sep="\n")
    high = high_performers(data.root)
    print(separation(series, high), separation_by_stroke(series, high), sep="\n")
    if arguments.write:
        content = dict(credit=data.credit, ranges=ranges(series), errors=shares)
        write_text(PATH, compact(content))

    marked = {}
    if arguments.movenet:
        marked["MoveNet"] = marked_hits.movenet(arguments.movenet)
    if arguments.pickleball:
        marked["Pickleball"] = marked_hits.pickleball(arguments.pickleball, dims=2)
        marked["Pickleball, 3D estimate"] = marked_hits.pickleball(arguments.pickleball, dims=3)
    if marked:
        print(marked_hits.contact_errors(marked))


def compact(content: dict) -> str:
    """JSON with each range on one line."""
    text = json.dumps(content, indent=1)
    return re.sub(r"\[[^]]*]", lambda match: json.dumps(json.loads(match[0])), text) + "\n"


if __name__ == "__main__":
    main()
