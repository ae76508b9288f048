"""What a model may see in place of the joints. Models of several streams are fused for a score."""

import numpy as np

from mmtennis.skeletons import Layout

STREAMS = ("joint", "bone", "motion", "bone_motion")


def to_stream(clips: np.ndarray, stream: str, layout: Layout, dims: int) -> np.ndarray:
    """Normalised ``clips`` (N, T, V, C) as that stream. Channels after ``dims`` stay as they are.

    A bone leads from a joint's parent to the joint, and motion to the next frame. The root's bone
    and the last frame's motion are zero.
    """
    if stream == "joint":
        return clips
    points = clips[..., :dims]
    if "bone" in stream:
        points = points - points.take(layout.parents, axis=2)
    if "motion" in stream:
        points = np.diff(points, axis=1, append=points[:, -1:])
    return np.concatenate([points, clips[..., dims:]], axis=3)
