"""One reader per file format, behind ``load_motion``."""

from mmtennis.io.arrays import save_motion
from mmtennis.io.find import find_recordings
from mmtennis.io.load import SUFFIXES, load_motion, load_people

__all__ = ["SUFFIXES", "find_recordings", "load_motion", "load_people", "save_motion"]
