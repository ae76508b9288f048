"""One reader per file format, behind ``load_motion``."""

from mmtennis.io.load import SUFFIXES, load_motion

__all__ = ["SUFFIXES", "load_motion"]
