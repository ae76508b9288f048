"""Split a pooled cross-validation by dataset, and check its calibration.

usage: by_source.py CROSSVAL_FOLDER
"""

import sys
from pathlib import Path

import numpy as np

from mmtennis.evaluation import Predictions
from mmtennis.evaluation.statistics import calibration_error, fit_temperature, interval
from mmtennis.experiments.crossval import trial_predictions
from mmtennis.sports.tennis.labels import PAPER_STROKES, STROKES
from mmtennis.utils.markdown import span, table


def main(folder: Path) -> None:
    trials = trial_predictions(folder)
    pooled, rows = Predictions.join(trials), []
    for source in ("tennis_mocap", "thetis"):
        for classes in (PAPER_STROKES, STROKES, pooled.classes):
            part = pooled[np.char.startswith(pooled.players, source)].among(classes)
            for level, p in part.levels().items():
                scores = [float(p.correct.mean()), span(interval(p.correct, p.players))]
                rows.append([source, len(classes), level, len(p), *scores])
    print(table(["Data", "Classes", "Per", "Samples", "Top-1", "95% interval"], rows))
    fitted = [fit_temperature(Predictions.join([t for t in trials if t is not n])) for n in trials]
    before = np.mean([calibration_error(trial) for trial in trials])
    after = np.mean(list(map(calibration_error, trials, fitted)))
    print(f"Calibration error: {before:.1%} raw, {after:.1%} with the other folds' temperature")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
