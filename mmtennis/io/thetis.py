"""THETIS's Kinect joints: a ``FRAME: n`` line, then 15 lines of x, y and z in millimetres."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from mmtennis.io.capture import Capture, Options, blank_zeros
from mmtennis.io.text import Line, blocks, read_lines, spaced_numbers
from mmtennis.utils.errors import InputError

# The files sort joints by the Kinect's names, where the ankle is "foot" and the wrist "hand".
_LIMBS = ("elbow", "ankle", "wrist", "hip", "knee", "shoulder")
JOINTS = ("head", *(f"left_{p}" for p in _LIMBS), "neck", *(f"right_{p}" for p in _LIMBS), "torso")
KINECT_FPS = 30


def _starts_frame(line: str) -> bool:
    return line.lstrip()[:6].upper() == "FRAME:"


def is_thetis(path: Path) -> bool:
    return _starts_frame(next(read_lines(path), (0, ""))[1])


def read_thetis(path: Path, options: Options) -> list[Capture]:
    parts = [spaced_numbers(block, 3) for block in blocks(_joint_lines(path))]
    points = blank_zeros(np.concatenate(parts).reshape(-1, len(JOINTS), 3))
    return [Capture(points, JOINTS, KINECT_FPS, "mm")]


def _joint_lines(path: Path) -> Iterator[Line]:
    due = number = 0  # the joints that this frame still owes
    for number, line in read_lines(path):
        if due and not _starts_frame(line):
            due -= 1
            yield number, line
        elif not due and _starts_frame(line):
            due = len(JOINTS)
        else:
            break
    else:
        if not due:
            return
    raise InputError(
        f"the frame at line {number} does not hold {len(JOINTS)} joints. "
        "The file is cut off or damaged: copy it again."
    )
