"""Pick the reader for a file, and apply the user's options to what it returns."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path

import numpy as np

from mmtennis.io.arrays import read_arrays
from mmtennis.io.bvh import read_bvh
from mmtennis.io.c3d import read_c3d
from mmtennis.io.capture import Capture, Options, known_fps, naming
from mmtennis.io.delimited import read_delimited
from mmtennis.io.poses import is_frame_folder, read_poses
from mmtennis.motion.motion import METRES_PER_UNIT, Motion
from mmtennis.skeletons import LayoutLike
from mmtennis.utils.errors import InputError

_READERS: dict[str, Callable[[Path, Options], Capture]] = {
    ".bvh": read_bvh,
    ".c3d": read_c3d,
    ".json": read_poses,
    **dict.fromkeys((".csv", ".trc", ".tsv", ".txt"), read_delimited),
    **dict.fromkeys((".npy", ".npz"), read_arrays),
}
SUFFIXES = tuple(_READERS)
MIN_CONFIDENCE = 0.2


def load_motion(
    path: str | PathLike[str],
    *,
    fps: float | None = None,
    units: str | None = None,
    up: str | None = None,
    person: str | int | None = None,
    joint_names: Sequence[str] | None = None,
    layout: LayoutLike | None = None,
    dims: int | None = None,
    joint_map: Mapping[str, str] | None = None,
    min_confidence: float = MIN_CONFIDENCE,
) -> Motion:
    """Read one person's motion from a file, or from a folder with one JSON file per frame.

    Args:
        path: The recording. Its suffix tells the format.
        fps: Frames per second. Overrides the file, and is needed where that stores none.
        units: The length unit, such as ``"mm"``. Overrides the file.
        up: The up axis, such as ``"z"``. Left out, it is inferred later from the body.
        person: A name or an index, needed where the file holds several people.
        joint_names: A name for each joint, in the file's order.
        layout: The layout whose order the joints follow, where the file does not name them.
        dims: 2 or 3. Tells whether an array's third channel is a confidence or a coordinate.
        joint_map: ``{layout joint: name in the file}``, which overrides the matching by name.
        min_confidence: Keypoints that score less are missing. Below the default, pose estimators
            mostly guess at joints that they cannot see.

    Raises:
        InputError: The file cannot be used. The message gives the cause and the way out.
    """
    options = Options(fps, person, joint_names, layout, dims, min_confidence)
    with naming(path), np.errstate(all="ignore"):  # Motion refuses what overflowed
        if dims not in (None, 2, 3):
            raise InputError(f"--dims must be 2 or 3, not {dims!r}.")
        if fps is not None and not fps > 0:
            raise InputError(f"--fps must be a positive number, not {fps}.")
        recording = _read(Path(path), options)
        points, confidence = recording.points, recording.confidence
        if dims not in (None, points.shape[-1]):
            raise InputError(f"holds {points.shape[-1]}D positions. Leave out --dims {dims}.")
        missing = np.isnan(points).any(axis=-1)
        if confidence is not None:  # a keypoint without a score is trusted
            confidence = np.where(np.isfinite(confidence), confidence, ~missing).astype(np.float32)
            missing |= ~options.trusts(confidence)
        points[missing] = np.nan
        if fps is None:
            fps = _tidy(known_fps(recording.fps))
    stated = (recording.units or "").lower()
    return Motion(
        points,
        recording.names if joint_names is None else joint_names,
        fps,
        units or (stated if stated in METRES_PER_UNIT else None),
        up,
        confidence,
        recording.parents,
        dict(joint_map or {}),
        str(path),
    )


def _read(path: Path, options: Options) -> Capture:
    if path.is_dir():
        if not is_frame_folder(path):
            raise InputError("is a folder, but not of one JSON file per frame. Name a file in it.")
        return read_poses(path, options)
    if not path.stat().st_size:
        raise InputError("is empty. Export or copy it again.")
    if not (reader := _READERS.get(path.suffix.lower())):
        raise InputError(f"has no known suffix. Convert it to one of {', '.join(SUFFIXES)}.")
    return reader(path, options)


def _tidy(fps: float) -> float:
    """Undo the rounding of a frame time: 0.008333 s means 120 Hz. NTSC's 29.97 stays."""
    whole = float(np.round(fps))
    return whole if abs(fps - whole) < 5e-4 * fps else float(fps)
