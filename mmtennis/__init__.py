"""Skeleton-based action recognition for sport, on MMAction2.

Importing this package is light. ``mmtennis.plugin`` registers the models and datasets.
"""

from mmtennis.errors import InputError
from mmtennis.io import load_motion
from mmtennis.motion import Motion

__version__ = "0.1.0"
__all__ = ["InputError", "Motion", "load_motion"]
