"""NumPy files: bare arrays, and the ``.npz`` that ``save_motion`` writes. Nothing is unpickled."""

import zipfile
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from mmtennis.io.capture import Capture, Options, blank_zeros, check_size
from mmtennis.io.clock import to_seconds
from mmtennis.io.people import by_track
from mmtennis.io.unnamed import likeliest, split_channels, unflatten
from mmtennis.motion.motion import Motion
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
    "times": "fiu",
}
_OTHER_KEYS = {
    "keypoint": "keypoints",
    "joints": "keypoints",
    "landmarks": "keypoints",
    "keypoint_score": "confidence",
    "keypoint_scores": "confidence",
    "scores": "confidence",
    "timestamps": "times",
}
MOST_DETECTIONS = 10  # a shorter axis is not one of frames
_SHAPES = "Save it as (frames, joints, channels), with 2 or 3 coordinates and perhaps a score."


def save_motion(motion: Motion | Sequence[Motion], path: str | PathLike[str]) -> None:
    """Write a motion, or the people of one recording, as an ``.npz`` that needs no options."""
    if Path(path).suffix.lower() != ".npz":
        raise InputError(f"{path}: a motion is saved as .npz. Give the name that suffix.")
    people = [motion] if isinstance(motion, Motion) else list(motion)
    if len({(p.keypoints.shape, p.joint_names, p.fps, p.confidence is None) for p in people}) != 1:
        raise InputError(f"{path}: one file holds people with the same frames, joints and rate.")
    arrays: dict[str, Any] = {key: getattr(people[0], key, None) for key in _KEYS}
    if len(people) > 1:
        for key in ("keypoints", "confidence"):
            if arrays[key] is not None:
                arrays[key] = np.stack([getattr(person, key) for person in people])
        arrays["person"] = [str(i) if p.person is None else p.person for i, p in enumerate(people)]
    with atomic(Path(path)) as temporary, temporary.open("wb") as file:
        np.savez(file, **{k: v for k, v in arrays.items() if v is not None})


def read_arrays(path: Path, options: Options) -> list[Capture]:
    arrays = _load(path)
    values, confidence = arrays["keypoints"], arrays.get("confidence")
    if confidence is not None and confidence.shape != values.shape[:-1]:
        raise InputError(f"confidence must be shaped {values.shape[:-1]}, not {confidence.shape}.")
    is_ours = "joint_names" in arrays
    if not 2 <= values.ndim <= 4 or not values.size:
        raise InputError(f"is shaped {values.shape}. {_SHAPES}")
    check_size(values.size / 3, 1)
    if confidence is not None:
        values = np.concatenate([values, confidence[..., None]], axis=-1, dtype=np.float32)
    values, by_frame = _by_person(values, options, fixed=is_ours and "fps" in arrays)
    if not is_ours:  # drop the zeros that pad its end
        values = values[:, : np.flatnonzero(values.any(axis=(0, 2, 3))).max(initial=0) + 1]
    people, frames, joints, _ = values.shape
    stacked = values.astype(np.float32, order="C").reshape(people * frames, joints, -1)
    if confidence is not None:
        whole = Capture(stacked[..., :-1], (), confidence=stacked[..., -1])
    elif is_ours and stacked.shape[2] < 4 and options.dims is None:
        whole = Capture(stacked, ())
    else:
        whole = split_channels(stacked, options)
    whole.names = arrays["joint_names"].ravel().tolist() if is_ours else ()
    whole.fps, whole.units = _scalar(arrays, "fps"), _scalar(arrays, "units")
    if "parents" in arrays:
        whole.parents = parents = arrays["parents"].ravel().tolist()
        if len(parents) != joints or max(parents) >= joints:
            raise InputError(f"parents must hold an index, or -1, for each of {joints} joints.")
    if "times" in arrays:
        if arrays["times"].shape != (frames,):
            raise InputError(f"times must hold a stamp for each of {frames} frames.")
        whole.times = to_seconds(arrays["times"].astype(float), "time")
    if by_frame:  # stacked detections, whose order may change in any frame
        whole.frames, whole.rows = np.arange(frames), np.tile(np.arange(frames), people)
        return by_track(replace(whole, inferred=(*whole.inferred, "people_axis")), [], options)

    ids = arrays.get("person", np.arange(people)).ravel().astype(str).tolist()
    if len(ids) != people:
        raise InputError(f"person must hold an id for each of {people} people.")
    parts = (slice(index * frames, (index + 1) * frames) for index in range(people))
    return [
        replace(
            whole,
            points=blank_zeros(whole.points[part], rooted=True),
            confidence=None if whole.confidence is None else whole.confidence[part],
            person=id_ if people > 1 or "person" in arrays else None,
        )
        for id_, part in zip(ids, parts, strict=True)
        if np.nan_to_num(whole.points[part]).any()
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
                known = _OTHER_KEYS | {key: key for key in _KEYS}
                arrays = {known[key]: np.asarray(file[key]) for key in known if key in keys}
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


def _by_person(values: np.ndarray, options: Options, fixed: bool) -> tuple[np.ndarray, bool]:
    """``values`` shaped (people, frames, joints, channels), and whether frames came first."""
    shape = values.shape
    if values.ndim < 4:
        return (values if values.ndim == 3 else unflatten(values, options))[None], False
    if fixed:
        return values, False
    if shape[0] in (2, 3) and shape[3] <= 2:  # may be (channels, frames, joints, people)
        readings = [values.transpose(3, 1, 2, 0), values]
        index = 0 if shape[3] == 1 else likeliest([people[0] for people in readings], options)
        if index is None and shape[0] == 3:
            raise InputError(
                f"its shape {shape} may be three people in 2D, or (channels, frames, joints, "
                "people). Save one person, shaped (frames, joints, channels)."
            )
        return readings[1 if index is None else index], False
    # Nobody stores more people than frames, unless they are clips, which move on smoothly.
    by_frame = shape[0] > shape[1]
    if by_frame and shape[1] > MOST_DETECTIONS:
        corner = np.nan_to_num(values[:20, :20].astype(float))
        down, across = (np.abs(np.diff(corner, axis=axis)).mean() for axis in (0, 1))
        by_frame = down < across
    return (values.swapaxes(0, 1) if by_frame else values), by_frame
