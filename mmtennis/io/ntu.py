"""NTU RGB+D's ``.skeleton`` text: for each frame its bodies, and for each body 25 Kinect joints."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from mmtennis.io.capture import Capture, Options
from mmtennis.io.poses import Detections
from mmtennis.io.text import Line, read_lines, spaced_numbers
from mmtennis.io.thetis import KINECT_FPS
from mmtennis.skeletons import LAYOUTS
from mmtennis.utils.errors import InputError

JOINTS = LAYOUTS["ntu25"].joints
VALUES = 12  # x, y and z; places in two images; a rotation; how it was tracked


def _take(lines: Iterator[Line], count: int) -> list[Line]:
    if len(taken := list(islice(lines, count))) < count:
        raise InputError("ends before its last frame. It is cut off: copy it again.")
    return taken


def _count(lines: Iterator[Line]) -> int:
    [(number, line)] = _take(lines, 1)
    if not line.strip().isdecimal() or len(line) > 12:
        raise InputError(f"line {number} is no count, as NTU's format has there. Check the file.")
    return int(line)


def read_ntu(path: Path, options: Options) -> list[Capture]:
    lines, found = read_lines(path), Detections()
    found.names, found.fps, found.units = list(JOINTS), KINECT_FPS, "m"
    for frame in range(_count(lines)):
        found.add_frame(frame, None)
        for _ in range(_count(lines)):
            [(number, body)] = _take(lines, 1)
            if _count(lines) != len(JOINTS):
                raise InputError(f"the body in line {number} does not have {len(JOINTS)} joints.")
            pose = spaced_numbers(_take(lines, len(JOINTS)), VALUES)[:, :4]
            pose[:, 3] = float("nan")  # no score
            found.add(frame, pose, True, body.split()[0])
    return found.people(options)
