"""Import this, or name it in a config's ``custom_imports``, to register everything.

Its own modules are the registered parts that need both wings.
"""

from mmtennis import datasets, engine, evaluation, models, upstream
from mmtennis.plugin.inference import PackRecording
from mmtennis.plugin.pictures import ClipPictureHook

__all__ = [
    "ClipPictureHook",
    "PackRecording",
    "datasets",
    "engine",
    "evaluation",
    "models",
    "upstream",
]
