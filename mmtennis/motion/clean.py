"""Rid a recording of its tracker's mistakes, at its own rate and in its own coordinates."""

from dataclasses import dataclass

import numpy as np

from mmtennis.motion.damage import find_strays, find_swaps, mend_spikes
from mmtennis.motion.filters import smooth
from mmtennis.motion.gaps import long_runs
from mmtennis.motion.motion import Motion
from mmtennis.motion.retarget import rederive, retarget
from mmtennis.motion.size import size_and_zoom
from mmtennis.skeletons import Layout
from mmtennis.skeletons.layouts import LIMB_JOINTS
from mmtennis.utils.errors import InputError

MOST_MENDED, NOISE_SMOOTHING = 0.3, 0.4
"""Where more than this share of the points are spikes, over about these seconds, all is noise."""
LONGEST_NOISE = 1.2
"""Seconds of that after which the body counts as lost."""


class NobodyInView(InputError):
    """Too little of a body is seen to work with."""


@dataclass(frozen=True, eq=False)
class Cleaned:
    """A recording in ``layout``, NaN where a joint is lost.

    Attributes:
        mended: Shaped (T, V); true where a spike was replaced.
        shown: Shaped (T,); true where enough is seen to tell where the body is.
        zoom: Shaped (T,); how many times its usual size the body looks.
    """

    motion: Motion
    layout: Layout
    mended: np.ndarray
    shown: np.ndarray
    zoom: np.ndarray


def clean(motion: Motion, layout: Layout) -> Cleaned:
    """Retarget ``motion``, undo brief left-right swaps, mend spikes and drop stray joints.

    Whatever is not damaged keeps its value. A layout without limbs has no size to tell damage by,
    and is only retargeted.
    """
    motion = retarget(motion, layout)  # a copy, which is mended in place
    points = motion.keypoints
    if (holes := np.isnan(points)).any():
        points[holes.any(axis=2)] = np.nan
    mended, zoom = np.zeros(points.shape[:2], bool), np.ones(len(points), np.float32)
    if layout.is_body:
        if holes.any():
            _check_trunk(motion, layout)
        size, zoom = size_and_zoom(points, layout, motion.fps)
        if not 0 < size < np.inf:
            raise NobodyInView(f"{motion.source}: the joints all lie at one point.")
        mended = _mend(motion, layout, size * zoom)
    shown = _shown(~np.isnan(points[..., 0]), layout)
    if shown.sum() < 2:
        raise NobodyInView(f"{motion.source}: fewer than two frames show a body.")
    return Cleaned(motion, layout, mended, shown, zoom)


def _mend(motion: Motion, layout: Layout, sizes: np.ndarray) -> np.ndarray:
    points, scores, fps = motion.keypoints, motion.confidence, motion.fps
    frames, joints = np.nonzero(find_swaps(points, sizes, fps, layout))
    twins = np.take(layout.mirror, joints)
    points[frames, joints] = points[frames, twins]
    recorded = points.copy()
    mended = mend_spikes(points, sizes, fps)
    # A tracker that has lost the body may give noise, which mending would smooth into a swing.
    if (shares := mended.mean(axis=1)).max() > MOST_MENDED:
        noise = smooth(shares, NOISE_SMOOTHING * fps) > MOST_MENDED
        points[noise], mended[noise] = recorded[noise], False
        points[long_runs(noise, LONGEST_NOISE * fps)] = np.nan
    points[find_strays(points, sizes, fps, layout)] = np.nan
    trunk = layout.pair("shoulder") + layout.pair("hip")
    rederive(points, layout, np.flatnonzero(mended[:, trunk].any(axis=1)))
    if scores is not None:
        scores[frames, joints] = scores[frames, twins]
        scores[mended | np.isnan(points[..., 0])] = 0
    return mended


def _check_trunk(motion: Motion, layout: Layout) -> None:
    if np.isnan(motion.keypoints).all():
        raise NobodyInView(f"{motion.source}: shows no body: its points are missing or all zero.")
    for part in ("shoulder", "hip"):
        if np.isnan(motion.keypoints[:, layout.pair(part)]).all():
            raise NobodyInView(
                f"{motion.source}: never shows the {part}s, which are needed. Record the player "
                "from the head to the thighs at least, or lower --min-confidence."
            )


def _shown(known: np.ndarray, layout: Layout) -> np.ndarray:
    """The frames that have half of the joints that are ever seen. Legs are not missed."""
    if layout.is_body:
        known = known[:, [joint for part in LIMB_JOINTS[:4] for joint in layout.pair(part)]]
    return known.sum(1) >= max(known.any(0).sum() / 2, 1)
