"""Folders with a file for each frame: JSON as OpenPose writes it, or Ultralytics' text labels."""

import re
from pathlib import Path

import numpy as np

from mmtennis.io.capture import Capture, Options, naming
from mmtennis.io.documents import parse
from mmtennis.io.fields import NUMBERED, find_fields
from mmtennis.io.poses import Detections, as_poses
from mmtennis.io.text import parse_cells, read_lines
from mmtennis.utils.errors import InputError

BOX, JOINTS = 5, 17  # a label is a class and a box, the joints, and perhaps a score and an id
_LABEL = re.compile(r"\s*\d+( +[-+.\de]+){38,57}\s*")
LARGEST_FRAME = 1 << 20  # bytes
MOST_IN_FRAME = 25  # a file with more poses is a recording


def _numbered(folder: Path, suffix: str) -> list[tuple[re.Match[str], Path]]:
    files = (file for file in sorted(folder.iterdir()) if file.suffix.lower() == suffix)
    return [(m, f) for f in files if f.name[0] != "." and (m := NUMBERED.fullmatch(f.stem))]


def is_label_file(path: Path) -> bool:
    lines = read_lines(path)
    return bool(_LABEL.fullmatch(next(lines, (0, ""))[1]))


def _is_json_frame(path: Path) -> bool:
    found, data = Detections(), parse(path)
    if isinstance(data, list):  # of people or points, unless they are frames with a number or time
        keys = {key for item in data if isinstance(item, dict) for key in item}
        if (
            not all(isinstance(item, dict) for item in data)
            or {"frame", "time", "people"} & find_fields(keys).keys()
        ):
            return False
    elif not isinstance(data, dict) or not {"people", "points"} & find_fields(data).keys():
        return False
    with as_poses():
        found.add_frame(0, data)
    return len(found.numbers) <= MOST_IN_FRAME


def frame_suffix(folder: Path) -> str | None:
    """The suffix of the numbered files in ``folder`` that are single frames, if there are any."""
    for suffix, is_frame in ((".json", _is_json_frame), (".txt", is_label_file)):
        for _, file in _numbered(folder, suffix)[:3]:
            try:
                if file.stat().st_size < LARGEST_FRAME and is_frame(file):
                    return suffix
            except (InputError, OSError):
                continue  # reading the recording reports it
    return None


def read_folder(folder: Path, options: Options) -> list[Capture]:
    if (suffix := frame_suffix(folder)) is None:
        raise InputError("is a folder, but not of one file per frame. Name a file in it.")
    files = _numbered(folder, suffix)
    if len(videos := sorted({f"{match[1]}*{match[3]}" for match, _ in files})) > 1:
        raise InputError(
            f"holds the frames of several videos ({', '.join(videos[:5])}). Give each a folder."
        )
    found = Detections()
    for match, file in files:
        with naming(file.name), as_poses():
            if suffix == ".json":
                found.add_frame(float(match[2]), parse(file))
            else:
                _add_labels(found, float(match[2]), file)
    # Ultralytics counts from 1, and writes no label for a frame that shows nobody.
    return found.people(options, first=1 if suffix == ".txt" else min(found.frames))


def _add_labels(found: Detections, frame: float, file: Path) -> None:
    latest = {}  # a second run appends to the labels of the first
    for number, line in read_lines(file):
        if not _LABEL.fullmatch(line):
            raise InputError(f"line {number} is no label of {JOINTS} joints. Export it again.")
        cells = line.split()[BOX:]
        channels, extras = divmod(len(cells), JOINTS)
        pose = np.reshape(parse_cells(number, cells[: JOINTS * channels]), (JOINTS, channels))
        identity = cells[-1] if extras and cells[-1].isdigit() else None
        latest[identity or pose.tobytes()] = pose, channels == 3, identity
    for pose, scored, identity in latest.values():
        found.add(frame, pose, scored, identity)
