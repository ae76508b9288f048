"""What is measured of a stroke, in the words that the docs and the page use."""

from mmtennis.sports.measures import Measure, Phase

PHASES = (
    Phase("preparation", "Preparation", "The racket is taken back."),
    Phase("toss", "Toss", "On a serve, the free hand rises to put the ball in the air."),
    Phase("loaded", "Loaded position", "On a serve, the moment at which the knees bend most."),
    Phase("forward_swing", "Forward swing", "The racket hand speeds up towards the ball."),
    Phase("follow_through", "Follow-through", "The racket hand slows down after contact."),
)

MEASURES = (
    Measure(
        key="wrist_speed",
        title="Wrist speed",
        unit="m/s",
        sentence="The top speed of the wrist that holds the racket.",
        decimals=1,
    ),
    Measure(
        key="racket_speed",
        title="Racket speed",
        unit="m/s",
        sentence="The top speed of the racket's head, where the recording tracks it.",
        decimals=1,
    ),
    Measure(
        key="swing_duration",
        title="Swing duration",
        unit="s",
        sentence="The time from the start of the forward swing to the end of the follow-through.",
        decimals=2,
    ),
    Measure(
        key="contact_height",
        title="Contact height",
        unit="m",
        sentence="How high the racket wrist is at contact, above the ankles of a standing player.",
        decimals=2,
    ),
    Measure(
        key="elbow_angle",
        title="Elbow angle",
        unit="°",
        sentence="The angle inside the racket arm's elbow at contact. A straight arm is 180°.",
        decimals=0,
    ),
)
