"""A model's scores for a set of samples, and every figure that follows from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from mmtennis.utils.errors import InputError
from mmtennis.utils.files import atomic
from mmtennis.utils.spreadsheet import write_csv

FORMAT_VERSION = 1
UNLABELLED = -1
MEASURES = ("accuracy", "precision", "recall", "f1")
_COLUMNS = ("scores", "labels", "recordings", "players", "times")


@dataclass(frozen=True, eq=False)
class Predictions:
    """Probabilities (N, K) over ``classes``, with each sample's label and origin (N,)."""

    classes: tuple[str, ...]
    scores: np.ndarray
    labels: np.ndarray
    recordings: np.ndarray
    players: np.ndarray
    times: np.ndarray

    @classmethod
    def join(cls, parts: Sequence["Predictions"]) -> "Predictions":
        columns = (np.concatenate([getattr(part, name) for part in parts]) for name in _COLUMNS)
        return cls(parts[0].classes, *columns)

    @classmethod
    def load(cls, path: Path) -> "Predictions":
        with np.load(path) as stored:
            if stored["format_version"] > FORMAT_VERSION:
                raise InputError(f"{path}: written by a newer mmtennis. Upgrade to read it.")
            return cls(tuple(stored["classes"].tolist()), *(stored[name] for name in _COLUMNS))

    def save(self, path: Path) -> None:
        with atomic(path) as temporary:
            np.savez(temporary, format_version=FORMAT_VERSION, **vars(self))

    def save_csv(self, path: Path) -> None:
        names = np.array([*self.classes, ""])  # UNLABELLED picks the last
        columns = [self.recordings, self.players, self.times.round(2), names[self.labels]]
        columns += [names[self.scores.argmax(1)], *self.scores.astype(float).round(5).T]
        header = ["recording", "player", "time", "label", "predicted"]
        rows = zip(*(column.tolist() for column in columns), strict=True)
        write_csv(path, header + [f"p_{name}" for name in self.classes], rows)

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: np.ndarray) -> "Predictions":
        return replace(self, **{name: getattr(self, name)[rows] for name in _COLUMNS})

    @property
    def correct(self) -> np.ndarray:
        return self.scores.argmax(1) == self.labels

    def among(self, classes: Sequence[str]) -> "Predictions":
        """The samples of ``classes``, as if the model could only answer with those."""
        kept = [self.classes.index(name) for name in classes]
        part = self[np.isin(self.labels, kept)]
        scores = part.scores[:, kept] / part.scores[:, kept].sum(1, keepdims=True)
        labels = (part.labels[:, None] == kept).argmax(1)
        return replace(part, classes=tuple(classes), scores=scores, labels=labels)

    def per_recording(self) -> "Predictions":
        """One sample per recording, with the mean of its strokes' scores."""
        _, first, index, counts = np.unique(
            self.recordings, return_index=True, return_inverse=True, return_counts=True
        )
        sums = np.zeros((len(first), len(self.classes)))
        np.add.at(sums, index, self.scores)
        return replace(self[first], scores=sums / counts[:, None])

    def confusion(self) -> np.ndarray:
        """Counts, with a row per true class and a column per predicted one."""
        k = len(self.classes)
        return np.bincount(self.labels * k + self.scores.argmax(1), minlength=k * k).reshape(k, k)

    def summary(self) -> dict[str, Any]:
        """Top-1 and the paper's Eq. 17-20, as shares.

        A class's accuracy is one against the rest. A class that no label has gets no figures,
        and does not count in the means.
        """
        matrix = self.confusion()
        hits, actual, predicted = matrix.diagonal(), matrix.sum(1), matrix.sum(0)
        measures = dict(
            accuracy=1 - (actual + predicted - 2 * hits) / len(self),
            precision=hits / np.maximum(predicted, 1),
            recall=hits / np.maximum(actual, 1),
            f1=2 * hits / np.maximum(actual + predicted, 1),
        )
        return dict(
            count=len(self),
            top1=float(self.correct.mean()),
            balanced=float(measures["recall"][actual > 0].mean()),
            macro_f1=float(measures["f1"][actual > 0].mean()),
            per_class={
                self.classes[k]: {name: float(values[k]) for name, values in measures.items()}
                for k in np.flatnonzero(actual)
            },
            confusion=matrix.tolist(),
        )

    def levels(self) -> dict[str, "Predictions"]:
        return dict(stroke=self, recording=self.per_recording())
