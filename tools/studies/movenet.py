"""Score a 2D model on the MoveNet clips of github.com/antoinekeller/tennis_shot_recognition.

FOLDER holds ``<video>/shots/<label>_<n>.csv``. This also writes the table that lets
``OwnDataset`` read them, with each video as a player.

usage: movenet.py FOLDER [MODEL]
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

from mmtennis import load_model, load_motion
from mmtennis.utils.markdown import table
from mmtennis.utils.spreadsheet import write_csv

SIDES = ("forehand", "backhand")


def main(folder: Path, name: str = "tennis_2d") -> None:
    model, rows = load_model(name), []
    confusion: dict[str, Counter[str]] = defaultdict(Counter)
    sides = defaultdict(list)
    for path in sorted(folder.glob("*/shots/*.csv")):
        label, video = path.stem.partition("_")[0], path.parts[-3]
        rows.append([path.relative_to(folder).as_posix(), label, video])
        result = model.classify(load_motion(path, fps=30))
        confusion[label][result.label] += 1
        if label in SIDES:
            side = max(SIDES, key=lambda s: result.scores[s] + result.scores[f"{s}_volley"])
            for key in (video, "all"):
                sides[key].append((side == label, result.label.startswith(label)))
    write_csv(folder / "clips.csv", ["file", "label", "player"], rows)
    lines = [[label, *(row[name] for name in model.labels)] for label, row in confusion.items()]
    print(table(["True", *model.labels], lines))
    lines = [
        [key, len(hits), *(sum(column) / len(hits) for column in zip(*hits, strict=True))]
        for key, hits in sides.items()
    ]
    print(table(["Video", "Clips", "Right side of the two", "Top label on the right side"], lines))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
