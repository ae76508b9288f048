"""Hide the joints that Grad-CAM ranks highest, or random ones, in held-out real strokes.

A hidden joint stays at its mean position over the player's strokes. The root is never hidden,
since centring has already fixed it.

usage: faithfulness.py CROSSVAL_FOLDER
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from held_out import held_out_players

from mmtennis.evaluation.statistics import interval
from mmtennis.runtime.attribution import grad_cam
from mmtennis.utils.markdown import span, table

HIDDEN, RANDOM_DRAWS = 3, 5


def main(folder: Path) -> None:
    rng, kept, players = np.random.default_rng(0), defaultdict(list), []
    for player, (model, takes) in enumerate(held_out_players(folder)):
        clips = np.concatenate([model.clip.cut(*model.find_clips(m, None)) for m, _ in takes])
        scores, _ = model.predict(clips)
        labels, rows = scores.argmax(1), np.arange(len(clips))
        players += [player] * len(clips)
        kept["Nothing"].append(scores[rows, labels])
        rankings = {"Random joints": rng.random((RANDOM_DRAWS, len(clips), clips.shape[2]))}
        for block in range(len(model.network.recognizer.backbone.gcn)):
            importance = np.maximum(grad_cam(model.network, clips, labels, block), 0).sum(1)
            rankings[f"Top joints of block {block}"] = importance[None]
        for name, draws in rankings.items():
            draws[..., model.clip.layout.root] = -1
            hidden = (-draws).argsort(2).argsort(2)[:, :, None, :, None] < HIDDEN
            left = [model.predict(np.where(h, clips.mean((0, 1)), clips))[0] for h in hidden]
            kept[name].append(np.mean(left, 0)[rows, labels])
    values = {name: np.concatenate(parts).astype(float) for name, parts in kept.items()}
    lines = [
        [name, float(v.mean()), span(interval(v - values["Random joints"], np.array(players)))]
        for name, v in values.items()
    ]
    print(table([f"Hidden ({HIDDEN} joints)", "Score of the answer", "Against random"], lines))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
