"""C3D marker files, in the Intel, DEC and MIPS encodings, with integer or float coordinates."""

import math
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import BinaryIO

import numpy as np

from mmtennis.io.capture import Capture, Options, blank_zeros, check_size
from mmtennis.io.people import by_subject
from mmtennis.utils.errors import InputError

BLOCK = 512
INTEL, DEC, MIPS = 84, 85, 86
LAST_WORD = 0xFFFF  # the highest frame number that fits the header
_READ_BYTES = 1 << 24
_DAMAGED = "It is cut off or damaged: export it again."

Parameters = dict[str, list]  # "GROUP:NAME" -> strings or numbers


@dataclass(frozen=True)
class _Encoding:
    processor: int

    def numbers(self, data: bytes, kind: str) -> np.ndarray:
        """Decode ``data`` as the NumPy type ``kind``, such as ``i2`` or ``f4``."""
        if self.processor == DEC and kind == "f4":  # IEEE with halves swapped, four times as large
            halves = np.frombuffer(data, "<u2").reshape(-1, 2)
            return halves[:, ::-1].copy().view("<f4").ravel() / 4
        return np.frombuffer(data, (">" if self.processor == MIPS else "<") + kind)


def read_c3d(path: Path, options: Options) -> list[Capture]:
    with path.open("rb") as file:
        header = file.read(BLOCK)
        file.seek(max(header[0] - 1, 0) * BLOCK)
        section = file.read(255 * BLOCK)
        if len(header) < BLOCK or header[1] != 0x50:
            raise InputError("has no C3D header. Check its suffix, or export it again.")
        if len(section) < 4 or section[3] not in (INTEL, DEC, MIPS):
            raise InputError(f"has no parameter section. {_DAMAGED}")
        encoding = _Encoding(section[3])
        _, markers, analog, first, last, *_, start = encoding.numbers(header[:18], "u2").tolist()
        scale, _, fps = encoding.numbers(header[12:24], "f4").tolist()
        if start <= header[0] or (markers and not 0 < abs(scale) < math.inf):
            raise InputError(f"has an impossible header. {_DAMAGED}")
        parameters = _parameters(section[: (start - header[0]) * BLOCK], encoding)
        units = str(next(iter(parameters.get("POINT:UNITS", [])), ""))
        if not markers:
            segments = _segments(file, parameters, encoding, _frame_count(parameters, first, last))
            return [replace(segments, fps=segments.fps or fps or None, units=units or "mm")]

        kind, width = "f4" if scale < 0 else "i2", 4 * markers + analog
        frame_bytes = width * int(kind[1])
        held = max(path.stat().st_size - (start - 1) * BLOCK, 0) // frame_bytes
        declared = _frame_count(parameters, first, last)
        frames = held if declared is None else declared
        if not 0 < frames <= held:
            raise InputError(f"declares {frames:,} frames and holds {held:,}. {_DAMAGED}")
        check_size(frames, markers)

        file.seek((start - 1) * BLOCK)
        points = np.empty((frames, markers, 3), np.float32)
        step = _READ_BYTES // frame_bytes
        for at in range(0, frames, step):
            part = points[at : at + step]
            rows = encoding.numbers(file.read(len(part) * frame_bytes), kind).reshape(-1, width)
            samples = rows[:, : 4 * markers].reshape(-1, markers, 4)
            part[:] = samples[..., :3] if scale < 0 else samples[..., :3] * scale
            blank_zeros(part)[samples[..., 3] < 0] = np.nan  # a negative residual: not seen
    if declared is None:  # the zeros that fill the last block are not frames
        while (frames - len(points) + 1) * frame_bytes <= BLOCK and np.isnan(points[-1]).all():
            points = points[:-1]
    recording = Capture(points, _labels(parameters, markers), fps or None, units)
    return by_subject(recording)


