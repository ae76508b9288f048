"""Biovision Hierarchy files: a tree of joints, then a line of channel values for each frame."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from mmtennis.io.capture import Capture, Options, check_size
from mmtennis.io.people import by_subject
from mmtennis.io.text import Line, blocks, parse_cells, read_lines, spaced_numbers
from mmtennis.utils.errors import InputError

MAX_JOINTS = 1000
_CHANNEL = re.compile("[xyz](position|rotation|scale)")


@dataclass
class _Joint:
    name: str
    parent: int
    offset: list[float] = field(default_factory=list)
    channels: list[tuple[str, int]] = field(default_factory=list)  # (name, column)


def read_bvh(path: Path, options: Options) -> list[Capture]:
    lines = read_lines(path)
    joints, width = _hierarchy(lines)
    declared, frame_time = _setting(lines, "Frames"), _setting(lines, "Frame Time")
    parts, frames = [], 0
    for block in blocks(lines):
        frames += len(block)
        check_size(frames, len(joints))
        values = spaced_numbers(block, width)
        if (infinite := np.isinf(values).any(axis=1)).any():
            raise InputError(
                f"line {block[infinite.argmax()][0]} holds an infinite value. Mend it."
            )
        parts.append(_positions(joints, np.ascontiguousarray(values.T, np.float32)))
    if frames < declared or not parts:
        raise InputError(
            f"declares {declared:,.0f} frames but holds {frames}. It is cut off: export it again."
        )
    fps = 1 / frame_time if frame_time > 0 else None
    parents = [joint.parent for joint in joints]
    recording = Capture(np.concatenate(parts), _names(joints), fps, parents=parents)
    return by_subject(recording)


def _statements(lines: Iterator[Line]) -> Iterator[tuple[int, list[str]]]:
    """The words of each line, with each brace on its own."""
    for number, line in lines:
        for part in re.split("([{}])", line):
            if words := part.split():
                yield number, words


def _hierarchy(lines: Iterator[Line]) -> tuple[list[_Joint], int]:
    """The joints, parents first, and the number of channels."""
    joints: list[_Joint] = []
    open_joints: list[int] = []
    width = 0
    for number, (word, *rest) in _statements(lines):
        keyword = word.upper()
        if keyword == "ROOT" or (keyword in ("JOINT", "END") and open_joints):
            parent = open_joints[-1] if open_joints else -1
            is_end = keyword == "END" and open_joints
            name = f"{joints[parent].name}_EndSite" if is_end else " ".join(rest)
            open_joints.append(len(joints))
            joints.append(_Joint(name, parent))
            if len(joints) > MAX_JOINTS:
                raise InputError(f"exceeds the limit of {MAX_JOINTS} joints. Export the body only.")
        elif keyword == "OFFSET" and open_joints and len(rest) == 3:
            joints[open_joints[-1]].offset = parse_cells(number, rest)
        elif keyword == "CHANNELS" and open_joints and _are_channels(rest):
            channels = [(name.lower(), width + i) for i, name in enumerate(rest[1:])]
            joints[open_joints[-1]].channels = channels
            width += len(channels)
        elif keyword == "}" and open_joints and joints[open_joints[-1]].offset:
            open_joints.pop()
        elif keyword == "MOTION" and width and not open_joints:
            return joints, width
        elif keyword not in ("HIERARCHY", "{") and not keyword.startswith("#"):
            raise InputError(
                f"line {number}: {' '.join([word, *rest])[:60]!r} does not fit a BVH hierarchy "
                "here. Check the file's suffix, or export it again."
            )
    raise InputError("ends before its MOTION section. It is cut off: export it again.")


def _are_channels(words: list[str]) -> bool:
    counted = words[:1] == [str(len(words) - 1)]
    return counted and all(_CHANNEL.fullmatch(word.lower()) for word in words[1:])


def _setting(lines: Iterator[Line], name: str) -> float:
    number, line = next(lines, (0, ""))
    key, _, value = line.partition(":")
    if key.lower().split() != name.lower().split():
        raise InputError(f"has no '{name}:' line after MOTION. Export it again.")
    return parse_cells(number, [value])[0]


def _names(joints: list[_Joint]) -> list[str]:
    """The joints' names. Where skeletons share names, each gets its number as a prefix."""
    names = [joint.name for joint in joints]
    skeleton = np.cumsum([joint.parent < 0 for joint in joints]) - 1
    if len(set(zip(skeleton, names, strict=True))) == len(set(names)):
        return names
    return [f"{n}:{name.rpartition(':')[2]}" for n, name in zip(skeleton, names, strict=True)]


def _positions(joints: list[_Joint], values: np.ndarray) -> np.ndarray:
    """Forward kinematics, (channels, T) to (T, V, 3). A position channel replaces the offset."""
    positions = np.zeros((len(joints) + 1, 3, values.shape[1]), np.float32)  # the last: the world
    axes = {-1: list(np.eye(3, dtype=np.float32)[..., None])}  # each joint's x, y and z, as (3, T)
    for index, joint in enumerate(joints):
        shift: list[float | np.ndarray] = list(joint.offset)
        turned = list(axes[joint.parent])
        for channel, column in joint.channels:
            axis = "xyz".index(channel[0])
            if channel.endswith("position"):
                shift[axis] = values[column]
            elif channel.endswith("rotation"):
                angle = np.radians(values[column])
                cos, sin = np.cos(angle), np.sin(angle)
                a, b = (axis + 1) % 3, (axis + 2) % 3
                turned[a], turned[b] = (
                    cos * turned[a] + sin * turned[b],
                    cos * turned[b] - sin * turned[a],
                )
        axes[index] = turned
        x, y, z = axes[joint.parent]
        positions[index] = positions[joint.parent] + x * shift[0] + y * shift[1] + z * shift[2]
    return np.ascontiguousarray(positions[:-1].transpose(2, 0, 1))
