"""What is measured of a stroke, in the words that the docs and the page use."""

from mmtennis.sports.measures import Measure, Phase

SEQUENCE = (-0.4, 0.25)
"""Seconds from contact between which pelvis, trunk and wrist reach their top speed."""
_FROM_CONTACT = "counted from contact. Below zero is before it."
_LEVEL = "0 is hip height, and 100 is shoulder height when upright."
_LEVELS = (-160, 300)

PHASES = (
    Phase("preparation", "Preparation", "The racket hand goes back."),
    Phase("toss", "Toss", "On a serve, the free hand rises to put the ball in the air."),
    Phase("loaded", "Loaded position", "On a serve, the moment at which the legs are most bent."),
    Phase("forward_swing", "Forward swing", "The racket hand speeds up, until contact."),
    Phase("follow_through", "Follow-through", "The racket hand slows down, from contact on."),
)

MEASURES = (
    Measure(
        "wrist_speed",
        "Wrist speed",
        "m/s",
        "The top speed of the wrist that holds the racket.",
        decimals=1,
    ),
    Measure(
        "racket_speed",
        "Racket speed",
        "m/s",
        "The top speed of the racket's head, where the recording tracks it.",
        decimals=1,
    ),
    Measure(
        "swing_duration",
        "Swing duration",
        "s",
        "The time from the start of the forward swing to the end of the follow-through.",
        decimals=2,
    ),
    Measure(
        "contact_height",
        "Contact height",
        "m",
        "How high the racket wrist is at contact, above the ankle of a foot on the ground.",
        decimals=2,
        limits=(-0.1, 3.4),
    ),
    Measure(
        "contact_distance",
        "Contact in front",
        "m",
        "How far the racket wrist is in front of the hips at contact, the way that they face.",
        decimals=2,
        limits=(-1.2, 1.4),
    ),
    Measure(
        "elbow_angle",
        "Elbow angle",
        "°",
        "The angle inside the racket arm's elbow at contact. A straight arm is 180.",
        decimals=0,
        limits=(20, 180),
    ),
    Measure(
        "knee_bend",
        "Knee bend",
        "°",
        "The deepest bend up to contact, as the mean of both knees. Straight legs are 0.",
        decimals=0,
        limits=(0, 150),
    ),
    Measure(
        "shoulder_turn",
        "Shoulder turn",
        "°",
        "How far the shoulders turn, seen from above, from their furthest back until contact.",
        decimals=0,
        limits=(0, 270),
    ),
    Measure(
        "separation",
        "Hip-shoulder separation",
        "°",
        "The most that the shoulders are turned back further than the hips, up to contact.",
        decimals=0,
        limits=(-60, 100),
    ),
    Measure(
        "stance_width",
        "Stance width",
        "m",
        "The distance between the ankles at contact, along the ground.",
        decimals=2,
        limits=(0, 2),
    ),
    Measure(
        "pelvis_peak_time",
        "Pelvis fastest",
        "s",
        f"When the hips turn fastest, {_FROM_CONTACT}",
        decimals=2,
    ),
    Measure(
        "trunk_peak_time",
        "Trunk fastest",
        "s",
        f"When the shoulders turn fastest, {_FROM_CONTACT}",
        decimals=2,
    ),
    Measure(
        "wrist_peak_time",
        "Wrist fastest",
        "s",
        f"When the racket wrist moves fastest, {_FROM_CONTACT}",
        decimals=2,
    ),
    Measure(
        "backswing_level",
        "Backswing level",
        "%",
        f"The highest that the racket wrist gets on the way back. {_LEVEL}",
        decimals=0,
        limits=_LEVELS,
    ),
    Measure(
        "contact_level",
        "Contact level",
        "%",
        f"How high the racket wrist is at contact, for the player's size. {_LEVEL}",
        decimals=0,
        limits=_LEVELS,
    ),
    Measure(
        "finish_level",
        "Finish level",
        "%",
        f"The highest that the racket wrist gets after a groundstroke or volley. {_LEVEL}",
        decimals=0,
        limits=_LEVELS,
    ),
    Measure(
        "toss_time",
        "Toss to contact",
        "s",
        "On a serve, the time from the tossing hand rising past the shoulders until contact.",
        decimals=2,
    ),
)
