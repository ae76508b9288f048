"""Strokes filmed on courts. The videos go through our own pose estimator, mistakes and all."""

import csv
import re
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from mmaction.registry import DATASETS

from mmtennis.datasets.cache import Hit, Recording
from mmtennis.datasets.marker import Marking
from mmtennis.datasets.recordings import RecordingDataset
from mmtennis.motion import Motion
from mmtennis.sports.tennis.labels import NO_STROKE, SLICE


def _rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


class FilmedDataset(RecordingDataset):
    """Videos of one main player each.

    Args:
        lifted: Take the estimator's 3D joints in place of its 2D ones.
    """

    SKIPS = True

    def __init__(self, lifted: bool = False, **kwargs: Any) -> None:
        self.lifted, self.options = lifted, dict(dims=3) if lifted else {}
        super().__init__(**kwargs)


@DATASETS.register_module()
class CourtClipsDataset(FilmedDataset):
    """Two-second clips of one stroke, as ``<class>/*.mp4``.

    Scenes recur, so they stand in for players: ``scenes.csv`` has a ``file`` and a ``scene`` for
    each clip that is used.
    """

    NAME = "court_clips"
    PAGE = "https://github.com/Nelijahk/3DCNN-Tennis-Action-Recognition"
    credit = (
        "Court clips labelled by the author of github.com/Nelijahk/3DCNN-Tennis-Action-Recognition "
        "(doi 10.1155/mse/1483523), which are web footage and state no licence."
    )
    MARKING = Marking(slack=0.33, one_event=(0.15, 0.9), complete=False, real_time=False)
    FOLDERS: ClassVar[dict[str, tuple[str, ...]]] = {
        "f_volley": ("forehand_volley",),
        "b_volley": ("backhand_volley",),
        "b_slice": (SLICE, "backhand"),
    }

    def find_recordings(self) -> list[Recording]:
        (table, *_) = self.find("scenes.csv")
        recordings = []
        for row in _rows(table):
            path = table.parent / row["file"]
            labels = self.FOLDERS.get(path.parent.name, (path.parent.name,))
            recordings.append(
                Recording(path, row["file"], labels, row["scene"], options=self.options)
            )
        return recordings


@DATASETS.register_module()
class PickleballDataset(FilmedDataset):
    """Uncut rallies, ``N.mp4``, with the near player's hits in ``N.csv``.

    It teaches when a ball is hit, and from which side. Its strokes are not tennis's, so each may
    be of several classes.
    """

    NAME = "pickleball"
    PAGE = "https://github.com/Blaker-Space/Tennis-Model"
    credit = (
        "Pickleball rallies marked by the authors of github.com/Blaker-Space/Tennis-Model, which "
        "state no licence."
    )
    ONE_MATCH = range(20, 25)
    MEANS: ClassVar[dict[str, tuple[str, ...]]] = {
        "forehand": ("forehand", "forehand_volley"),
        "backhand": ("backhand", "backhand_volley", SLICE),
        "serve": ("forehand", "forehand_volley", "backhand", "serve"),  # underarm
    }

    def find_recordings(self) -> list[Recording]:
        import av  # only video needs it

        recordings = []
        for path in self.find("*.mp4"):
            with av.open(path) as video:
                fps = float(video.streams.video[0].average_rate or 30)
            hits = tuple(
                Hit(int(row["FrameId"]) / fps, self.MEANS[row["Shot"].strip()])
                for row in _rows(path.with_suffix(".csv"))
            )
            match = str(self.ONE_MATCH[0]) if int(path.stem) in self.ONE_MATCH else path.stem
            recordings.append(Recording.of_hits(path, path.name, match, hits, options=self.options))
        return recordings


@DATASETS.register_module()
class MoveNetDataset(RecordingDataset):
    """One second of MoveNet's keypoints around each hit: ``<video>/shots/<label>_<n>.csv``."""

    NAME = "movenet"
    PAGE = "https://github.com/antoinekeller/tennis_shot_recognition"
    credit = (
        "MoveNet keypoints labelled by the author of "
        "github.com/antoinekeller/tennis_shot_recognition, which state no licence."
    )
    MARKING = Marking(one_event=(0.5, 0.5), complete=False)
    LEFT_HANDED = ("nadal",)
    ASPECT = 16 / 9

    def find_recordings(self) -> list[Recording]:
        recordings = []
        for path in self.find("shots/*_*.csv"):
            video, label = path.parts[-3], re.sub("neutral", NO_STROKE, path.stem.partition("_")[0])
            side = "left" if video in self.LEFT_HANDED else "right"
            name = f"{video}/{path.name}"
            recordings.append(
                Recording(path, name, (label,), video, options=dict(fps=30), side=side)
            )
        return recordings

    def read(self, recording: Recording) -> Motion:
        motion = super().read(recording)  # x and y are shares of a wide frame
        return replace(motion, keypoints=motion.keypoints * np.array([self.ASPECT, 1]))
