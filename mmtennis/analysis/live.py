"""The events of a camera or a stream, as they happen."""

from collections.abc import Iterable, Iterator

import numpy as np

from mmtennis.analysis.model import Model
from mmtennis.analysis.stream import Stream
from mmtennis.io.capture import MIN_CONFIDENCE
from mmtennis.sports import Event
from mmtennis.video.blazepose import BlazePose
from mmtennis.video.frame import Frame
from mmtennis.video.live import RATE, live_poses


def watch(
    model: Model, frames: Iterable[Frame], hand: str | None = None
) -> Iterator[tuple[float, int, Event]]:
    """Yield each event once it is sure: its peak on the frames' clock, its player, and itself."""
    estimator, streams = BlazePose(), dict[int, Stream]()
    model.stream(estimator.joints, RATE, hand)  # refuses a wrong model or hand before anyone shows
    for batch in live_poses(frames, estimator):
        if batch.player not in streams:
            streams[batch.player] = model.stream(estimator.joints, RATE, hand)
        seen = batch.poses.confidence[..., None] >= MIN_CONFIDENCE
        events = streams[batch.player].push(np.where(seen, batch.poses.points, np.nan))
        if batch.last:
            events += streams.pop(batch.player).flush()
        for event in events:
            yield batch.origin + event.peak, batch.player, event
