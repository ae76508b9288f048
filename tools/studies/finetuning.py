"""What ``mmtennis finetune`` gains on later recordings of the same player, and what it forgets.

uncut_practice has four drills, each cut in two. The first parts are analysed and corrected to their
author's marks, as a user would correct the table. The second parts are held out.

usage: finetuning.py [MODEL] [KEY=VALUE...]
"""

import csv
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from court import Row, marked_times, movenet, penn, uncut

from mmtennis import load_model, load_motion
from mmtennis.datasets.base import data_root
from mmtennis.experiments.finetune import finetune
from mmtennis.report.outputs import write_analysis
from mmtennis.utils.markdown import table


def correct(table_path: Path, times: list[float], label: str) -> None:
    """Keep the row nearest to each mark under the drill's label, add what lacks, drop the rest."""
    with table_path.open(encoding="utf-8-sig", newline="") as file:
        reader = csv.DictReader(file)
        rows, columns = list(reader), reader.fieldnames or []
    corrected = []
    for time in times:
        near = [row for row in rows if abs(float(row["peak"]) - time) <= 0.5]
        corrected.append({**(near[0] if near else {"peak": f"{time:.2f}"}), "label": label})
    with table_path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns)
        writer.writeheader()
        writer.writerows(corrected)


def _shares(rows: Iterable[Row]) -> dict[str, float]:
    sums: dict[str, tuple[float, float]] = {}
    for name, _, above, below in rows:
        earlier = sums.get(name, (0, 0))
        sums[name] = earlier[0] + above, earlier[1] + below
    return {name: above / below for name, (above, below) in sums.items() if below}


def main(name: str = "tennis_2d", *settings: str) -> None:
    before = load_model(name)
    with TemporaryDirectory() as temporary:
        folder, tuned = Path(temporary, "results"), Path(temporary, "tuned.safetensors")
        for path in sorted(data_root("uncut_practice").glob("train/*.csv")):
            page = write_analysis(before.analyze(load_motion(path, fps=30)), folder).page
            correct(page.with_suffix(".csv"), marked_times(path), f"{path.stem[:4]}hand")
        finetune(folder, tuned, name, settings)
        columns = [
            _shares([*uncut(model, "test"), *penn(model, seen=True), *movenet(model, seen=True)])
            for model in (before, load_model(tuned))
        ]
    rows = [[test, *(column[test] for column in columns)] for test in columns[0]]
    print(table(["Test (%)", "Before", "After"], rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
