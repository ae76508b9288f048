"""The JSON of pose estimators, and of the scripts that people write around them.

All of it is frames that hold people, who hold points. Tools differ in their keys, which
``fields`` lists, and in which of those levels they leave out.
"""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from mmtennis.io.capture import Capture, Options, check_size
from mmtennis.io.clock import runs_like_a_clock, to_seconds
from mmtennis.io.documents import entries
from mmtennis.io.fields import NUMBERED, find_fields, frame_number, time_like
from mmtennis.io.people import by_track
from mmtennis.io.qualisys import read_qualisys
from mmtennis.io.text import clock_time
from mmtennis.io.unnamed import split_channels, to_pixels, unflatten
from mmtennis.utils.errors import InputError

_FRAME_LISTS = ("", "instance_info", "annotations", "frames", "data", "results")
_FRAME_KEY = re.compile(r"\d+|frame.?\d+|.*\d\.(jpe?g|png)")
_LEVELS = {"people", "points"}
_TRIPLES = {3 * joints for joints in (15, 17, 18, 25, 26, 133, 135, 136)}
"""The lengths of flat lists of x, y and a score, as COCO, OpenPose and AlphaPose write them."""
SINGLE_FRAME = "holds a single frame. Give the folder that holds them all."
LATEST_START = 10_000  # a first frame with a higher number is not counted from the video's start
_UNKNOWN = "is not pose JSON in any layout that docs/formats.md lists. Export it again."


class Detections:
    """Collects the poses of a recording, packed, with the frame and the track id of each."""

    def __init__(self) -> None:
        self.frames: dict[float, float] = {}  # number -> time stamp, or NaN
        self.stamp = ""  # the key of those stamps
        self.other_stamps: dict[str, dict[float, Any]] = {}  # key -> number -> what may be a stamp
        self.numbers: list[float] = []
        self.ids: list[str | None] = []
        self.values = bytearray()
        self.shape: tuple[int, ...] = ()
        self.scored = False
        self.names: list[str] = []
        self.fps: float | None = None
        self.units: str | None = None
        self.image: tuple[float, float] | None = None  # its width and height

    def add(self, number: float, pose: np.ndarray, scored: bool, identity: Any = None) -> None:
        """Add a ``pose``, shaped (V, C) or flat. If ``scored``, the last channel is a score."""
        if self.numbers and pose.shape != self.shape:
            raise InputError("its poses differ in their joints. Export them from one model.")
        self.shape, self.scored = pose.shape, scored
        self.frames.setdefault(number, np.nan)
        self.numbers.append(number)
        self.ids.append(str(identity) if type(identity) in (int, str) and identity != -1 else None)
        self.values += pose.astype(np.float32, copy=False).tobytes()
        check_size(len(self.numbers), len(pose))

    def add_frame(self, number: float, frame: Any) -> None:
        """Add a frame of JSON. Its own number, if it has one, replaces ``number``."""
        if isinstance(frame, str):  # Ultralytics' to_json()
            frame = json.loads(frame)
        time = np.nan
        if isinstance(frame, dict):
            fields = find_fields(frame)
            if "frame" in fields:
                number = frame_number(frame[fields["frame"]])
            if "time" not in fields:
                for key in time_like(tuple(frame)):
                    self.other_stamps.setdefault(key, {})[number] = frame[key]
            elif (stamp := frame[fields["time"]]) is not None:
                self.stamp, time = fields["time"], _time(stamp)
        self.frames[number] = time
        self._add_people(number, frame, None)

    def _add_people(self, number: float, data: Any, identity: Any) -> None:
        if not data:
            return
        fields = find_fields(data) if isinstance(data, dict) else {}
        if fields.keys() & _LEVELS:
            identity = _identity(data, fields, identity)
            inner = data[fields.get("people") or fields["points"]]
            if "scores" in fields and inner:  # MMPose
                pose = np.column_stack([inner, data[fields["scores"]]]).astype(np.float32)
                self.add(number, pose, True, identity)
            else:
                self._add_people(number, inner, identity)
        elif isinstance(data, list) and not _is_pose(data):
            for person in data:
                self._add_people(number, person, identity)
        elif found := _pose(data):
            pose, scored, names = found
            self.names = self.names or names
            if names != self.names and set(names) <= set(self.names):  # hidden ones are left out
                pose, part = np.full(self.shape, np.nan), pose
                pose[[self.names.index(name) for name in names]] = part
            self.add(number, pose, scored, identity)

    def people(self, options: Options, first: float = 0) -> list[Capture]:
        """Everyone among them, in a video whose frames count from ``first``."""
        if not self.numbers:
            return []
        values = np.frombuffer(self.values, np.float32).reshape(-1, *self.shape)
        if self.scored:
            capture = Capture(values[..., :-1], (), confidence=values[..., -1])
        else:
            values = values if values.ndim == 3 else unflatten(values, options)
            capture = split_channels(values, options)
        if self.image:
            to_pixels(capture.points, *self.image)
        for key, found in () if self.fps else self.other_stamps.items():
            if not self.stamp and runs_like_a_clock(found[number] for number in sorted(found)):
                self.stamp = key
                self.frames |= {number: _time(stamp) for number, stamp in found.items()}
        frames, stamps = np.array(sorted(self.frames.items()), float).T
        if (stamped := ~np.isnan(stamps)).sum() > 1:  # a frame that shows nobody may have none
            pace = np.ptp(stamps[stamped]) / np.ptp(frames[stamped])
            drift = np.interp(frames, frames[stamped], (stamps - pace * frames)[stamped])
            capture.times = to_seconds(np.where(stamped, stamps, drift + pace * frames), self.stamp)
        elif first + 1 < frames[0] <= LATEST_START:  # nobody was there at first
            frames = np.append(first, frames)
        capture.frames, capture.rows = frames, np.searchsorted(frames, self.numbers)
        capture.names, capture.fps, capture.units = self.names, self.fps, self.units
        return by_track(capture, self.ids, options)


