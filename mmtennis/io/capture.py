"""What a reader is given, and what it returns.

Readers raise ``InputError`` with the cause and the way out. ``load_motion`` adds the file's name.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from mmtennis.motion.damage import placeholders
from mmtennis.motion.footage import Footage
from mmtennis.skeletons import LayoutLike
from mmtennis.skeletons.orders import joints_in
from mmtennis.utils.errors import InputError

MIN_CONFIDENCE = 0.2
MAX_POSITIONS = 250_000_000  # frames times points: 17 hours of 39 markers at 100 Hz


@dataclass(frozen=True)
class Options:
    """How to read a file: the keyword arguments of ``load_motion`` and ``load_people``.

    Attributes:
        fps: Frames per second. Overrides the file.
        default_fps: Frames per second for a file that stores none, as in a mixed folder.
        units: The length unit, such as ``"mm"``. Overrides the file.
        up: The up axis, such as ``"z"``. Left out, it is inferred later from the body.
        axes: ``"right"`` or ``"left"``, the handedness of 3D axes. Left out, it is inferred too.
        person: A name or id, or else a place in the list of people, where 0 is the main player.
        joint_names: A name for each joint, in the file's order.
        layout: The layout whose order the joints follow, where the file does not name them.
        dims: 2 or 3. Tells whether an array's third channel is a confidence or a coordinate.
            2 drops the depth of any other file.
        joint_map: ``{layout joint: name in the file}``, which overrides the matching by name.
        min_confidence: Keypoints that score less are missing. Below the default, pose estimators
            mostly guess at joints that they cannot see.
    """

    fps: float | None = None
    default_fps: float | None = None
    units: str | None = None
    up: str | None = None
    axes: str | None = None
    person: str | int | None = None
    joint_names: Sequence[str] | None = None
    layout: LayoutLike | None = None
    dims: int | None = None
    joint_map: Mapping[str, str] | None = None
    min_confidence: float = MIN_CONFIDENCE

    def __post_init__(self) -> None:
        if self.dims not in (None, 2, 3):
            raise InputError(f"--dims must be 2 or 3, not {self.dims!r}.")
        for fps in (self.fps, self.default_fps):
            if fps is not None and not fps > 0:
                raise InputError(f"--fps must be a positive number, not {fps}.")

    def doubts(self, confidence: np.ndarray) -> np.ndarray:
        """Which keypoints count as missing. A score of zero always does, and no score never."""
        return (confidence < self.min_confidence) | (confidence <= 0)

    def names(self, count: int) -> Sequence[str] | None:
        """The user's names for ``count`` unnamed joints."""
        if self.joint_names is None and self.layout is not None:
            return joints_in(self.layout, count)
        return self.joint_names


@dataclass
class Capture:
    """What a file states about one person. A reader returns a list, the main player first.

    The fields are those of ``Motion``, but ``points`` has a row per record, not per even frame.

    Attributes:
        names: Empty if the file gives none.
        fps: The rate in the file's header, if any.
        person: The file's own name or id for this person, if any.
        later_ids: The ids that a tracker gave the same person afterwards.
        times: Seconds for each row of the file, from any origin. They overrule ``fps``.
        frames: The number of each row of the file, where frames may be skipped.
        rows: Which of those rows ``points`` holds, if not all.
    """

    points: np.ndarray
    names: Sequence[str]
    fps: float | None = None
    units: str | None = None
    confidence: np.ndarray | None = None
    parents: Sequence[int] | None = None
    person: str | None = None
    later_ids: Sequence[str] = ()
    times: np.ndarray | None = None
    frames: np.ndarray | None = None
    rows: np.ndarray | None = None
    inferred: tuple[str, ...] = ()
    footage: Footage | None = None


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


def blank_zeros(points: np.ndarray, rooted: bool = False) -> np.ndarray:
    """Mark ``placeholders`` as missing, in place.

    Data that may be ``rooted``, or centred on a joint, keeps a joint that never leaves the origin.
    """
    lost = placeholders(points)
    if rooted and (still := (lost | np.isnan(points[..., 0])).all(axis=0)).sum() == 1:
        lost[:, still] &= lost.all(axis=1, keepdims=True) | (points[:, still, 0] != 0)
    points[lost] = np.nan
    return points
