"""How often ``analyze`` recognises slow motion, in recordings of held-out players.

usage: slow_motion.py CROSSVAL_3D CROSSVAL_2D
"""

import sys
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from held_out import models, unseen

from mmtennis import InputError
from mmtennis.datasets import MoveNetDataset, TennisMoCapDataset, THETISDataset
from mmtennis.sports.tennis.labels import NO_STROKE
from mmtennis.utils.markdown import table

FACTORS = (1, 2, 3, 4, 6)
SETS = (
    ("Tennis-MoCap", TennisMoCapDataset, 3),
    ("THETIS", THETISDataset, 3),
    ("MoveNet", MoveNetDataset, 2),
)


def main(folders: dict[int, Path]) -> None:
    rows = []
    for title, kind, dims in SETS:
        data = kind(clip=dict(layout="body14", follow=True))
        slowed: dict[int, list[bool]] = defaultdict(list)
        strokes = dict.fromkeys(FACTORS, 0)
        for model in models(folders[dims]):
            for take in (take for take in unseen(model, data) if NO_STROKE not in take.labels):
                motion = data.read(take)
                for factor in FACTORS:
                    with suppress(InputError):
                        analysis = model.analyze(replace(motion, fps=motion.fps / factor))
                        strokes[factor] += sum(s.label == take.labels[-1] for s in analysis.strokes)
                        slowed[factor] += ["slow_motion" in analysis.inferred] * bool(
                            analysis.strokes
                        )
        rows.append([f"{title}: called slow motion", *(float(np.mean(slowed[n])) for n in FACTORS)])
        rows.append(
            ["Right strokes, as % of those at 1x", *(strokes[n] / strokes[1] for n in FACTORS)]
        )
    print(table(["Slowed by (%)", *(f"{factor}x" for factor in FACTORS)], rows))


if __name__ == "__main__":
    main({3: Path(sys.argv[1]), 2: Path(sys.argv[2])})
