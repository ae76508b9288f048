"""Explain the answer for one clip of a recording."""

import numpy as np

from mmtennis.analysis.occlusion import explain_by_hiding
from mmtennis.analysis.replay import make_replay
from mmtennis.analysis.results import Explanation
from mmtennis.analysis.subject import Subject
from mmtennis.motion import Motion
from mmtennis.motion.take import RATE
from mmtennis.runtime.predictor import Predictor
from mmtennis.utils.errors import InputError


def explain(
    model: Predictor,
    motion: Motion,
    at: float | None,
    label: str | None,
    block: int,
    hand: str | None,
) -> Explanation:
    if label is not None and label not in model.labels:
        raise InputError(f"{model.name} has no class {label!r}, only {', '.join(model.labels)}.")
    if at is not None and not 0 <= at <= motion.duration:
        raise InputError(f"{motion.source}: lasts {motion.duration:.2f} s, so has no second {at}.")
    if model.clip.follow:
        return explain_by_hiding(Subject(model, motion), at, label, hand)
    from mmtennis.runtime.attribution import frame_weights, grad_cam, topology  # imports torch

    take, anchors, mirrored = model.find_clips(motion, hand)
    if at is not None and model.task.finder:
        anchors = np.array([at * RATE])
    clips = model.clip.cut(take, anchors, mirrored)
    scores, _ = model.predict(clips)
    target = int(scores.mean(0).argmax()) if label is None else model.labels.index(label)
    chosen = scores[:, target].argmax(0, keepdims=True)
    network, clip = model.network, clips[chosen]
    activation = grad_cam(network, clip, np.array([target]), block)
    order = model.clip.layout.mirror if mirrored else slice(None)
    return Explanation(
        model.labels[target],
        dict(zip(model.labels, scores[chosen[0]].tolist(), strict=True)),
        make_replay(model.clip, take, anchors[chosen[0]], activation[0], mirrored=mirrored),
        {index: weights[order][:, order] for index, weights in topology(network, clip).items()},
        frame_weights(network, clip),
    )
