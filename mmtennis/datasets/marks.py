"""Where the events of a labelled take are, as far as that is known."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np


@dataclass(frozen=True, eq=False)
class Marks:
    """Frames are those of the take.

    Attributes:
        events: The frame of each event's peak.
        labels: For each, the classes that it may be of. Most marks name one.
        pauses: Frames that show no event, for the background class.
        unsure: Frames that may show an event which has no mark. They teach nothing.
        slack: Seconds by which a mark may miss its peak.
        usual: The probability that the athlete is of the sport's usual side.
        real_time: Whether the take is known to run at its true pace.
    """

    events: np.ndarray
    labels: Sequence[tuple[str, ...]]
    pauses: np.ndarray = field(default_factory=lambda: np.empty(0))
    unsure: np.ndarray = field(default_factory=lambda: np.empty(0))
    slack: float = 0.0
    usual: float = 1.0
    real_time: bool = True
