"""Cut takes into the fixed-size clips that a model sees, in training and in use alike."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from mmtennis.motion.filters import interpolate
from mmtennis.motion.moments import CHANNELS, STEP, follow_body, moment_channels
from mmtennis.motion.streams import STREAMS, to_stream
from mmtennis.motion.take import RATE, Take
from mmtennis.motion.turning import without_spin
from mmtennis.skeletons import Layout, get_layout
from mmtennis.utils.errors import InputError


@dataclass(frozen=True)
class ClipSpec:
    """What a model's input is. Checkpoints carry it, and a config gives it as ``clip``.

    Attributes:
        layout: The joints.
        dims: 2 or 3.
        frames: Frames per clip.
        window: Seconds before and after an event's peak, or ``None`` for the whole recording.
        confidence: Append each joint's confidence as one more channel.
        stream: ``"joint"``, ``"bone"``, ``"motion"`` or ``"bone_motion"``.
        level: Take up from the body, not from the recording's axes. A config's default is to do
            so for windows.
        mirror: Mirror a player of the other side, such as a left-hander. The same default.
        follow: Normalise each frame by the moments around it (see ``motion.moments``), for a
            model that finds events itself. A window then has the take's own rate, which settles
            ``frames``, and ``confidence``, ``level`` and ``mirror`` do not apply.
        spin: For a body that whirls: face each frame of a 3D window one way, and give the turning
            speed instead (see ``motion.turning``). ``level`` then does not apply.
        keep_aspect: Scale a 2D clip's x and y alike, which keeps its angles. By default they are
            scaled separately, so that a picture's unknown proportions do not matter.
    """

    layout: Layout
    dims: int = 3
    frames: int = 64
    window: tuple[float, float] | None = (1.2, 0.9)
    confidence: bool = False
    stream: str = field(default="joint", kw_only=True)
    level: bool = True
    mirror: bool = True
    follow: bool = False
    spin: bool = False
    keep_aspect: bool = False

    @classmethod
    def from_dict(cls, settings: Mapping[str, Any]) -> "ClipSpec":
        names = [setting.name for setting in fields(cls)]
        if unknown := sorted(set(settings) - set(names)):
            raise InputError(f"clip: {unknown[0]!r} is no setting. Choose from {', '.join(names)}.")
        values = {**settings, "layout": get_layout(settings.get("layout", "body15"))}
        if values.get("window") is not None:
            values["window"] = tuple(values["window"])
        windowed = values.get("window", cls.window) is not None
        defaults: dict[str, Any] = dict(level=windowed, mirror=windowed)
        if values.get("follow"):
            values |= dict(confidence=False, level=False, mirror=False)
            seconds = sum(values.get("window", cls.window) or ())
            frames = seconds * RATE if windowed else values.get("frames", cls.frames)
            values["frames"] = STEP * round(frames / STEP)
        return cls(**defaults | values)

    def to_dict(self) -> dict[str, Any]:
        window = self.window and list(self.window)
        return {**vars(self), "layout": self.layout.to_dict(), "window": window}

    def __post_init__(self) -> None:
        if self.dims not in (2, 3) or self.frames < 2:
            raise InputError("clip: dims must be 2 or 3, and frames at least 2.")
        if self.stream not in STREAMS:
            raise InputError(f"clip: stream must be one of {', '.join(STREAMS)}.")
        if self.follow and self.stream != "joint":
            raise InputError("clip: with follow a model sees joints. Streams are for windows.")
        if self.spin and not (self.window and self.dims == 3):
            raise InputError("clip: spin needs a window, and dims=3.")
        if self.window and not self.layout.is_body:
            raise InputError(
                "clip: finding events needs left_ and right_ shoulder, elbow, wrist, hip, knee "
                "and ankle in the layout. Set window=None to classify whole recordings."
            )

    @property
    def shape(self) -> tuple[int, int, int]:
        """(frames, joints, channels)."""
        return (
            self.frames,
            len(self.layout),
            CHANNELS if self.follow else self.dims + self.confidence,
        )

    def offsets(self, lengths: np.ndarray) -> np.ndarray:
        """Each clip frame's distance from its anchor in frames, (N, frames), per take length."""
        if self.window is None:
            return np.linspace(-0.5, 0.5, self.frames) * (lengths[:, None] - 1)
        times = np.linspace(-self.window[0], self.window[1], self.frames)
        if self.follow:
            times = times[0] + np.arange(self.frames) / RATE
        return np.broadcast_to(times * RATE, (len(lengths), self.frames))

    def channels(self, take: Take) -> np.ndarray:
        """What clips are cut from: the take's points, with the confidence if it is wanted."""
        if self.follow:
            return moment_channels(take, self.layout)
        if not self.confidence:
            return take.points
        return np.concatenate([take.points, take.confidence[..., None]], axis=2)

    def normalise(self, clips: np.ndarray, mirrored: np.ndarray) -> np.ndarray:
        """Remove place, heading, tilt and side from ``clips``, shaped (N, T, V, C)."""
        if self.follow:
            return follow_body(clips, self.layout, spin=self.spin)
        dims = clips.shape[3] - self.confidence
        points = clips[..., :dims]
        if dims == 2:
            points = normalise_image(points, self.layout, keep_aspect=self.keep_aspect)
        elif self.spin and self.window:
            fps = (self.frames - 1) / sum(self.window)
            points = without_spin(_centre(points, self.layout), self.layout, fps)
        else:
            points = _centre(points, self.layout)
            if self.layout.is_body:
                points = transform(points, _body_axes(points, self.layout, self.level))
        clips = np.concatenate([points, clips[..., dims:]], axis=3) if self.confidence else points
        return mirror(clips, self.layout, mirrored) if self.mirror else clips

    def points(self, clips: np.ndarray) -> np.ndarray:
        """The coordinates of normalised ``clips``, with y downwards in 2D, as in a picture."""
        flip = -1 if self.follow and self.dims == 2 else 1
        points = clips[..., : self.dims] * np.array([1, flip, 1][: self.dims], np.float32)
        if self.spin:
            points[..., self.layout.root, :] = 0
        return points

    def positions(self, take: Take, anchors: np.ndarray) -> np.ndarray:
        """The fractional frames of ``take`` that the clips around ``anchors`` show, (N, frames)."""
        length = len(take.points)
        return np.clip(anchors[:, None] + self.offsets(np.array([length])), 0, length - 1)

    def cut(self, take: Take, anchors: np.ndarray, mirrored: bool) -> np.ndarray:
        """The normalised clips around ``anchors``, shaped (N, frames, joints, channels)."""
        clips = interpolate(self.channels(take), self.positions(take, anchors))
        clips = self.normalise(clips, np.full(len(anchors), mirrored))
        return to_stream(clips, self.stream, self.layout, self.dims)


