"""Ridge regression on a config's clips, over the folds that ``crossval --folds 4`` uses.

usage: linear_baseline.py CONFIG...
"""

import sys
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.linear_model import RidgeClassifier

from mmtennis.evaluation import Predictions
from mmtennis.evaluation.trials import summarise
from mmtennis.experiments.configs import build_datasets, load_config
from mmtennis.experiments.crossval import Protocol
from mmtennis.experiments.summaries import headline

AUGMENTED_COPIES = 5


def _arrays(data: Any, copies: int) -> tuple[np.ndarray, np.ndarray]:
    indices = list(range(len(data))) * copies
    clips = data.clips(indices, np.random.default_rng(0))
    return clips.reshape(len(clips), -1), np.array([data.data_list[i]["label"] for i in indices])


def main(config: str) -> None:
    cfg, trials = load_config(config), []
    cfg.val_dataloader, train = None, cfg.train_dataloader.dataset
    # No linear model can follow a mirror or a shift in time, so those would only handicap it.
    train.update(shift=0, speed=0, pipeline=[t for t in train.pipeline if t.type != "RandomMirror"])
    for split in Protocol(folds=4).splits(selects_epoch=False):
        data = build_datasets(cfg, split=split)
        ridge = RidgeClassifier(alpha=10).fit(*_arrays(data["train"], AUGMENTED_COPIES))
        clips, labels = _arrays(data["test"], 1)
        origins = [vars(sample["origin"]).values() for sample in data["test"].data_list]
        scores = softmax(ridge.decision_function(clips), axis=1)
        columns = map(np.array, zip(*origins, strict=True))
        trials.append(Predictions(data["test"].classes, scores, labels, *columns))
    print(f"{config}\n{headline(summarise(trials))}")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        main(name)
