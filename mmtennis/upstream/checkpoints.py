"""MMEngine's checkpoints as plain data: read without running code, and written to open anywhere."""

from collections import Counter
from contextlib import AbstractContextManager
from pathlib import Path
from pickle import UnpicklingError
from typing import Any
from urllib.error import URLError

import numpy as np
import torch
from mmengine.config import ConfigDict
from mmengine.logging import HistoryBuffer
from mmengine.runner import CheckpointLoader
from mmengine.utils import apply_to

from mmtennis.utils.errors import InputError


def _history_statistic(owner: Any, name: str) -> Any:
    """Stands in for the ``getattr`` that ``HistoryBuffer`` pickles. The real one runs anything."""
    if owner is not HistoryBuffer or name not in ("min", "max", "mean", "current"):
        raise UnpicklingError(f"a checkpoint may not look up {name!r}")
    return getattr(HistoryBuffer, name)


def allowing_training_state() -> AbstractContextManager[None]:
    """Within it, ``weights_only=True`` takes the NumPy log history of a stock checkpoint."""
    builders: list[Any] = [np.zeros(0).__reduce__()[0], np.float64(0).__reduce__()[0]]
    harmless = {
        HistoryBuffer,
        ConfigDict,
        Counter,
        np.ndarray,
        np.dtype,
        *builders,
        # The names that NumPy 1 wrote, as in MMAction2's published checkpoints.
        *((builder, f"numpy.core.multiarray.{builder.__name__}") for builder in builders),
        *(type(np.dtype(code)) for code in "?bhilqBHILQefd"),
        (_history_statistic, "builtins.getattr"),
    }
    # On exit torch forgets all that it was given, so what is allowed already is left out.
    added: list[Any] = list(harmless - set(torch.serialization.get_safe_globals()))
    return torch.serialization.safe_globals(added)


def read_plain(source: str) -> dict[str, Any]:
    """Read a ``.pth`` file or URL. MMEngine would run code from a URL, and may from a file."""
    is_url = source.startswith(("http://", "https://"))
    if "://" in source and not is_url:  # an object store, or one of OpenMMLab's own names
        with allowing_training_state():
            return CheckpointLoader.load_checkpoint(source, "cpu")
    path = Path(source).expanduser()
    if not (is_url or path.is_file()):
        raise InputError(f"{source}: no such checkpoint.")
    load: Any = torch.hub.load_state_dict_from_url if is_url else torch.load
    try:
        with allowing_training_state():
            checkpoint = load(source if is_url else path, map_location="cpu", weights_only=True)
    except URLError as error:
        raise InputError(f"{source}: the download failed ({error.reason}).") from None
    except Exception as error:  # torch raises a dozen kinds for damaged files
        raise InputError(
            f"{source}: not a checkpoint of plain tensors. It is cut off, of another kind, "
            "or holds code, which is never run."
        ) from error
    if not isinstance(checkpoint, dict):
        raise InputError(f"{source}: holds a {type(checkpoint).__name__}, not a checkpoint.")
    return checkpoint


def make_plain(checkpoint: dict[str, Any]) -> None:
    """Drop the log history and NumPy's scalars, so that a bare ``torch.load`` opens it."""
    hub = checkpoint["message_hub"]
    hub.update(log_scalars={}, resumed_keys=dict.fromkeys(hub["runtime_info"], True))
    for key in checkpoint.keys() - {"state_dict"}:
        checkpoint[key] = apply_to(
            checkpoint[key], lambda value: isinstance(value, np.generic), np.generic.item
        )
