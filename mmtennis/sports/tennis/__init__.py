"""Tennis: its strokes, the racket hand, and how swings are found."""

from mmtennis.sports.sport import Sport
from mmtennis.sports.tennis.labels import NO_STROKE
from mmtennis.sports.tennis.measures import MEASURES, PHASES
from mmtennis.sports.tennis.reference import reference
from mmtennis.sports.tennis.speeds import wrist_curve
from mmtennis.sports.tennis.stroke import Stroke, measure_strokes
from mmtennis.sports.tennis.swings import WRIST_SPEED

TENNIS = Sport(
    name="tennis",
    noun="stroke",
    background=NO_STROKE,
    side_field="hand",
    side_title="racket hand",
    sides=("right", "left"),
    key_joints=("right_wrist", "left_wrist"),
    rules={"wrist_speed": WRIST_SPEED},
    measure=measure_strokes,
    measures=MEASURES,
    phases=PHASES,
    reference=reference,
    curve=wrist_curve,
    headline=("wrist_speed",),
    models={3: "tennis", 2: "tennis_2d"},
)

__all__ = ["TENNIS", "Stroke"]
