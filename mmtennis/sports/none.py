"""What stands in for the sport of a model that sorts whole recordings into a user's classes."""

from mmtennis.sports.sport import Sport

NO_SPORT = Sport(
    name="none",
    noun="event",
    background="no_event",
    side_field="hand",
    side_title="hand",
    sides=("right", "left"),
)
