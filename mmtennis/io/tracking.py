"""Follow people from frame to frame, since pose estimators list them in any order."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from mmtennis.io.capture import Options
from mmtennis.utils.errors import InputError

MAX_ABSENCE = 2.0  # seconds; whoever appears after longer may be someone else
FLEETING = 1.0  # seconds; a shorter track beside a much longer one is a false detection
REACH = 0.6  # body sizes that a pose may move from one frame to the next
SPEED = 2.0  # further body sizes for each second of absence
MAX_GROWTH = 2.0  # in apparent size, from one sighting to the next
MIN_JOINTS = 3
MAX_IN_VIEW = 200


class Detection(NamedTuple):
    points: np.ndarray  # (V, coordinates + confidence)
    identity: int  # from the estimator's own tracker, or -1


@dataclass
class Track:
    """One person. ``rows`` are the frames where they are seen, counted in the list of frames."""

    start: float
    end: float
    last: np.ndarray  # the latest coordinates, NaN where not trusted
    identity: int = -1
    rows: list[int] = field(default_factory=list)
    poses: list[np.ndarray] = field(default_factory=list)
    sizes: list[float] = field(default_factory=list)


def follow(frames: Sequence[tuple[float, list[Detection]]], options: Options) -> list[Track]:
    """The people in (time, detections) pairs. The largest and longest seen comes first."""
    tracks: list[Track] = []
    recent: list[Track] = []
    for row, (time, detections) in enumerate(frames):
        if len(detections) > MAX_IN_VIEW:
            raise InputError(
                f"exceeds the limit of {MAX_IN_VIEW} people in a frame. Crop the video."
            )
        if not detections:
            continue
        poses = np.stack([found.points for found in detections])
        trusted = options.trusts(poses[..., -1]) & np.isfinite(poses).all(axis=-1)
        usable = np.flatnonzero(trusted.sum(axis=1) >= MIN_JOINTS)
        if not len(usable):
            continue
        points = np.where(trusted[..., None], poses[..., :-1], np.nan)[usable]
        sizes = np.linalg.norm(np.fmax.reduce(points, 1) - np.fmin.reduce(points, 1), axis=-1)
        identities = np.array([detections[index].identity for index in usable])
        recent = [t for t in recent if time - t.end <= MAX_ABSENCE or t.identity >= 0]
        recent = sorted(recent, key=lambda track: -track.end)[:MAX_IN_VIEW]
        pairs = _pair(_costs(recent, time, points, sizes, identities)) if recent else {}
        for column, index in enumerate(usable):
            if column in pairs:
                track = recent[pairs[column]]
            else:
                track = Track(time, time, points[column])
                tracks.append(track)
                recent.append(track)
            track.end, track.last, track.identity = time, points[column], int(identities[column])
            track.rows.append(row)
            track.poses.append(detections[index].points)
            track.sizes.append(float(sizes[column]))
    longest = max((len(track.rows) for track in tracks), default=0)
    enough = min(FLEETING * (options.fps or options.default_fps or 0), longest / 3)
    lasting = [track for track in tracks if len(track.rows) >= enough]
    return sorted(lasting, key=lambda track: -sum(track.sizes))


def _costs(
    tracks: list[Track], time: float, points: np.ndarray, sizes: np.ndarray, identities: np.ndarray
) -> np.ndarray:
    """How badly each detection continues each track, or inf: (tracks, detections)."""
    last = np.stack([track.last for track in tracks])
    absence = np.array([[time - track.end] for track in tracks])
    known = np.array([[track.identity] for track in tracks])
    # The median of recent sizes, so that one half-hidden pose does not break a track.
    size = np.array([[sorted(t.sizes[-5:])[min(len(t.sizes), 5) // 2]] for t in tracks])
    gaps = np.linalg.norm(last[:, None] - points, axis=-1)
    shared = (~np.isnan(gaps)).sum(axis=-1)
    larger = np.maximum(size, sizes)
    distance = np.nansum(gaps, axis=-1) / shared / larger
    # Sizes say little where one pose lacks many of the other's joints.
    seen = np.maximum(np.isfinite(last[:, None, :, 0]).sum(-1), np.isfinite(points[..., 0]).sum(-1))
    alike = (larger <= MAX_GROWTH * np.minimum(size, sizes)) | (shared < 0.8 * seen)
    near = (distance <= REACH + SPEED * absence) & (absence <= MAX_ABSENCE)
    costs = np.where(near & alike, distance + REACH * absence / MAX_ABSENCE, np.inf)
    costs[(known == identities) & (known >= 0)] = -1
    return costs


def _pair(costs: np.ndarray) -> dict[int, int]:
    """``{detection: track}``, taking the cheapest pairs first."""
    pairs = {}
    while np.isfinite(costs.min()):
        track, detection = divmod(int(costs.argmin()), costs.shape[1])
        pairs[detection] = track
        costs[track] = costs[:, detection] = np.inf
    return pairs
