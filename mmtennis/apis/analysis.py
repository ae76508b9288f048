"""Find the strokes of an uncut recording: every swing that the model does not reject."""

from typing import TYPE_CHECKING

import numpy as np

from mmtennis.apis.replay import make_replays
from mmtennis.errors import InputError
from mmtennis.labels import NO_STROKE
from mmtennis.motion import Motion
from mmtennis.motion.physical import infer_units, peak_speed
from mmtennis.motion.retarget import retarget
from mmtennis.motion.strokes import extent, find_swings, is_left_handed, swing_speed
from mmtennis.motion.take import RATE, prepare
from mmtennis.results import Analysis, Stroke

if TYPE_CHECKING:
    from mmtennis.apis.model import Model


def require_window(model: "Model") -> None:
    if model.clip.window is None:
        raise InputError(f"{model.name}: classifies whole recordings, and finds no strokes.")


class Swings:
    """The candidates in ``motion``: a whole recording, or the last seconds of a stream."""

    def __init__(self, model: "Model", motion: Motion) -> None:
        self.model, self.layout = model, model.clip.layout
        self.motion = retarget(motion, self.layout)
        self.take = prepare(motion, self.layout)
        self.speed = swing_speed(self.take, self.layout)
        self.peaks = find_swings(self.speed)
        self.units = (motion.units or infer_units(self.take.size)) if motion.dims == 3 else None

    def strokes(self, peaks: np.ndarray, left_handed: bool, offset: float = 0.0) -> list[Stroke]:
        """Classify the swings at ``peaks``. ``offset`` is the time of the first frame."""
        if not len(peaks):
            return []
        spec, labels = self.model.clip, self.model.labels
        scores, maps = self.model.predict(spec.cut(self.take, peaks, left_handed))
        best = scores.argmax(1)
        maps = maps[np.arange(len(best)), best]
        replays = make_replays(spec, self.take, peaks, maps, left_handed, offset)
        hand = "left" if left_handed else "right"
        wrist = self.motion.keypoints[:, self.layout.joints.index(f"{hand}_wrist")]
        strokes = []
        for peak, label, row, replay in zip(peaks.tolist(), best, scores, replays, strict=True):
            if labels[label] != NO_STROKE:
                start, end = extent(self.speed, peak)
                strokes.append(
                    Stroke(
                        start=offset + start / RATE,
                        peak=offset + peak / RATE,
                        end=offset + end / RATE,
                        label=labels[label],
                        confidence=float(row[label]),
                        hand=hand,
                        wrist_speed=peak_speed(wrist, self.motion.fps, peak / RATE, self.units),
                        scores=dict(zip(labels, row.tolist(), strict=True)),
                        replay=replay,
                    )
                )
        return strokes


def analyze(model: "Model", motion: Motion, hand: str | None) -> Analysis:
    require_window(model)
    swings = Swings(model, motion)
    left_handed = is_left_handed(swings.take, swings.layout, swings.peaks, hand)
    strokes = swings.strokes(swings.peaks, left_handed)
    given = dict(units=motion.units, up=motion.up, hand=hand)
    return Analysis(
        strokes=strokes,
        source=motion.source,
        model=model.name,
        labels=tuple(label for label in model.labels if label != NO_STROKE),
        duration=motion.duration,
        fps=motion.fps,
        units=swings.units,
        up=swings.take.up,
        hand=strokes[0].hand if strokes else hand,
        inferred=tuple(key for key, value in given.items() if value is None),
        speed=swings.speed,
    )
