"""Explain a model that mixes all joints at once, by hiding each joint for a moment in turn.

Such a model has no map by joint for Grad-CAM to weigh. It has learned with joints missing, so a
hidden joint is no input that it has never seen.
"""

from dataclasses import replace

import numpy as np

from mmtennis.analysis.finder import SideTally
from mmtennis.analysis.moments import Moments
from mmtennis.analysis.replay import make_replay
from mmtennis.analysis.results import Explanation
from mmtennis.analysis.slow_motion import sped_up
from mmtennis.analysis.subject import Subject
from mmtennis.motion.clips import mirror
from mmtennis.motion.moments import core_joints
from mmtennis.motion.take import RATE
from mmtennis.runtime.predictor import Predictor

HIDDEN, HOP = 12, 4
"""Frames for which a joint is hidden, and from one such stretch to the next."""


def _log_odds(model: Predictor, clips: np.ndarray, label: int, frame: float | None) -> np.ndarray:
    """How much each clip is of ``label``: at ``frame``, where it should peak too, or as a whole."""
    logits, maps = model.runtime.run(clips)
    peak = np.zeros(len(clips))
    if frame is not None:
        moment = maps[:, :, int(frame * maps.shape[2] / clips.shape[1]), 0]
        joint = moment[:, 1 : 1 + 2 * logits.shape[1]]
        peak, logits = moment[:, 0], np.logaddexp(*np.split(joint, 2, axis=1))
    chosen = model.class_labels[:, label]
    if model.labels[label] == model.task.sport.background:
        peak = -peak
    ours, others = (np.logaddexp.reduce(logits[:, mask], axis=1) for mask in (chosen, ~chosen))
    return peak + ours - np.nan_to_num(others, neginf=0)


def _importance(model: Predictor, clip: np.ndarray, label: int) -> np.ndarray:
    """By stretch and joint, how far the answer for ``clip`` (T, V, 4) falls without it."""
    frames, joints, _ = clip.shape
    anchor = model.clip.window[0] * RATE if model.task.learned and model.clip.window else None
    drops = []
    for centre in range(0, frames, HOP):
        clips = np.repeat(clip[None], joints + 1, axis=0)  # the last one stays whole
        for joint in range(joints):
            clips[joint, max(centre - HIDDEN // 2, 0) : centre + HIDDEN // 2, joint] = 0
        odds = _log_odds(model, clips, label, anchor)
        drops.append(odds[-1] - odds[:-1])
    importance = np.array(drops)
    importance[:, core_joints(model.clip.layout)] = 0
    return importance


def explain_by_hiding(
    subject: Subject, at: float | None, label: str | None, side: str | None
) -> Explanation:
    model, take = subject.model, subject.take
    subject.sport.check_side(side)
    if model.task.learned:
        moments = Moments(subject, whole=True)
        found = moments.repeats()
        anchors = np.array([peak.frame for peak in found], float)
        classes, side = moments.name(found, SideTally(side))
        scores = classes @ model.class_labels
        factors = np.array([moments.slowed_by if peak.slowed else 1 for peak in found])
        if at is not None:
            near = np.abs(anchors - at * RATE) <= factors * moments.spacing * RATE / 2
            factors = factors[near] if near.any() else np.ones(1, int)
            anchors = anchors[near] if near.any() else np.array([at * RATE])
            scores = scores[near] if near.any() else moments.scores_at(at * RATE)
    else:
        anchors = model.task.anchors(take, model.clip)
        scores, _ = model.predict(model.clip.cut(take, anchors, False))
        factors = np.ones(len(anchors), int)
    target = int(scores.mean(0).argmax()) if label is None else model.labels.index(label)
    best = int(scores[:, target].argmax())
    mirrored = side is not None and side != subject.sport.sides[0]
    factor = int(factors[best])  # slow motion is explained at the pace at which it was named
    take, anchor = sped_up(take, factor), anchors[best] / factor
    clips = model.clip.cut(take, np.array([anchor]), False)
    clip = mirror(clips, model.clip.layout, np.array([mirrored]))[0]
    importance = _importance(model, clip, target)
    replay = make_replay(model.clip, take, anchor, importance, mirrored=mirrored)
    return Explanation(
        model.labels[target],
        dict(zip(model.labels, scores[best].tolist(), strict=True)),
        replace(replay, times=replay.times * factor),
        topology={},
        frame_weights={},
    )
