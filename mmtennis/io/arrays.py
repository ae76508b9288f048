"""NumPy files: bare arrays, and the ``.npz`` that ``save_motion`` writes. Nothing is unpickled."""

import zipfile
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from mmtennis.io.capture import Capture, Options, blank_zeros, check_size
from mmtennis.motion.motion import Motion
from mmtennis.skeletons import LAYOUTS
from mmtennis.utils.errors import InputError
from mmtennis.utils.files import atomic

MAX_BYTES = 4 << 30
# The keys of our .npz, each with the kinds of dtype that it may have.
_KEYS = {
    "keypoints": "fiu",
    "joint_names": "U",
    "fps": "fiu",
    "units": "U",
    "confidence": "fiub",
    "parents": "i",
    "person": "Uiu",
}


def save_motion(motion: Motion | Sequence[Motion], path: str | PathLike[str]) -> None:
    """Write a motion, or the people of one recording, as an ``.npz`` that needs no options."""
    if Path(path).suffix.lower() != ".npz":
        raise InputError(f"{path}: a motion is saved as .npz. Give the name that suffix.")
    people = [motion] if isinstance(motion, Motion) else list(motion)
    if len({(p.keypoints.shape, p.joint_names, p.fps, p.confidence is None) for p in people}) != 1:
        raise InputError(f"{path}: one file holds people with the same frames, joints and rate.")
    arrays: dict[str, Any] = {key: getattr(people[0], key) for key in _KEYS}
    if len(people) > 1:
        for key in ("keypoints", "confidence"):
            if arrays[key] is not None:
                arrays[key] = np.stack([getattr(person, key) for person in people])
        arrays["person"] = [str(i) if p.person is None else p.person for i, p in enumerate(people)]
    with atomic(Path(path)) as temporary, temporary.open("wb") as file:
        np.savez_compressed(file, **{k: v for k, v in arrays.items() if v is not None})


def read_arrays(path: Path, options: Options) -> list[Capture]:
    arrays = _load(path)
    people, confidence = _by_person(arrays, options)
    _, frames, joints, _ = people.shape
    if "joint_names" in arrays:
        names = arrays["joint_names"].ravel().tolist()
    else:
        names = options.names(LAYOUTS["coco17"].joints if joints == 17 else None, joints)
        frames = np.flatnonzero(people.any(axis=(0, 2, 3))).max(initial=0) + 1  # less zero padding
    parents = arrays["parents"].ravel().tolist() if "parents" in arrays else None
    if parents is not None and (len(parents) != joints or max(parents) >= joints):
        raise InputError(f"parents must hold an index, or -1, for each of {joints} joints.")
    ids = arrays.get("person", np.arange(len(people))).ravel().astype(str).tolist()
    if len(ids) != len(people):
        raise InputError(f"person must hold an id for each of {len(people)} people.")
    return [
        Capture(
            blank_zeros(points[:frames].astype(np.float32), rooted=True),
            names,
            _scalar(arrays, "fps"),
            _scalar(arrays, "units"),
            None if confidence is None else confidence[index, :frames],
            parents,
            ids[index] if len(ids) > 1 or "person" in arrays else None,
        )
        for index, points in enumerate(people)
        if np.nan_to_num(points).any()
    ]


def _load(path: Path) -> dict[str, np.ndarray]:
    """The arrays under our keys. A file's only array counts as its keypoints."""
    try:
        if not zipfile.is_zipfile(path):  # mapping fails at once if the header claims too much
            arrays = {"keypoints": np.lib.format.open_memmap(path, "r").view(np.ndarray)}
        else:
            with np.load(path, allow_pickle=False) as file:
                if sum(entry.file_size for entry in file.zip.infolist()) > MAX_BYTES:
                    raise InputError(f"unpacks past the limit of {MAX_BYTES >> 30} GB. Split it.")
                keys = file.files
                arrays = {key: np.asarray(file[key]) for key in _KEYS if key in keys}
                if len(keys) == 1:
                    arrays = {"keypoints": np.asarray(file[keys[0]])}
    except InputError:
        raise
    except Exception as error:  # NumPy, zipfile and zlib raise a dozen kinds for damaged files
        raise InputError(
            f"is cut off, damaged or not a NumPy file of plain arrays ({str(error)[:100]}). "
            "Save it again with numpy.save, without Python objects."
        ) from None
    if "keypoints" not in arrays:
        raise InputError(
            f"has no array called keypoints among its {len(keys)} ({', '.join(keys[:5])}). "
            "Save each recording in a file of its own, under that key."
        )
    for key, array in arrays.items():
        if array.dtype.kind not in _KEYS[key]:
            wanted = "text" if _KEYS[key] == "U" else "numbers"
            raise InputError(f"{key} has the type {array.dtype}. Save it as {wanted}.")
    return arrays


def _scalar(arrays: dict[str, np.ndarray], key: str) -> Any:
    if key in arrays and arrays[key].size != 1:
        raise InputError(f"{key} must be one value, not {arrays[key].size}.")
    return arrays[key].item() if key in arrays else None


def _by_person(
    arrays: dict[str, np.ndarray], options: Options
) -> tuple[np.ndarray, np.ndarray | None]:
    """Coordinates shaped (M, T, V, 2 or 3), and any confidence shaped (M, T, V)."""
    points, confidence = arrays["keypoints"], arrays.get("confidence")
    shape = points.shape
    if confidence is not None and confidence.shape != shape[:-1]:
        raise InputError(f"confidence must be shaped {shape[:-1]}, not {confidence.shape}.")
    is_ours = "joint_names" in arrays or confidence is not None
    if len(shape) == 3:
        points = points[None]
    elif len(shape) == 4 and shape[0] in (2, 3) and not is_ours:
        if shape[3] == 1:
            points = points.transpose(3, 1, 2, 0)  # (C, T, V, M), as FSD has it
        elif shape[0] == 3 and shape[3] == 2:
            raise InputError(
                f"its shape {shape} may be three people in 2D, or (channels, frames, joints, "
                "people). Save one person, shaped (frames, joints, channels)."
            )
    if points.ndim != 4 or points.shape[3] not in (2, 3, 4) or not points.size:
        raise InputError(
            f"is shaped {shape}. Save (frames, joints, channels), or (people, frames, joints, "
            "channels), with 2 or 3 coordinates and perhaps a confidence as channels."
        )
    check_size(points.shape[0] * points.shape[1], points.shape[2])
    channels = points.shape[3]
    if channels == 3 and options.dims is None and not is_ours:
        raise InputError(
            "its three channels may be x, y and confidence, or x, y and z. "
            "Say which with --dims 2 or --dims 3."
        )
    if confidence is not None:
        return points, confidence.reshape(points.shape[:3])
    if channels == 4 or (channels == 3 and options.dims == 2):
        return points[..., :-1], points[..., -1]
    return points, None
