"""The JSON export of Qualisys Track Manager, where each marker's trajectory comes in parts."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from mmtennis.io.capture import Capture, blank_zeros, check_size
from mmtennis.io.people import by_subject


def read_qualisys(markers: Iterable[dict[str, Any]], timebase: dict[str, Any]) -> list[Capture]:
    first, last = timebase["Range"]["Start"], timebase["Range"]["End"]
    names, tracks = [], []
    for marker in markers:
        names.append(str(marker["Name"]))
        check_size(last - first + 1, len(names))
        tracks.append(np.full((last - first + 1, 3), np.nan, np.float32))
        for part in marker["Parts"]:
            start, values = part["Range"]["Start"] - first, np.array(part["Values"], np.float32)
            tracks[-1][start : start + len(values)] = values[:, :3]  # the fourth is a residual
    points = blank_zeros(np.stack(tracks, axis=1))
    return by_subject(Capture(points, names, float(timebase["Frequency"]), "mm"))
