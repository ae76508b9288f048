"""Skeleton-based action recognition for sport, on MMAction2.

Importing this package loads neither torch nor MMEngine. ``mmtennis.plugin`` registers the
models and datasets.
"""

from mmtennis.analysis.loading import load_model
from mmtennis.io import load_motion, load_people
from mmtennis.motion import Motion
from mmtennis.utils.errors import InputError
from mmtennis.utils.paths import config_path

__version__ = "0.2.0"
__all__ = ["InputError", "Motion", "config_path", "load_model", "load_motion", "load_people"]
