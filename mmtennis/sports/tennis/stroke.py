"""A tennis stroke, with its contact, its phases and the measures that its recording supports."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isinf, isnan
from typing import Any

import numpy as np

from mmtennis.motion import Motion
from mmtennis.motion.motion import METRES_PER_UNIT
from mmtennis.motion.physical import FASTEST_WRIST, peak_speed
from mmtennis.sports.events import Event
from mmtennis.sports.measures import Measure
from mmtennis.sports.tennis.kinematics import kinematics
from mmtennis.sports.tennis.measures import MEASURES
from mmtennis.sports.tennis.support import family, unsupported
from mmtennis.sports.tennis.timing import AFTER, BEFORE, Timing
from mmtennis.sports.windows import Windows

FASTEST_RACKET = 65.0
"""Metres per second: nearly that of the ball in the fastest serves."""
BATCH = 100
"""Strokes measured at once. More are no faster, and take more memory."""


@dataclass(frozen=True)
class Stroke(Event):
    """``hand`` holds the racket, and ``wrist_speed`` is that of ``measures``. Both may be None."""

    hand: str | None
    wrist_speed: float | None


def raw_measures(
    motion: Motion, peaks: np.ndarray, labels: list[str], hand: str | None
) -> tuple[Timing, dict[str, np.ndarray]]:
    """The strokes at ``peaks`` as the formulas give them, however poor the input.

    Values are in their measures' units. A measure that cannot be worked out at all is left out.
    """
    timing = Timing(Windows(motion, peaks, BEFORE, AFTER), labels, hand)
    if hand is None:
        return timing, {}
    values = kinematics(timing, hand)
    lengths = {m.key: values.pop(m.key) for m in MEASURES if m.unit == "m" and m.key in values}
    if motion.units and motion.dims == 3:
        values |= {key: value * METRES_PER_UNIT[motion.units] for key, value in lengths.items()}
        values["wrist_speed"] = _top_speeds(motion, f"{hand}_wrist", peaks, FASTEST_WRIST)
        if "racket" in motion.joint_names:
            values["racket_speed"] = _top_speeds(motion, "racket", peaks, FASTEST_RACKET)
    return timing, values


def _top_speeds(motion: Motion, joint: str, peaks: np.ndarray, fastest: float) -> np.ndarray:
    track = motion.keypoints[:, motion.joint_names.index(joint)]
    speeds = [peak_speed(track, motion.fps, peak, motion.units, fastest) for peak in peaks]
    return np.array(speeds, float)  # None becomes NaN


def _why_empty(measure: Measure, value: float | None, hand: str | None) -> str | None:
    if value is None:
        return "units" if hand else "side"
    if isnan(value):
        return "lost"
    if isinf(value):
        return "unclear"
    low, high = measure.limits
    return None if low <= value <= high else "implausible"


def measure_strokes(
    events: Sequence[Event], motion: Motion, offset: float, hand: str | None
) -> list[Stroke]:
    """Measure ``events`` on ``motion``, whose first frame is at ``offset`` seconds.

    Only each event's ``peak`` and ``label`` count, so a relabelled one can be measured again.
    """
    if not events:
        return []
    ruled_out = unsupported(motion)
    if "racket" not in motion.joint_names:
        ruled_out = {name: empty | {"racket_speed": "absent"} for name, empty in ruled_out.items()}
    strokes = []
    for first in range(0, len(events), BATCH):
        batch = events[first : first + BATCH]
        peaks = np.array([event.peak for event in batch]) - offset
        timing, values = raw_measures(motion, peaks, [event.label for event in batch], hand)
        for row, event in enumerate(batch):
            empty = ruled_out[family(event.label, overhead=timing.overhead[row])]
            empty = empty | _inapplicable(timing, row, event.label)
            own = {key: float(column[row]) for key, column in values.items()}
            fields = vars(event) | _times(timing, row, offset) | _measures(own, empty, hand)
            strokes.append(Stroke(**fields))
    return strokes


def _inapplicable(timing: Timing, row: int, label: str) -> dict[str, str]:
    # A serve whose arm was lost is still a serve, and gets that reason instead.
    is_lost_serve = label.startswith("serve") and isnan(timing.contact[row])
    applies = {
        "toss_time": timing.is_serve[row] or is_lost_serve,
        "finish_level": not timing.overhead[row],
    }
    return {key: "inapplicable" for key, holds in applies.items() if not holds}


def _times(timing: Timing, row: int, offset: float) -> dict[str, Any]:
    """One stroke's ``contact`` and ``phases``, in the recording's time."""

    def absolute(times: np.ndarray) -> float:
        return round(offset + float(timing.windows.anchors[row] + times[row]), 3)

    contact = absolute(timing.contact)
    spans = {key: (absolute(start), absolute(end)) for key, (start, end) in timing.phases.items()}
    return dict(
        contact=None if isnan(contact) else contact,
        phases={key: span for key, span in spans.items() if span[0] <= span[1]},
    )


def _measures(
    values: dict[str, float], ruled_out: dict[str, str], hand: str | None
) -> dict[str, Any]:
    """One stroke's other fields: each of ``values`` that stands, and why the rest do not."""
    reasons = {
        m.key: ruled_out.get(m.key) or _why_empty(m, values.get(m.key), hand) for m in MEASURES
    }
    measures = {key: None if reason else round(values[key], 3) for key, reason in reasons.items()}
    return dict(
        hand=hand,
        wrist_speed=measures["wrist_speed"],
        measures=measures,
        empty={key: reason for key, reason in reasons.items() if reason},
    )
