"""Import this, or name it in a config's ``custom_imports``, to register everything."""

from mmtennis import datasets, engine, evaluation, models, upstream

__all__ = ["datasets", "engine", "evaluation", "models", "upstream"]
