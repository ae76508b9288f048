"""The ``Motion`` type, and the one path from it to the clips that a model sees."""

from mmtennis.motion.motion import Motion

__all__ = ["Motion"]
