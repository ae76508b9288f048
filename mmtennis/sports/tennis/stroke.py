"""A tennis stroke."""

from dataclasses import dataclass

from mmtennis.motion import Motion
from mmtennis.motion.physical import peak_speed
from mmtennis.sports.events import Event


@dataclass(frozen=True)
class Stroke(Event):
    """``wrist_speed`` is the racket wrist's top speed in m/s, given units."""

    hand: str
    wrist_speed: float | None


def measure_stroke(event: Event, motion: Motion, offset: float, hand: str) -> Stroke:
    wrist = motion.keypoints[:, motion.joint_names.index(f"{hand}_wrist")]
    speed = peak_speed(wrist, motion.fps, event.peak - offset, motion.units)
    return Stroke(**vars(event), hand=hand, wrist_speed=speed)