def _segments(
    file: BinaryIO, parameters: Parameters, encoding: _Encoding, frames: int | None
) -> Capture:
    """Theia3D stores no points, but a 4x4 pose for each segment. Its translation is a joint."""
    labels = [str(label).removesuffix("_4X4") for label in parameters.get("ROTATION:LABELS", [])]
    start, rate, ratio = (
        next((v for v in parameters.get(f"ROTATION:{name}", []) if not isinstance(v, str)), 0)
        for name in ("DATA_START", "RATE", "RATIO")
    )
    if not labels or not 1 <= start <= LAST_WORD or not 0 <= ratio <= LAST_WORD:
        raise InputError("holds no markers. Export it again with its trajectories.")
    frame_bytes = len(labels) * 17 * 4  # the matrix by columns, and a residual
    held = max(file.seek(0, 2) - file.seek((int(start) - 1) * BLOCK), 0) // frame_bytes
    frames = held if frames is None else frames * max(int(ratio), 1)
    if not 0 < frames <= held:
        raise InputError(f"declares {frames:,} frames and holds {held:,}. {_DAMAGED}")
    check_size(frames, len(labels))
    poses = encoding.numbers(file.read(frames * frame_bytes), "f4").reshape(frames, -1, 17)
    points = blank_zeros(poses[..., 12:15].astype(np.float32))
    points[poses[..., 16] < 0] = np.nan
    return Capture(points, labels, rate)


def _parameters(section: bytes, encoding: _Encoding) -> Parameters:
    """Follow the chain of group and parameter records, up to its end or a broken link."""
    groups: dict[int, str] = {}
    values: dict[tuple[int, str], list] = {}
    at = 4
    while at + 2 <= len(section) and section[at]:
        length, group = np.frombuffer(section, "i1", 2, at).tolist()
        link = at + 2 + abs(length)
        if link + 4 > len(section):
            break
        name = section[at + 2 : link].decode("latin-1").upper()
        step = int(encoding.numbers(section[link : link + 2], "u2")[0])
        if group < 0:
            groups[-group] = name
        else:
            values[group, name] = _value(
                section[link + 2 : link + step if step else None], encoding
            )
        if not step:
            break
        at = link + step
    return {f"{groups.get(group)}:{name}": value for (group, name), value in values.items()}


def _value(record: bytes, encoding: _Encoding) -> list:
    """A parameter's strings or numbers. One that is damaged is empty, as most are never needed."""
    if len(record) < 2:
        return []
    shape, data = list(record[2 : 2 + record[1]]), record[2 + record[1] :]
    kind = {0xFF: "S1", 1: "u1", 2: "u2", 4: "f4"}.get(record[0])
    if kind is None or not 0 < (size := math.prod(shape) * int(kind[1])) <= len(data):
        return []
    if kind != "S1":
        return encoding.numbers(data[:size], kind).tolist()
    length = shape[0] if shape else 1
    strings = (data[at : at + length] for at in range(0, size, length))
    return [string.decode(errors="replace").strip(" \0") for string in strings]


def _frame_count(parameters: Parameters, first: int, last: int) -> int | None:
    """The declared length. Writers have three ways to pass 16 bits, and some use none (None)."""

    def number(name: str) -> int:
        words = [
            w for w in parameters.get(name, [])[:2] if not isinstance(w, str) and math.isfinite(w)
        ]
        return sum(int(word) << 16 * place for place, word in enumerate(words))

    if (end := number("TRIAL:ACTUAL_END_FIELD")) > LAST_WORD:
        return end - (number("TRIAL:ACTUAL_START_FIELD") or first) + 1
    if (frames := max(number("POINT:LONG_FRAMES"), number("POINT:FRAMES"))) > LAST_WORD:
        return frames
    return None if last == LAST_WORD else last - first + 1


def _labels(parameters: Parameters, markers: int) -> list[str]:
    """A parameter holds 255 labels at most, and LABELS2, LABELS3 and so on hold the rest."""
    labels = list(parameters.get("POINT:LABELS", []))
    for part in count(2):
        if not (more := parameters.get(f"POINT:LABELS{part}")):
            break
        labels += more
    labels += [""] * (markers - len(labels))
    return [str(label) or f"*{index}" for index, label in enumerate(labels[:markers])]
