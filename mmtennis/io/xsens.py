"""Xsens MVNX: XML with the origin of every segment in every frame, in metres."""

from pathlib import Path
from xml.etree.ElementTree import ParseError, iterparse

import numpy as np

from mmtennis.io.capture import Capture, Options, check_size
from mmtennis.utils.errors import InputError


def read_mvnx(path: Path, options: Options) -> list[Capture]:
    names, rows, stamps, subject = [], [], [], {}
    try:
        with path.open("rb") as file:
            for _, element in iterparse(file):
                tag = element.tag.rpartition("}")[2]
                if tag == "segment" and "label" in element.attrib:
                    names.append(element.attrib["label"])
                elif tag == "subject":
                    subject = element.attrib
                elif tag == "frame":
                    if (
                        element.get("type", "normal") == "normal"
                    ):  # the others are calibration poses
                        rows.append(np.array(element.findtext("{*}position", "").split(), "f4"))
                        stamps.append([float(element.get(key, "nan")) for key in ("index", "time")])
                        check_size(len(rows), len(names))
                    element.clear()
        points = np.reshape(rows, (len(rows), -1, 3))
        fps = float(subject.get("frameRate", 0)) or None
    except (ParseError, LookupError) as error:
        raise InputError(f"is cut off or is not XML ({error}). Export it again.") from None
    except InputError:
        raise
    except ValueError:
        points = np.empty(0)
    if not points.size or points.shape[1] > len(names):
        raise InputError("lacks the positions of its segments. Export it again with Position on.")
    frames, times = (column if np.isfinite(column).all() else None for column in np.array(stamps).T)
    seconds = None if times is None else times / 1000
    return [Capture(points, names[: points.shape[1]], fps, "m", times=seconds, frames=frames)]