def transform(points: np.ndarray, matrices: np.ndarray) -> np.ndarray:
    """Multiply each clip of ``points`` (N, T, V, D) by its matrix (N, D, D')."""
    flat = points.reshape(len(points), -1, points.shape[3]) @ matrices.astype(np.float32)
    return flat.reshape(*points.shape[:3], -1)


def mirror(clips: np.ndarray, layout: Layout, chosen: np.ndarray) -> np.ndarray:
    """Swap left and right, in place, in the ``chosen`` (N,) of the normalised ``clips``."""
    if chosen.any():
        swapped = clips[chosen].take(layout.mirror, axis=2)
        swapped[..., 0] *= -1
        clips[chosen] = swapped
    return clips


def _centre(points: np.ndarray, layout: Layout) -> np.ndarray:
    """Follow the root. Keeping its travel lowered the accuracy on new players."""
    return points - points.take([layout.root] * len(layout), axis=2)


def normalise_image(points: np.ndarray, layout: Layout, *, keep_aspect: bool = False) -> np.ndarray:
    """Centre 2D clips and scale x and y: separately, or alike with ``keep_aspect``."""
    points = _centre(points, layout)
    spread = np.sqrt(np.einsum("ntvd,ntvd->nd", points, points) / (points[0].size / 2))
    if keep_aspect:
        spread = np.sqrt(np.square(spread).mean(1, keepdims=True))
    return transform(points, np.eye(2) * (0.3 / (spread[:, None] + 1e-6)))


def _body_axes(points: np.ndarray, layout: Layout, level: bool) -> np.ndarray:
    """Each clip's mean right, up and backward directions, as the columns of (N, 3, 3).

    With ``level``, up is from the ankles to the trunk, which also undoes a camera's tilt.
    """
    pose = points.mean(1)
    trunk = pose[:, layout.pair("shoulder")] + pose[:, layout.pair("hip")]
    up = np.array([[0, 1, 0]] * len(pose), np.float32)
    if level:
        up = trunk.sum(1) - 2 * pose[:, layout.pair("ankle")].sum(1)
        up /= np.linalg.norm(up, axis=1, keepdims=True) + 1e-9
    right = trunk[:, 1] - trunk[:, 0]
    right -= up * (right * up).sum(1, keepdims=True)
    right /= np.linalg.norm(right, axis=1, keepdims=True) + 1e-9
    return np.stack([right, up, np.cross(right, up)], axis=2)
