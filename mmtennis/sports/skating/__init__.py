"""Figure skating."""

from mmtennis.sports.sport import Sport

SKATING = Sport(
    name="skating",
    noun="jump",
    background="no_jump",
    side_field="direction",
    side_title="turning direction",
    sides=("anticlockwise", "clockwise"),
)
