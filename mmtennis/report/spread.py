"""What is typical of a player's events, and what differs between two sets of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mmtennis.io.corrections import Entry
from mmtennis.sports.measures import Measure

FEWEST = 3
"""Events of a type, below which there is no spread to speak of."""


@dataclass(frozen=True)
class Spread:
    """The median of ``count`` values, and the quartiles between which the middle half lie."""

    low: float
    typical: float
    high: float
    count: int


def values_of(events: Sequence[Entry], key: str) -> list[float]:
    return [value for event in events if (value := event.measures.get(key)) is not None]


def spread_of(values: Sequence[float]) -> Spread | None:
    if not values:
        return None
    low, typical, high = np.quantile(values, [0.25, 0.5, 0.75]).round(4).tolist()
    return Spread(low, typical, high, len(values))


def differs(first: Spread | None, second: Spread | None, measure: Measure) -> bool | None:
    """Whether the typical values are further apart than either spread is wide; None if unknown.

    A difference too small for the measure's digits does not count.
    """
    if first is None or second is None or min(first.count, second.count) < FEWEST:
        return None
    widths = (first.high - first.low, second.high - second.low, 10**-measure.decimals)
    return bool(abs(second.typical - first.typical) > max(widths))


def oddness(events: Sequence[Entry], measures: Sequence[Measure]) -> np.ndarray:
    """How far each event is from the typical values, in spreads. The least odd is the typical one.

    A measure that it lacks counts as one spread, and the model's doubt settles a tie.
    """
    doubts = [1 - (event.details.get("confidence") or 0) for event in events]
    total = 0.1 * np.array(doubts)
    for measure in measures:
        values = np.array([event.measures.get(measure.key) for event in events], float)
        if spread := spread_of(values[~np.isnan(values)].tolist()):
            width = max(spread.high - spread.low, 10**-measure.decimals)
            total += np.nan_to_num(np.abs(values - spread.typical) / width, nan=1)
    return total
