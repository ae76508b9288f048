"""Hide the joints that an explanation ranks highest, or random ones, in held-out real strokes.

The top joints are those of the whole map, and they are hidden throughout the clip. The root and
the neck are never hidden, since they follow from other joints.

usage: faithfulness.py CROSSVAL_FOLDER
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from held_out import held_out_players

from mmtennis.evaluation.statistics import interval
from mmtennis.motion.take import RATE, prepare
from mmtennis.utils.markdown import span, table

HIDDEN, RANDOM_DRAWS = 3, 5


def main(folder: Path) -> None:
    rng, kept, players = np.random.default_rng(0), defaultdict(list), []
    for player, (model, takes) in enumerate(held_out_players(folder)):
        layout = model.clip.layout
        limbs = np.array([joint for joint, twin in enumerate(layout.mirror) if joint != twin])
        for motion, _ in takes:
            for stroke in model.analyze(motion).strokes[1:2]:
                importance = model.explain(motion, at=stroke.peak).importance.sum(0)
                draws = {
                    "Nothing": [limbs[:0]],
                    "Random joints": [rng.permutation(limbs)[:HIDDEN] for _ in range(RANDOM_DRAWS)],
                    "The top joints": [limbs[np.argsort(-importance[limbs])[:HIDDEN]]],
                }
                clip = model.clip.cut(
                    prepare(motion, layout), np.array([stroke.peak * RATE]), False
                )
                for name, choices in draws.items():
                    shown = np.array([~np.isin(range(len(layout)), joints) for joints in choices])
                    scores, _ = model.predict(clip * shown[:, None, :, None])
                    kept[name].append(scores[:, model.labels.index(stroke.label)].mean())
                players.append(player)
    values = {name: np.array(scores, float) for name, scores in kept.items()}
    lines = [
        [name, float(v.mean()), span(interval(v - values["Random joints"], np.array(players)))]
        for name, v in values.items()
    ]
    header = [f"Hidden ({HIDDEN} joints)", "Score of the answer", "Less random's (95% interval)"]
    print(table(header, lines))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
