"""Figure skating: its jumps, the direction of turning, and what is measured of a flight."""

from mmtennis.sports.skating.jump import Jump, jump_curve, measure_jumps
from mmtennis.sports.skating.labels import NO_JUMP
from mmtennis.sports.skating.measures import MEASURES, PHASES
from mmtennis.sports.skating.rotation import ROTATION
from mmtennis.sports.sport import Sport

SKATING = Sport(
    name="skating",
    noun="jump",
    background=NO_JUMP,
    side_field="direction",
    side_title="turning direction",
    sides=("anticlockwise", "clockwise"),
    rules={"rotation": ROTATION},
    measure=measure_jumps,
    measures=MEASURES,
    phases=PHASES,
    curve=jump_curve,
    headline=("air_time", "height", "turns"),
    instants=("take_off", "landing"),
    models={3: "skating", 2: "skating_2d"},
)

__all__ = ["SKATING", "Jump"]
