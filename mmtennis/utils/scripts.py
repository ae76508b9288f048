"""Run the scripts that ship inside the installed ``mmaction`` package."""

import runpy
import sys
from importlib.util import find_spec
from pathlib import Path

from mmtennis.utils.errors import InputError


def stock_script(name: str) -> Path:
    """The path of MMAction2's own ``tools/<name>.py``."""
    spec = find_spec("mmaction")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("mmaction2 is not installed.")
    return Path(spec.origin).parent / ".mim" / "tools" / f"{name}.py"


def run_stock_script(name: str) -> None:
    """Run it on this process's arguments. Bad input ends in its message, not a traceback."""
    try:
        runpy.run_path(str(stock_script(name)), run_name="__main__")
    except (InputError, FileNotFoundError) as error:
        sys.exit(f"error: {error}")
