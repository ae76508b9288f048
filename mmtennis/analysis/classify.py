"""Name a whole recording: one action, or repeats of one."""

import numpy as np

from mmtennis.analysis.finder import SideTally
from mmtennis.analysis.moments import Moments
from mmtennis.analysis.results import Classification
from mmtennis.analysis.subject import Subject
from mmtennis.utils.errors import InputError


def classify(subject: Subject, side: str | None) -> Classification:
    """Average the scores of the repeats that were tracked."""
    subject.sport.check_side(side)
    score = _score_moments if subject.model.task.learned else _score_windows
    if not len(scores := score(subject, side)):
        has_arm = bool(subject.sport.key_joints)
        hint = f" If the playing arm is in view, name it with --{subject.sport.side_field}."
        raise InputError(
            f"{subject.cleaned.motion.source}: the body{' or a wrist' * has_arm} is not tracked "
            f"where the {subject.sport.noun} would be, so it cannot be named."
            + hint
            * (has_arm and not side)
        )
    return Classification(dict(zip(subject.model.labels, scores.mean(0).tolist(), strict=True)))


def _score_moments(subject: Subject, side: str | None) -> np.ndarray:
    moments = Moments(subject, whole=True)
    found = moments.repeats()
    scores, side = moments.name(found, SideTally(side))
    shown = subject.shows(np.array([peak.frame for peak in found]), side)
    return scores[shown] @ subject.model.class_labels


def _score_windows(subject: Subject, side: str | None) -> np.ndarray:
    model, take, sport = subject.model, subject.take, subject.sport
    anchors = model.task.anchors(take, model.clip)
    telling = anchors[subject.shows_both_sides(anchors)]
    mirrored = model.task.is_mirrored(
        take, model.clip.layout, telling if len(telling) else anchors, side
    )
    if model.task.rule is None:  # the one clip is the whole recording
        shown = (~subject.untracked(side))[take.tracked].mean(keepdims=True) >= 0.5
    else:
        shown = subject.shows(anchors, sport.sides[mirrored] if len(telling) else side)
    if not shown.any():
        return np.empty(0)
    return model.predict(model.clip.cut(take, anchors[shown], mirrored))[0]
