"""What tables and JSON call the things beside positions, normalised and best first."""

import re
from collections.abc import Iterable
from functools import lru_cache

from mmtennis.skeletons.names import normalise

TIME_UNITS = {
    **dict.fromkeys(("s", "sec", "secs", "seconds"), 1.0),
    **dict.fromkeys(("ms", "msec", "millis", "milliseconds"), 1e-3),
    **dict.fromkeys(("us", "usec", "microseconds"), 1e-6),
    **dict.fromkeys(("ns", "nanoseconds"), 1e-9),
}
_TIMES = ("time", "videotime", "frametime", "t", "timestamp", "elapsed", "elapsedtime")
SECONDS_PER_STAMP: dict[str, float | None] = {
    **{name + unit: TIME_UNITS.get(unit) for name in _TIMES for unit in (*TIME_UNITS, "")},
    **{name: TIME_UNITS[name] for name in ("seconds", "sec", "ms", "msec", "milliseconds")},
    "posmsec": 1e-3,
}
"""The names of time stamps, each with its unit if it tells one."""
_TIME_LIKE = re.compile("time|stamp|clock|elapsed|^ts$")
NUMBERED = re.compile(r"(.*?)(\d{1,12})(\D*)")
"""The name of a frame's file. Its last number counts."""

FIELDS = {
    "frame": "frame frames frameid frameindex frameidx framenumber framenum frameno framenr "
    "framecount imageid",
    "time": " ".join(SECONDS_PER_STAMP),
    "track": "trackid trackerid track",
    "person": "person personid personindex personidx poseid",
    "rate": "exportframerate datarate fps videofps framerate frequency",
    "units": "lengthunits units",
    "width": "imagewidth framewidth videowidth width",
    "height": "imageheight frameheight videoheight height",
    "score": "visibility score confidence conf likelihood visible vis prob c v",
    "joint": "landmarkname keypointname jointname landmark keypoint joint bodypart marker name "
    "part landmarkid landmarkindex landmarkidx keypointid keypointindex jointid jointindex point "
    "pointid id index",
    # Only JSON has the rest.
    "people": "people instances persons poses detections predictions bodies",
    "points": "posekeypoints2d keypoints landmarks poselandmarks landmark pose joints "
    "keypoints3d poseworldlandmarks worldlandmarks",
    "scores": "keypointscores keypointscore scores",
}


@lru_cache(maxsize=256)
def _find(names: tuple[str, ...]) -> dict[str, str]:
    spelled = {normalise(name): name for name in reversed(names)}
    found = {
        field: [spelled[alias] for alias in aliases.split() if alias in spelled]
        for field, aliases in FIELDS.items()
    }
    return {field: matches[0] for field, matches in found.items() if matches}


def find_fields(names: Iterable[str]) -> dict[str, str]:
    """``{field: name}`` for each of ``FIELDS`` that is among ``names``."""
    return _find(tuple(names))


@lru_cache(maxsize=256)
def time_like(names: tuple[str, ...]) -> list[str]:
    """Those that may be time stamps, such as ``capture_time``. Only their values can tell."""
    return [name for name in names if _TIME_LIKE.search(normalise(name))]


def frame_number(value: str | float) -> float:
    """A number, or that in a name such as ``clip_0012.jpg``. NaN if there is none."""
    if not isinstance(value, str):
        return float(value)
    match = NUMBERED.fullmatch(value.strip().rsplit(".", 1)[0])
    return float(match[2] if match else "nan")
