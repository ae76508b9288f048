"""The stroke labels that all tennis datasets share."""

STROKES = ("forehand", "backhand", "forehand_volley", "backhand_volley", "serve", "smash")
PAPER_STROKES = STROKES[:4]
NO_STROKE = "no_stroke"
"""A class of this name is fed the time between strokes, and ``analyze`` leaves it out."""
SLICE = "backhand/slice"
"""A class of its own to a learned finder, which reports a ``backhand`` in the style ``slice``."""
