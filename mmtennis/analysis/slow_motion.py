"""Recognise slow motion, and search it again at about its true pace."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import compress
from statistics import median

import numpy as np

from mmtennis.analysis.finder import rule_of
from mmtennis.analysis.peaks import CROWDED, Peak, events_among, maxima, scan
from mmtennis.motion.moments import CLEAR
from mmtennis.motion.take import RATE, Take, resample
from mmtennis.runtime.predictor import Predictor

LEISURELY, SLOWED, CRAWLING = 0.7, 0.6, 0.45
"""The paces under which a recording gets a second look, counts as slow motion, and is looked at
three times as fast, not twice. A beginner's real pace may be leisurely."""
NEIGHBOURS, PACE_ERROR = 2, 1.25
"""Peaks on either side that have a say in one's pace, and by what factor they may change it."""
SAME_EVENT = 0.3
"""Seconds, at the quicker pace, within which two looks found one event."""
STRETCH_FACTOR, LIKELY_SLOWED = 4, 0.6
"""How far a slow stretch is sped up, and the probability of a peak that makes an event of it."""
SHORTEST_STRETCH, REACH = 3.0, 1.5
"""Seconds: of a recording that can hold such a stretch, and on either side of an event in it."""
STILL_SLOW = 1.5
"""Beside an event that is plainly slowed, the rule's limit for slow motion is this much higher."""


def sped_up(take: Take, factor: int) -> Take:
    points = resample(take.points, factor * RATE)
    frames = np.minimum(np.arange(len(points)) * factor, len(take.points) - 1)
    flags = {key: getattr(take, key)[frames] for key in ("confidence", "tracked", "cuts")}
    return replace(take, points=points, **flags)


def _scan_faster(model: Predictor, take: Take, factor: int, least: float) -> list[Peak]:
    """The peaks of the take when it is sped up, at its own frames and pace."""
    faster = sped_up(take, factor)
    return [
        replace(
            p,
            start=factor * p.start,
            frame=factor * p.frame,
            end=factor * p.end,
            pace=p.pace / factor,
        )
        for p in scan(model, faster, rule_of(model).curve(faster, model.clip.layout), least)
    ]


def _merged(quick: Peak, slow: Peak) -> Peak:
    """Two looks at one event, of which the likelier has more say."""
    share = quick.likelihood / (quick.likelihood + slow.likelihood)
    joint = quick.joint**share * slow.joint ** (1 - share) + 1e-12
    likelihood = max(quick.likelihood, slow.likelihood)
    return replace(quick, joint=joint / joint.sum(), likelihood=likelihood)


def _local_paces(peaks: list[Peak]) -> np.ndarray:
    """Each peak's pace, drawn towards its neighbours'. Only a part of a video may be slowed."""
    own = [peak.pace for peak in peaks]
    around = [median(own[max(n - NEIGHBOURS, 0) : n + NEIGHBOURS + 1]) for n in range(len(own))]
    return np.clip(around, np.divide(own, PACE_ERROR), np.multiply(own, PACE_ERROR))


def with_second_look(model: Predictor, take: Take, peaks: list[Peak], least: float) -> list[Peak]:
    """Those of ``peaks`` that seem slow give way to what they and the sped-up take's agree on."""
    if min(peak.pace for peak in peaks) >= LEISURELY:
        return peaks
    paces = _local_paces(peaks)
    peaks = [
        replace(p, pace=x, slowed=x < SLOWED) for p, x in zip(peaks, paces.tolist(), strict=True)
    ]
    if (kept := paces >= LEISURELY).all():
        return peaks
    factor = 2 if np.median(paces[~kept]) > CRAWLING else 3
    frames, second = np.array([peak.frame for peak in peaks]), factor * RATE
    looks, is_apart = [], np.ones(len(peaks), bool)
    for peak in _scan_faster(model, take, factor, least):
        away = np.abs(frames - peak.frame)
        if kept[nearest := away.argmin()]:
            continue
        same = [peaks[n] for n in np.flatnonzero(away <= SAME_EVENT * second)]
        look = _merged(peak, max(same, key=lambda p: p.likelihood)) if same else peak
        looks.append(replace(look, slowed=peaks[nearest].slowed))
        if same or peak.likelihood >= least:
            is_apart &= away > CROWDED * second
    return looks + list(compress(peaks, kept | is_apart))


def with_slow_stretches(
    model: Predictor, take: Take, curve: np.ndarray, found: list[Peak]
) -> list[Peak]:
    """Where a stretch is very slow, an event of the sped-up take replaces those around it.

    Such a stretch may give no peak at all at its own pace, so it is told by the ``curve``.
    """
    reach, limit = round(REACH * RATE), rule_of(model).slow_below
    if len(curve) < SHORTEST_STRETCH * RATE or (fastest := maxima(curve, reach)).min() >= limit:
        return found
    soft = [peak for peak in found if peak.pace >= LEISURELY and not peak.slowed]
    faster = _scan_faster(model, take, STRETCH_FACTOR, LIKELY_SLOWED)
    speeds = {
        replace(peak, slowed=True): fastest[min(int(peak.frame), len(fastest) - 1)]
        for peak in _away_from(soft, events_among(model, faster, LIKELY_SLOWED))
    }
    if min(speeds.values(), default=limit) >= limit:
        return found
    slow = [peak for peak, speed in speeds.items() if speed < STILL_SLOW * limit]
    if 2 * len(slow) < len(_away_from(slow, found)):  # sped up, a gesture may look like an event
        slow = [
            peak
            for peak in slow
            if peak.likelihood >= CLEAR and peak.pace * STRETCH_FACTOR < PACE_ERROR
        ]
    return _away_from(slow, found) + slow


def _away_from(others: list[Peak], peaks: list[Peak]) -> list[Peak]:
    frames = np.array([peak.frame for peak in others])
    return [peak for peak in peaks if (np.abs(frames - peak.frame) > REACH * RATE).all()]


def slowed_by(peaks: Iterable[Peak]) -> int:
    """About how many times the slowed ones of ``peaks`` are slowed."""
    return max(round(1 / median([peak.pace for peak in peaks if peak.slowed] or [1])), 2)
