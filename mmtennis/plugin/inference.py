"""Answer MMAction2's inference functions with ``classify``, so that the two cannot disagree."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from mmaction.registry import DATASETS, TRANSFORMS
from mmaction.structures import ActionDataSample
from mmengine.dataset import Compose

from mmtennis.io import load_people
from mmtennis.motion import Motion
from mmtennis.motion.clips import ClipSpec
from mmtennis.motion.tracking import follow
from mmtennis.skeletons import Layout
from mmtennis.utils.errors import InputError
from mmtennis.zoo.info import KEY, ModelInfo

USUAL_FPS = 30
"""MMAction2's annotations state no frame rate."""
READING = ("fps", "layout", "joint_names", "units", "up", "min_confidence")


def _info(recognizer: Any) -> ModelInfo:
    """What the weights say of themselves or, where a loader dropped that, what the config says."""
    if recognizer.stored_info:
        return ModelInfo.read({KEY: recognizer.stored_info}, "The checkpoint")
    cfg = recognizer.cfg
    dataset = cfg.test_dataloader.dataset
    spec = ClipSpec.from_dict(dataset.clip)
    task = DATASETS.get(dataset.type).task_from(dataset.get("task"), spec)
    labels = tuple(map(str, dataset.get("classes") or range(recognizer.cls_head.num_classes)))
    return ModelInfo(cfg.model, spec, labels, (), cfg.get("temperature", 1.0), task)


def _main_player(points: np.ndarray, fps: float) -> np.ndarray:
    """For each frame of ``points`` (M, T, V, C), which of the M is the main player, or -1.

    A pose estimator lists people in any order, and pads with zeros.
    """
    rows, places = np.nonzero(np.nan_to_num(points).any((2, 3)).T)
    chosen = np.full(points.shape[1], -1)
    if len(points) == 1 or not len(rows):
        return chosen + 1
    poses = points[places, rows]
    poses[~poses.any(2)] = np.nan
    members = follow(poses, rows, np.arange(len(chosen)) / fps, fps)[0].members
    chosen[rows[members]] = places[members]
    return chosen


def _from_annotation(annotation: Mapping[str, Any], layout: Layout) -> Motion:
    """The main player of ``keypoint`` (M, T, V, C), read as the same arrays in a file would be."""
    points = np.asarray(annotation["keypoint"], np.float32)
    if points.ndim != 4 or not points.size:
        raise InputError(f"keypoint: is shaped {points.shape}, not (people, frames, joints, axes).")
    chosen = _main_player(points, annotation.get("fps", USUAL_FPS))
    frames, lost = np.arange(len(chosen)), (chosen < 0)[:, None, None]
    arrays: dict[str, Any] = dict(keypoints=np.where(lost, np.nan, points[chosen, frames]))
    if annotation.get("keypoint_score") is not None:
        arrays["confidence"] = np.asarray(annotation["keypoint_score"], np.float32)[chosen, frames]
    options = {key: annotation[key] for key in READING if key in annotation}
    if points.shape[2] == len(layout) and "layout" not in options:
        options.setdefault("joint_names", layout.joints)
    with TemporaryDirectory() as folder:
        np.savez(path := Path(folder, "keypoint.npz"), **arrays)
        try:
            motion = load_people(path, default_fps=USUAL_FPS, dims=points.shape[3], **options)[0]
        except InputError as error:
            raise InputError(str(error).replace(str(path), "keypoint")) from None
    return replace(motion, source="keypoint")


def _motion(given: Any, layout: Layout) -> Motion:
    if isinstance(given, Motion):
        return given
    if isinstance(given, str | PathLike):
        return load_people(given, default_fps=USUAL_FPS)[0]
    if "keypoint" in given:
        return _from_annotation(given, layout)
    # inference_recognizer calls any path a video, and an .npy file audio.
    if path := given.get("filename") or given.get("audio_path"):
        options = {key: given[key] for key in READING if key in given}
        return load_people(path, default_fps=USUAL_FPS, **options)[0]
    if "motion" in given:
        return given["motion"]
    raise InputError("Give a recording's path, or a dict with keypoint, filename or motion.")


def _answer(given: Any, recognizer: Any) -> ActionDataSample:
    from mmtennis.analysis.model import Model
    from mmtennis.runtime.network import Network

    model = Model("this model", Network(recognizer, _info(recognizer)), None)
    hand = given.get("hand") if isinstance(given, Mapping) else None
    result = model.classify(_motion(given, model.clip.layout), hand)
    scores = torch.tensor(list(result.scores.values()))
    sample = ActionDataSample(metainfo=dict(classes=list(result.scores)))
    return sample.set_pred_score(scores).set_pred_label(scores.argmax(0, keepdim=True))


@TRANSFORMS.register_module()
class PackRecording:
    """The whole ``test_pipeline`` of our configs: it leaves a recording for the model to cut.

    Args:
        batch_pipeline: What a dataset's batches go through instead. ``MMAction2Inferencer``
            takes its pipeline from the test dataset, so the two have to share one.
    """

    def __init__(self, batch_pipeline: Sequence[Any] = ()) -> None:
        self.batch_pipeline = Compose(batch_pipeline)

    def __call__(self, given: Any) -> dict[str, Any]:
        if isinstance(given, Mapping) and "spec" in given:
            return self.batch_pipeline(given)
        return dict(answer=partial(_answer, given))
