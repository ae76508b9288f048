"""Recognise slow motion, and search it again at about its true pace."""

from dataclasses import replace
from statistics import median

import numpy as np

from mmtennis.analysis.finder import rule_of
from mmtennis.analysis.peaks import CROWDED, Peak, events_among, maxima, scan
from mmtennis.motion.take import RATE, Take, resample
from mmtennis.runtime.predictor import Predictor
from mmtennis.sports.events import SLOW_PACE

LEISURELY, SLOWED, CRAWLING = 0.7, 0.6, 0.45
"""The paces under which a recording gets a second look, counts as slow motion, and is looked at
three times as fast, not twice. A beginner's real pace may be leisurely."""
SAME_EVENT = 0.3
"""Seconds, at the quicker pace, within which two looks found one event."""
LIKELY_SLOWED = 0.6
"""The probability of a peak that makes an event of a slow stretch."""
SHORTEST_STRETCH, REACH = 3.0, 1.5
"""Seconds: of a recording that can hold such a stretch, and on either side of an event in it."""
STILL_SLOW = 1.5
"""Beside an event that is plainly slowed, the rule's limit for slow motion is this much higher."""


def _scan_faster(model: Predictor, take: Take, factor: int, least: float) -> list[Peak]:
    """The peaks of the take when it is sped up, at its own frames."""
    points = resample(take.points, factor * RATE)
    frames = np.minimum(np.arange(len(points)) * factor, len(take.points) - 1)
    flags = {key: getattr(take, key)[frames] for key in ("confidence", "tracked", "cuts")}
    faster = replace(take, points=points, **flags)
    return [
        replace(p, start=factor * p.start, frame=factor * p.frame, end=factor * p.end)
        for p in scan(model, faster, rule_of(model).curve(faster, model.clip.layout), least)
    ]


def _merged(quick: Peak, slow: Peak) -> Peak:
    """Two looks at one event, of which the likelier has more say."""
    share = quick.likelihood / (quick.likelihood + slow.likelihood)
    joint = quick.joint**share * slow.joint ** (1 - share) + 1e-12
    likelihood = max(quick.likelihood, slow.likelihood)
    return replace(quick, joint=joint / joint.sum(), likelihood=likelihood)


def with_second_look(model: Predictor, take: Take, peaks: list[Peak], least: float) -> list[Peak]:
    """``peaks``, or if most of them seem slow, what they and the sped-up take's agree on."""
    if (pace := median(peak.pace for peak in peaks)) >= LEISURELY:
        return peaks
    factor = 2 if pace > CRAWLING else 3
    frames, second = np.array([peak.frame for peak in peaks]), factor * RATE
    looks, is_apart = [], np.ones(len(peaks), bool)
    for peak in _scan_faster(model, take, factor, least):
        away = np.abs(frames - peak.frame)
        same = [peaks[n] for n in np.flatnonzero(away <= SAME_EVENT * second)]
        looks.append(_merged(peak, max(same, key=lambda p: p.likelihood)) if same else peak)
        if same or peak.likelihood >= least:
            is_apart &= away > CROWDED * second
    looks += [peak for peak, apart in zip(peaks, is_apart, strict=True) if apart]
    return [replace(peak, pace=pace, slowed=pace < SLOWED) for peak in looks]


def with_slow_stretches(
    model: Predictor, take: Take, curve: np.ndarray, found: list[Peak]
) -> list[Peak]:
    """Where a stretch is very slow, an event of the sped-up take replaces those around it.

    Such a stretch may give no peak at all at its own pace, so it is told by the ``curve``.
    """
    reach, limit = round(REACH * RATE), rule_of(model).slow_below
    if len(curve) < SHORTEST_STRETCH * RATE or (fastest := maxima(curve, reach)).min() >= limit:
        return found
    soft = np.array([peak.frame for peak in found if peak.pace >= LEISURELY])
    faster = _scan_faster(model, take, SLOW_PACE, LIKELY_SLOWED)
    speeds = {
        replace(peak, slowed=True): fastest[min(int(peak.frame), len(fastest) - 1)]
        for peak in events_among(model, faster, LIKELY_SLOWED)
        if (np.abs(soft - peak.frame) > reach).all()
    }
    if min(speeds.values(), default=limit) >= limit:
        return found
    slow = [peak for peak, speed in speeds.items() if speed < STILL_SLOW * limit]
    frames = np.array([peak.frame for peak in slow])
    others = [peak for peak in found if (np.abs(frames - peak.frame) > reach).all()]
    if 2 * len(slow) < len(others):  # a few soft events among quick ones
        return found
    return others + slow
