"""What a motion knows about the video in which it was seen."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Footage:
    """Frame ``i`` of the motion is shown at ``start + i / fps`` seconds on the video's clock.

    Attributes:
        width, height: Of the upright picture, in the pixels of 2D keypoints.
        fps: The motion's own rate, unless the user overrode that.
        recorded: When it was filmed, in ISO 8601, where the file says so.
        note: A sentence for the user, such as that a far player was too small.
    """

    width: int
    height: int
    start: float
    fps: float
    recorded: str | None = None
    note: str | None = None
