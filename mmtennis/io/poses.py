"""The JSON of pose estimators: OpenPose, MMPose and Ultralytics, as one file or one per frame."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mmtennis.io.capture import Capture, Options, naming
from mmtennis.io.tracking import Detection, follow
from mmtennis.skeletons import LAYOUTS
from mmtennis.utils.errors import InputError

MAX_BYTES = 1 << 30
_COCO, _BODY25 = LAYOUTS["coco17"].joints, LAYOUTS["body25"].joints
_TOES = [
    f"{side}_{part}" for part in ("big_toe", "small_toe", "heel") for side in ("left", "right")
]
_USUAL_JOINTS: dict[int, Sequence[str]] = {
    17: _COCO,
    18: (*_BODY25[:8], *_BODY25[9:19]),  # OpenPose's COCO model
    25: _BODY25,
    26: (*_COCO, "head", "neck", "pelvis", *_TOES),  # Halpe
    133: (*_COCO, *_BODY25[19:], *(f"point_{index}" for index in range(23, 133))),  # WholeBody
}
_NUMBERED = re.compile(r"(.*?)(\d{1,12})(\D*)")
_UNKNOWN = "is not pose JSON as OpenPose, MMPose or Ultralytics write it. Export it again."

Frame = tuple[float, list[Detection]]  # its number, and who is in it


def visible_json(folder: Path) -> list[Path]:
    return sorted(p for p in folder.glob("*.[jJ][sS][oO][nN]") if not p.name.startswith("."))


def is_frame_folder(folder: Path) -> bool:
    """Whether the numbered JSON files in ``folder`` are single frames, not whole recordings."""
    files = [file for file in visible_json(folder) if _NUMBERED.fullmatch(file.stem)]
    for file in files[:3]:
        try:
            if file.stat().st_size < 1 << 20 and _is_frame(_load(file)):
                return True
        except (InputError, OSError):
            continue  # reading the recording reports it
    return False


def read_poses(path: Path, options: Options) -> list[Capture]:
    fps = options.fps or options.default_fps or 30
    try:
        data = None if path.is_dir() else _load(path)
        frames = list(_folder_frames(path) if path.is_dir() else _video_frames(data))
        stated = data.get("meta_info", {}).get("keypoint_id2name") if type(data) is dict else None
        names = [str(stated[str(index)]) for index in range(len(stated))] if stated else None
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
        raise InputError(_UNKNOWN) from None
    if len({found.points.shape for _, people in frames for found in people}) > 1:
        raise InputError("its poses differ in their number of joints. Export them from one model.")

    numbers = np.array([number for number, _ in frames])
    tracks = follow([(number / fps, people) for number, people in frames], options)
    captures = []
    for track in tracks:
        poses = np.array(track.poses, np.float32)
        _, joints, channels = poses.shape
        usual = _USUAL_JOINTS.get(joints) if channels == 3 else None
        captures.append(
            Capture(
                poses[..., :-1],
                names or options.names(usual, joints),
                confidence=poses[..., -1],
                person=str(track.identity) if track.identity >= 0 else None,
                frames=numbers,
                rows=np.array(track.rows),
            )
        )
    return captures


def _load(path: Path) -> Any:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"exceeds the limit of {MAX_BYTES >> 30} GB of JSON. Split it.")
    try:
        return json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"is cut off or is not JSON ({error}). Export it again.") from None


def _is_frame(data: Any) -> bool:
    if isinstance(data, list):
        return all(isinstance(item, dict) and "keypoints" in item for item in data)
    return isinstance(data, dict) and "people" in data


def _folder_frames(folder: Path) -> Iterator[Frame]:
    numbered = [(m, file) for file in visible_json(folder) if (m := _NUMBERED.fullmatch(file.stem))]
    if len(videos := sorted({f"{match[1]}*{match[3]}" for match, _ in numbered})) > 1:
        raise InputError(
            f"holds the frames of several videos ({', '.join(videos[:5])}). Give each a folder."
        )
    for number, file in sorted((int(match[2]), file) for match, file in numbered):
        with naming(file.name):
            data = _load(file)
        yield number, _detections(data)


def _video_frames(data: Any) -> Iterator[Frame]:
    if data and _is_frame(data):
        raise InputError("holds a single frame. Give the folder that holds all the frames.")
    for index, frame in enumerate(data["instance_info"] if isinstance(data, dict) else data):
        number = frame.get("frame_id", index) if isinstance(frame, dict) else index
        yield float(number), _detections(frame)


def _detections(frame: Any) -> list[Detection]:
    if isinstance(frame, dict):
        frame = frame["people" if "people" in frame else "instances"]
    return [Detection(_pose(person), int(person.get("track_id", -1))) for person in frame]


def _pose(person: dict[str, Any]) -> np.ndarray:
    """One person's coordinates and confidence, shaped (V, 3), or (V, 4) in 3D."""
    if "pose_keypoints_2d" in person:  # OpenPose
        pose = np.array(person["pose_keypoints_2d"], np.float32).reshape(-1, 3)
    elif isinstance(points := person["keypoints"], dict):  # Ultralytics
        scores = points.get("visible", [x != 0 for x in points["x"]])
        pose = np.array([points["x"], points["y"], scores], np.float32).T
    else:  # MMPose
        pose = np.column_stack(
            [np.array(points, float), np.array(person["keypoint_scores"], float)]
        )
    if pose.ndim != 2 or pose.shape[1] not in (3, 4):
        raise InputError(_UNKNOWN)
    return pose
