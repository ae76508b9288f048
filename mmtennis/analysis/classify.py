"""Name a whole recording: one action, or repeats of one."""

from mmtennis.analysis.results import Classification
from mmtennis.analysis.subject import Subject
from mmtennis.utils.errors import InputError


def classify(subject: Subject, side: str | None) -> Classification:
    """Average the scores of the repeats that were tracked."""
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
        hint = f" If the playing arm is in view, name it with --{sport.side_field}."
        raise InputError(
            f"{subject.cleaned.motion.source}: the body or a wrist is not tracked where the "
            f"{sport.noun} would be, so it cannot be named.{'' if side else hint}"
        )
    scores, _ = model.predict(model.clip.cut(take, anchors[shown], mirrored))
    return Classification(dict(zip(model.labels, scores.mean(0).tolist(), strict=True)))
