"""What is measured of a jump, and its phases, in the words that the page and the docs use."""

from mmtennis.sports.measures import Measure, Phase

MEASURES = (
    Measure("air_time", "Time in the air", "s", "From take-off to landing.", 2, (0.1, 1.0)),
    Measure(
        "height",
        "Height",
        "m",
        "How far the body's centre of mass rises above its mean level at take-off and landing.",
        2,
        (0.01, 1.2),
    ),
    Measure(
        "turns",
        "Turns in the air",
        "turns",
        "How far the trunk turns from take-off to landing. It is less than the jump's name says, "
        "since part of the rotation is done on the ice.",
        1,
        (0, 5.5),
    ),
    Measure(
        "turning_speed",
        "Turning speed",
        "turns/s",
        "The trunk's fastest turning in the jump, over about a tenth of a second.",
        1,
        (0, 8),
    ),
)

PHASES = (
    Phase("take_off", "Take-off", "The body starts to fly freely."),
    Phase("flight", "Flight", "From take-off to landing."),
    Phase("landing", "Landing", "The ice starts to brake the fall."),
)
