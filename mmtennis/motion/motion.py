"""The data type that every reader returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from mmtennis.motion.footage import Footage
from mmtennis.utils.errors import InputError

METRES_PER_UNIT = {"mm": 0.001, "cm": 0.01, "dm": 0.1, "m": 1.0, "in": 0.0254, "ft": 0.3048}
UP_AXES = ("x", "y", "z", "-x", "-y", "-z")
FPS_RANGE = (5, 5000)
MAX_HOURS = 24


@dataclass(eq=False)
class Motion:
    """One person's joints or markers over time, under the recording's own names and axes.

    Attributes:
        keypoints: Positions, shaped (T, V, 2 or 3). NaN marks a missing joint.
        joint_names: The V names. Models match them to their own layout.
        fps: Frames per second.
        units: A key of ``METRES_PER_UNIT``, where the length unit is known.
        up: One of ``UP_AXES``. Inferred from the body when ``None``.
        confidence: A pose estimator's scores, shaped (T, V).
        parents: Each joint's parent index (-1 for a root), where the file has a hierarchy.
        joint_map: ``{layout joint: name here}``, which overrides the matching by name.
            Several names joined by ``+`` stand for their mean.
        source: What error messages call this recording.
        person: Who this is, by the name or track id in the file.
        inferred: What was settled from the data, since nobody stated it or the file stated it
            wrongly. Each is an option's name, such as ``layout``, ``dims``, ``fps`` or ``units``,
            or ``left_handed_axes``.
        footage: The video in which these poses were estimated, if any.
        axes: ``"right"`` or ``"left"``: which hand's rule 3D axes follow. Unity's and Unreal's
            are left-handed. Inferred from the body when ``None``.
    """

    keypoints: np.ndarray
    joint_names: Sequence[str]
    fps: float
    units: str | None = None
    up: str | None = None
    confidence: np.ndarray | None = None
    parents: Sequence[int] | None = None
    joint_map: dict[str, str] = field(default_factory=dict)
    source: str = "motion"
    person: str | None = None
    inferred: tuple[str, ...] = ()
    footage: Footage | None = None
    axes: str | None = None

    def __post_init__(self) -> None:
        with np.errstate(over="ignore"):  # too large for float32 is refused below, as infinite
            self.keypoints = np.asarray(self.keypoints, dtype=np.float32)
        self.joint_names = tuple(map(str, self.joint_names))
        if cause := self._fault():
            raise InputError(f"{self.source}: {cause}")

    def _fault(self) -> str | None:
        shape = self.keypoints.shape
        if len(shape) != 3 or shape[2] not in (2, 3):
            return f"keypoints must be shaped (frames, joints, 2 or 3), not {shape}."
        if shape[1] != len(self.joint_names):
            return f"{len(self.joint_names)} joint names for {shape[1]} joints."
        if shape[0] < 2:
            return f"holds {shape[0]} frame(s), and motion needs at least two."
        if not FPS_RANGE[0] <= self.fps <= FPS_RANGE[1]:
            return (
                f"a frame rate of {self.fps:g} is outside {FPS_RANGE[0]}-{FPS_RANGE[1]} per "
                "second. Give the right one with --fps."
            )
        if self.duration > MAX_HOURS * 3600:
            return f"lasts more than the limit of {MAX_HOURS} hours. Split it."
        if np.isinf(self.keypoints).any():
            frame, joint, _ = np.argwhere(np.isinf(self.keypoints))[0]
            return (
                f"{self.joint_names[joint]} is infinite in frame {frame}. "
                "Leave a missing value empty or NaN."
            )
        if self.units is not None and self.units not in METRES_PER_UNIT:
            return f"units must be one of {', '.join(METRES_PER_UNIT)}, not {self.units!r}."
        if self.up is not None and self.up not in UP_AXES:
            return f"the up axis must be one of {', '.join(UP_AXES)}, not {self.up!r}."
        if self.axes not in (None, "right", "left"):
            return f"axes must be 'right' or 'left', not {self.axes!r}."
        if self.confidence is not None and np.shape(self.confidence) != shape[:2]:
            return f"confidence must be shaped {shape[:2]}, not {np.shape(self.confidence)}."
        return None

    @property
    def dims(self) -> int:
        return self.keypoints.shape[2]

    @property
    def duration(self) -> float:
        """Seconds from the first frame to the last."""
        return (len(self.keypoints) - 1) / self.fps

    def part(self, frames: slice | np.ndarray) -> "Motion":
        """The same recording with only those frames."""
        scores = None if self.confidence is None else np.asarray(self.confidence)[frames]
        return replace(self, keypoints=self.keypoints[frames], confidence=scores)

    def __repr__(self) -> str:
        frames, joints, dims = self.keypoints.shape
        return (
            f"Motion({self.source!r}, {frames} frames, {joints} joints, {dims}D, {self.fps:g} fps)"
        )