def _time(stamp: str | float) -> float:
    return clock_time(stamp) if isinstance(stamp, str) else float(stamp)


def _identity(person: dict[str, Any], fields: Mapping[str, str], outer: Any) -> Any:
    if key := fields.get("track") or fields.get("person"):
        value = person[key]
        return int(value) if isinstance(value, float) and value.is_integer() else value
    if "id" in person and "frame" not in fields:  # beside a frame's number, it counts detections
        return person["id"]
    # AlphaPose's idx is a whole number only where it tracked. CVAT keeps ids among attributes.
    return person.get("idx", (person.get("attributes") or {}).get("track_id", outer))


def _is_point(item: Any) -> bool:
    if isinstance(item, dict):
        return "x" in item and not isinstance(item["x"], list)
    return isinstance(item, list) and 2 <= len(item) <= 5 and not isinstance(item[0], list | dict)


def _is_pose(data: list) -> bool:
    return _is_point(data[0]) or isinstance(data[-1], float | int)


def _pose(data: list | dict) -> tuple[np.ndarray, bool, list[str]] | None:
    """One person's points, whether their last channel is a score, and any names."""
    names: list[str] = []
    if isinstance(data, dict):
        if isinstance(data.get("x"), list):  # Ultralytics
            channels = [data["x"], data["y"], data.get("visible") or np.ones(len(data["x"]))]
            return (np.array(channels, np.float32).T, True, []) if data["x"] else None
        names = [name for name, point in data.items() if _is_point(point)]
        if not (data := [data[name] for name in names]):
            return None
    if isinstance(first := data[0], dict):  # MediaPipe, MoveNet
        fields = find_fields(first)
        score = fields.get("score", "")
        keys = [*("xy" if first.get("z") is None else "xyz"), score]
        if not names and "joint" in fields:
            names = [str(point[fields["joint"]]) for point in data]
        return (
            np.array([[point.get(key) for key in keys] for point in data], np.float32),
            True,
            names,
        )
    pose = np.array(data, np.float32)
    if pose.ndim == 1 and len(pose) in _TRIPLES:
        return pose.reshape(-1, 3), True, names
    return (pose[:, :4] if pose.ndim == 2 else pose), False, names


@contextmanager
def as_poses() -> Iterator[None]:
    """JSON of another shape fails anywhere in the walk, and each failure means the same."""
    try:
        yield
    except (InputError, UnicodeDecodeError):
        raise
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError):
        raise InputError(_UNKNOWN) from None


def read_poses(path: Path, options: Options) -> list[Capture]:
    found = Detections()
    notes: dict[str, Any] = {}
    with as_poses():
        for key, value in entries(path):
            is_list = isinstance(value, Iterator)
            if is_list and (key in _FRAME_LISTS or find_fields([key]).keys() & _LEVELS):
                for index, frame in enumerate(() if found.numbers else value):  # the first counts
                    if not index and _is_bare_person(frame):
                        raise InputError(SINGLE_FRAME)
                    found.add_frame(index, frame)
            elif _FRAME_KEY.fullmatch(key):
                found.add_frame(frame_number(key), list(value) if is_list else value)
            elif key == "Markers":
                return read_qualisys(value, notes["Timebase"])
            else:
                notes[key] = list(value) if is_list else value
        if not found.frames:
            raise InputError(_UNKNOWN)
        _apply_notes(found, notes)
        return found.people(options)


def _is_bare_person(item: Any) -> bool:
    """Whether an item of the file's list is a person as OpenPose or Ultralytics list a frame's."""
    keys = item.keys() if isinstance(item, dict) else set()
    return bool(keys & {"pose_keypoints_2d", "box"}) and "frame" not in find_fields(keys)


def _apply_notes(found: Detections, notes: dict[str, Any]) -> None:
    """Use what a file says beside its frames."""
    if names := notes.get("meta_info", {}).get("keypoint_id2name"):  # MMPose
        found.names = [str(names[str(index)]) for index in range(len(names))]
    for category in notes.get("categories", []):  # COCO
        if found.shape and len(names := category.get("keypoints", [])) == found.shape[0]:
            found.names = list(map(str, names))
    if images := notes.get("images"):  # their ids need not follow the video, but their names do
        named = {float(image["id"]): image.get("file_name", "") for image in images}
        if all(NUMBERED.fullmatch(name) for name in named.values()):
            numbers = {id_: frame_number(name) for id_, name in named.items()}
            found.numbers = [numbers[number] for number in found.numbers]
            found.frames = dict.fromkeys(numbers.values(), np.nan)
    for value in [value for value in notes.values() if isinstance(value, dict)]:
        notes = value | notes  # such as "metadata"
    stated = {field: notes[key] for field, key in find_fields(notes).items()}
    found.fps = float(stated.get("rate") or 0) or None
    if all(isinstance(stated.get(side), int | float) for side in ("width", "height")):
        found.image = stated["width"], stated["height"]
