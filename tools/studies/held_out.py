"""The models of a cross-validation, each with the Tennis-MoCap takes that it never saw."""

from collections.abc import Iterator
from pathlib import Path

from mmtennis import Motion, load_model, load_motion
from mmtennis.analysis.model import Model
from mmtennis.datasets import TennisMoCapDataset
from mmtennis.experiments.crossval import trial_folders

Takes = list[tuple[Motion, str]]


def held_out_players(folder: Path) -> Iterator[tuple[Model, Takes]]:
    """For each player, the model and the (motion, label) of each take."""
    data = TennisMoCapDataset()
    used = {sample["origin"].recording for sample in data.data_list}
    recordings = [r for r in data.recordings if f"{data.NAME}/{r.name}" in used]
    for trial in trial_folders(folder):
        model = load_model(trial / "best.pth")
        for player in sorted({recording.player for recording in recordings}):
            if f"{data.NAME}/{player}" not in model.info.players:
                own = [recording for recording in recordings if recording.player == player]
                yield model, [(load_motion(r.path), r.labels[0]) for r in own]
