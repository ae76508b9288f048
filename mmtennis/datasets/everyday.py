"""Sets that are mostly not tennis. They teach what is no stroke."""

import re
from pathlib import Path
from typing import Any

import numpy as np
from mmaction.registry import DATASETS
from scipy.io import loadmat

from mmtennis.datasets.cache import Recording
from mmtennis.datasets.marker import Marking
from mmtennis.datasets.recordings import RecordingDataset
from mmtennis.motion import Motion
from mmtennis.skeletons.layouts import LIMB_JOINTS, SIDES
from mmtennis.sports.tennis.labels import NO_STROKE
from mmtennis.utils.errors import InputError


def _variables(path: Path, *names: str) -> list[Any]:
    try:
        content = loadmat(path, variable_names=names)
        return [content[name] for name in names]
    except Exception as error:  # SciPy raises many kinds for a damaged file
        raise InputError(f"{path}: holds no {names[0]}, or is damaged ({error!r}).") from None


@DATASETS.register_module()
class PennActionDataset(RecordingDataset):
    """Penn Action's ``labels/NNNN.mat``: forehands, serves and 13 other actions, in 2D.

    It names no people. Clips of one video have neighbouring numbers, so each ten count as one.
    """

    NAME = "penn_action"
    PAGE = "the authors of Penn Action (Zhang, Zhu and Derpanis, ICCV 2013)"
    credit = "Penn Action, by Zhang, Zhu and Derpanis (ICCV 2013), which states no licence."
    MARKING = Marking(one_event=(0.3, 0.98))
    SKIPS = True
    JOINTS = ("head", *(f"{side}_{part}" for part in LIMB_JOINTS for side in reversed(SIDES)))

    def find_recordings(self) -> list[Recording]:
        recordings = []
        for path in self.find("labels/[0-9]*.mat"):
            action = str(_variables(path, "action")[0][0])
            label = action.removeprefix("tennis_") if "tennis" in action else NO_STROKE
            recordings.append(Recording(path, f"{action}/{path.name}", (label,), path.stem[:-1]))
        return recordings

    def read(self, recording: Recording) -> Motion:
        points = np.stack(_variables(recording.path, "x", "y"), axis=2).astype(np.float32)
        points[(points <= 1).all(2)] = np.nan  # an unlabelled joint is in the picture's corner
        return Motion(points, self.JOINTS, 30, source=recording.name)


@DATASETS.register_module()
class UTDMHADDataset(RecordingDataset):
    """UTD-MHAD's Kinect joints, ``a<action>_s<subject>_t<trial>_skeleton.mat``: 27 actions."""

    NAME = "utd_mhad"
    PAGE = "the authors of UTD-MHAD (Chen, Jafari and Kehtarnavaz, ICIP 2015)"
    credit = "UTD-MHAD, by Chen, Jafari and Kehtarnavaz (ICIP 2015), which states no licence."
    MARKING = Marking(one_event=(0.3, 0.9))
    STROKES = ((15, "forehand"), (17, "serve"))
    JOINTS = (
        *("head", "neck", "spine", "pelvis"),
        *(f"{side}_{part}" for side in SIDES for part in (*LIMB_JOINTS[:3], "hand")),
        *(f"{side}_{part}" for side in SIDES for part in (*LIMB_JOINTS[3:], "foot")),
    )

    def find_recordings(self) -> list[Recording]:
        recordings = []
        for path in self.find("a*_s*_t*_skeleton.mat"):
            action, subject, _ = map(int, re.findall(r"\d+", path.stem))
            label = dict(self.STROKES).get(action, NO_STROKE)
            recordings.append(Recording(path, path.name, (label,), f"s{subject}"))
        return recordings

    def read(self, recording: Recording) -> Motion:
        (points,) = _variables(recording.path, "d_skel")  # (V, 3, T)
        return Motion(points.transpose(2, 0, 1), self.JOINTS, 30, "m", "y", source=recording.name)
