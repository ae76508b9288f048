"""What a reader is given, and what it returns.

Readers raise ``InputError`` with the cause and the way out. ``load_motion`` adds the file's name.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from mmtennis.skeletons import LayoutLike, get_layout
from mmtennis.utils.errors import InputError

MAX_POSITIONS = 250_000_000  # frames times points: 17 hours of 39 markers at 100 Hz


@dataclass(frozen=True)
class Options:
    """The arguments of ``load_motion`` that bear on how a file is read."""

    fps: float | None
    person: str | int | None
    joint_names: Sequence[str] | None
    layout: LayoutLike | None
    dims: int | None
    min_confidence: float

    def trusts(self, confidence: np.ndarray) -> np.ndarray:
        """Which keypoints count as seen. A score of zero never does."""
        return (confidence >= self.min_confidence) & (confidence > 0)

    def names(self, usual: Sequence[str] | None, count: int) -> Sequence[str]:
        """Names for ``count`` unnamed joints: the user's, or else the format's ``usual`` ones."""
        if self.joint_names is not None:
            return self.joint_names
        if self.layout is not None:
            return get_layout(self.layout).joints
        if usual is None:
            raise InputError(
                f"does not name its {count} joints. Give their order with --layout (such as "
                "coco17, body25, body15 or ntu25), or with joint_names in Python."
            )
        return usual


@dataclass
class Capture:
    """What a file states. The fields are those of ``Motion``, but the rate may be unknown."""

    points: np.ndarray
    names: Sequence[str]
    fps: float | None = None
    units: str | None = None
    confidence: np.ndarray | None = None
    parents: Sequence[int] | None = None


@contextmanager
def naming(path: object) -> Iterator[None]:
    """Turn failures to read ``path`` into an ``InputError`` that starts with its name."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        cause = str(error.strerror or error).lower()
        raise InputError(f"{path}: cannot be read ({cause}). Check the path.") from None


def check_size(frames: float, points: int) -> None:
    if frames * points > MAX_POSITIONS:
        raise InputError(
            f"{frames:,.0f} frames of {points} points exceed the limit of {MAX_POSITIONS:,} "
            "positions. If that length is right, split the recording."
        )


def known_fps(fps: float | None) -> float:
    if fps is None:
        raise InputError("stores no frame rate. Give it with --fps.")
    return fps


def blank_zeros(points: np.ndarray, rooted: bool = False) -> np.ndarray:
    """Mark points at exactly the origin as missing, in place: trackers write that for lost ones.

    Data that may be ``rooted``, or centred on a joint, keeps a joint that never leaves the origin.
    """
    lost = np.asarray(~points.any(axis=-1))
    if rooted and (still := (lost | np.isnan(points[..., 0])).all(axis=0)).sum() == 1:
        lost[:, still] = lost.all(axis=1, keepdims=True)
    points[lost] = np.nan
    return points


def spread(values: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """Put each row of ``values`` at its frame number, leaving NaN in frames that were skipped."""
    steps = np.diff(frames)
    if (steps == 1).all():
        return values
    if (faults := ~(steps >= 1) | (steps != np.round(steps))).any():
        at = faults.argmax()
        raise InputError(
            f"frame {frames[at + 1]:g} follows frame {frames[at]:g}. "
            "Frames must count upwards, with one row each."
        )
    length = frames[-1] - frames[0] + 1
    if length > 100 * len(frames) + 10_000:
        raise InputError(f"holds only {len(frames)} of {length:,.0f} frames. Check their numbers.")
    check_size(length, values[0].size // 3)
    result = np.full((int(length), *values.shape[1:]), np.nan, np.float32)
    result[(frames - frames[0]).astype(int)] = values
    return result
