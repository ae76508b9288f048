"""A jump, with its take-off, its landing and the measures that its recording supports."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isnan
from typing import Any

import numpy as np

from mmtennis.motion import Motion
from mmtennis.motion.filters import smooth
from mmtennis.motion.gaps import bridge
from mmtennis.motion.motion import METRES_PER_UNIT
from mmtennis.motion.take import turn_upright
from mmtennis.motion.turning import heading
from mmtennis.sports.events import Event
from mmtennis.sports.measures import Curve
from mmtennis.sports.skating.flight import TURN_SMOOTHING, Flights
from mmtennis.sports.skating.measures import MEASURES

LOWEST_RATE = 20
"""Frames per second. Below it a flight is a few frames, each up to half a turn from the last."""
ROTATION = ("turns", "turning_speed")


@dataclass(frozen=True)
class Jump(Event):
    """``direction`` is the skater's, as seen from above. Any of the three may be ``None``."""

    direction: str | None
    take_off: float | None
    landing: float | None


def _unsupported(motion: Motion) -> dict[str, str]:
    """The measures that no jump of this recording can have, and why."""
    if motion.fps < LOWEST_RATE:
        return {measure.key: "rate" for measure in MEASURES}
    if motion.dims == 2:
        return dict.fromkeys(("height", *ROTATION), "flat")
    empty = {} if motion.units else {"height": "units"}
    return empty | (dict.fromkeys(ROTATION, "estimated") if motion.footage else {})


def _values(flights: Flights, motion: Motion) -> dict[str, np.ndarray]:
    values = {"air_time": flights.landing - flights.take_off}
    if motion.dims == 3:
        values["height"] = flights.height() * METRES_PER_UNIT[motion.units or "m"]
        values["turns"], values["turning_speed"] = flights.rotation()
    return values


def measure_jumps(
    events: Sequence[Event], motion: Motion, offset: float, direction: str | None
) -> list[Jump]:
    """Measure ``events`` on ``motion``, whose first frame is at ``offset`` seconds."""
    if not events:
        return []
    flights = Flights(motion, np.array([event.peak for event in events]) - offset)
    values, unsupported = _values(flights, motion), _unsupported(motion)
    jumps = []
    for row, event in enumerate(events):
        empty = dict(unsupported)
        if not (flights.is_free[row] or isnan(flights.gravity[row])):
            empty = dict.fromkeys(("air_time", "height", "turns"), "grounded") | empty
        for measure in (m for m in MEASURES if m.key not in empty):
            value, (low, high) = values[measure.key][row], measure.limits
            if not low <= value <= high:
                empty[measure.key] = "lost" if isnan(value) else "implausible"
        measures = {
            m.key: None if m.key in empty else round(float(values[m.key][row]), 3) for m in MEASURES
        }
        start = end = None
        phases = {}
        if "air_time" not in empty:
            anchor = offset + flights.windows.anchors[row]
            start, end = (
                round(float(anchor + t[row]), 3) for t in (flights.take_off, flights.landing)
            )
            phases = dict(take_off=(start, start), flight=(start, end), landing=(end, end))
        measured = replace(event, measures=measures, empty=empty, phases=phases)
        own: dict[str, Any] = dict(direction=direction, take_off=start, landing=end)
        jumps.append(Jump(**vars(measured) | own))
    return jumps


def jump_curve(motion: Motion, direction: str | None) -> Curve:
    """The curve whose tops are ``turning_speed``. In 2D, how fast the trunk widens and narrows."""
    joints = dict(zip(motion.joint_names, motion.keypoints.swapaxes(0, 1), strict=True))
    left, right = (joints[f"{s}_shoulder"] + joints[f"{s}_hip"] for s in ("left", "right"))
    seen = ~np.isnan(right - left)[:, 0]
    across = turn_upright(bridge(right - left, seen)[:, None], motion.up or "y")[:, 0]
    if motion.dims == 3:
        title, unit = "Turning speed", "turns/s"
        values = np.abs(np.gradient(smooth(heading(across), TURN_SMOOTHING * motion.fps)))
    else:
        title, unit = "Change of the trunk's width", "widths/s"
        widths = across[:, 0] / (np.quantile(np.abs(across[:, 0]), 0.9) + 1e-9)
        values = smooth(np.abs(np.gradient(widths)), 2 * TURN_SMOOTHING * motion.fps)
    return Curve(title, unit, np.where(seen, values * motion.fps, np.nan))
