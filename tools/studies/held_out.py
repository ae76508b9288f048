"""The models of a cross-validation, each with the recordings of those whom it never saw."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from mmtennis import Motion, load_model
from mmtennis.analysis.model import Model
from mmtennis.datasets import TennisMoCapDataset
from mmtennis.datasets.cache import Recording
from mmtennis.datasets.recordings import RecordingDataset
from mmtennis.evaluation import Predictions
from mmtennis.evaluation.statistics import fit_temperature
from mmtennis.experiments.crossval import trial_folders, trial_predictions

Takes = list[tuple[Motion, str]]


@cache
def models(folder: Path) -> list[Model]:
    """Each gets the temperature that publishing would fit, but to the other folds alone."""
    loaded = [load_model(trial / "best.pth") for trial in trial_folders(folder)]
    trials = trial_predictions(folder)
    for model, own in zip(loaded, trials, strict=True):
        others = Predictions.join([trial for trial in trials if trial is not own])
        model.info = replace(model.info, temperature=fit_temperature(others))
    return loaded


def unseen(model: Model, data: RecordingDataset) -> list[Recording]:
    """Identical recordings count once, as in training."""
    used = {sample["file"] for sample in data.data_list}
    return [
        recording
        for recording in data.recordings
        if f"{data.NAME}/{recording.player}" not in model.info.players
        and f"{recording.path} {recording.options or ''}".strip() in used
    ]


def held_out_players(folder: Path) -> Iterator[tuple[Model, Takes]]:
    """For each player of Tennis-MoCap, the model and the (motion, label) of each take."""
    data = TennisMoCapDataset()
    for model in models(folder):
        recordings = unseen(model, data)
        for player in sorted({recording.player for recording in recordings}):
            yield model, [(data.read(r), r.labels[0]) for r in recordings if r.player == player]
