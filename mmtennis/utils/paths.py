"""Where the shipped configs are, in a checkout and in an installed package."""

from pathlib import Path

from mmtennis.utils.errors import InputError

_PACKAGE = Path(__file__).parents[1]
RESOURCES = _PACKAGE / ".mim" if (_PACKAGE / ".mim").is_dir() else _PACKAGE.parent
"""The folder that holds ``configs/``, ``tools/`` and ``model-index.yml``."""


def config_path(name: str) -> str:
    """The path of a shipped config, to inherit from.

    A config's ``_base_`` line is evaluated alone, so it imports in place::

        _base_ = [__import__("mmtennis").config_path("ffgcan_tennis_mocap")]
    """
    path = RESOURCES / "configs" / f"{name.removesuffix('.py')}.py"
    if not path.is_file():
        known = ", ".join(sorted(path.stem for path in (RESOURCES / "configs").glob("*.py")))
        raise InputError(f"There is no config {name!r}. The shipped ones are {known}.")
    return str(path)
