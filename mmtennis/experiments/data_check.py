"""Look over a config's data before training on it."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np
from mmengine.config import Config

from mmtennis.datasets import ClipDataset
from mmtennis.datasets.recordings import RecordingDataset
from mmtennis.experiments.configs import build_datasets
from mmtennis.report.skeletons import plot_clips
from mmtennis.utils.errors import InputError

NOTABLY_MISSING = 0.1
MOST_DRAWN = 12


@dataclass(frozen=True)
class DataReport:
    """What :func:`check_data` found.

    Attributes:
        counts: Samples by (subset, player), then by class.
        missing: The recordings with a joint that is often missing.
        leaks: What would make a score too high.
    """

    classes: tuple[str, ...]
    counts: dict[tuple[str, str], Counter[str]]
    missing: list[str]
    duplicates: list[str]
    leaks: list[str]


def _missing(data: RecordingDataset) -> list[str]:
    notes = []
    for recording, take in zip(data.recordings, data.takes, strict=True):
        shares = (take.confidence[take.tracked] == 0).mean(0)
        joints = zip(data.spec.layout.joints, shares, strict=True)
        if often := [f"{joint} {share:.0%}" for joint, share in joints if share >= NOTABLY_MISSING]:
            notes.append(f"{recording.name}: {', '.join(often)}")
    return notes


def _leaks(datasets: dict[str, ClipDataset]) -> list[str]:
    """Players, or files, that two subsets share."""
    members = {
        subset: {s["origin"].player for s in data.data_list}
        | {s["file"] for s in data.data_list if "file" in s}
        for subset, data in datasets.items()
    }
    return [
        f"{name} is in both {first} and {second}."
        for first, second in combinations(members, 2)
        if first == "train"
        for name in sorted(members[first] & members[second])
    ]


def check_data(cfg: Config, picture: Path) -> DataReport:
    """Count the samples, list their faults, and draw one per class as the model gets it."""
    datasets = build_datasets(cfg)
    train = datasets["train"]
    if not isinstance(train, ClipDataset):
        raise InputError(f"{type(train).__name__} is not one of mmtennis's datasets.")
    counts: dict[tuple[str, str], Counter[str]] = {}
    for subset, data in datasets.items():
        for sample in data.data_list:
            if sample["label"] is not None:
                key = subset, sample["origin"].player
                counts.setdefault(key, Counter())[data.classes[sample["label"]]] += 1
    drawn = list(
        {
            s["label"]: index for index, s in enumerate(train.data_list) if s["label"] is not None
        }.values()
    )[:MOST_DRAWN]
    clips = train.spec.points(train.clips(drawn, np.random.default_rng(0)))
    samples = [train.data_list[index] for index in drawn]
    titles = [f"{train.classes[sample['label']]}: {sample['origin']}" for sample in samples]
    plot_clips(picture, train.spec.layout, dict(zip(titles, clips, strict=True)))
    parts = [
        part for part in getattr(train, "parts", [train]) if isinstance(part, RecordingDataset)
    ]
    return DataReport(
        train.classes,
        counts,
        missing=[note for part in parts for note in _missing(part)],
        duplicates=[note for part in parts for note in part.duplicates],
        leaks=_leaks(datasets),
    )
