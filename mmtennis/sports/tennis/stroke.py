"""A tennis stroke."""

from collections.abc import Sequence
from dataclasses import dataclass

from mmtennis.motion import Motion
from mmtennis.motion.physical import peak_speed
from mmtennis.sports.events import Event


@dataclass(frozen=True)
class Stroke(Event):
    """``wrist_speed`` is the racket wrist's top speed in m/s, given units."""

    hand: str | None
    wrist_speed: float | None


def measure_strokes(
    events: Sequence[Event], motion: Motion, offset: float, hand: str | None
) -> list[Stroke]:
    """Measure ``events`` on ``motion``, whose first frame is at ``offset`` seconds."""
    strokes = []
    for event in events:
        speed = None
        if hand:
            wrist = motion.keypoints[:, motion.joint_names.index(f"{hand}_wrist")]
            speed = peak_speed(wrist, motion.fps, event.peak - offset, motion.units)
        values = vars(event) | dict(measures=dict(wrist_speed=speed))
        strokes.append(Stroke(**values, hand=hand, wrist_speed=speed))
    return strokes
