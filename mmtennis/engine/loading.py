"""Read any checkpoint, and let MMEngine do so wherever it is given ``mmtennis://``."""

from collections import OrderedDict
from pathlib import Path
from typing import Any

from mmengine.runner import CheckpointLoader

from mmtennis.upstream.checkpoints import read_plain
from mmtennis.zoo.index import NAME, SCHEME, find
from mmtennis.zoo.info import KEY
from mmtennis.zoo.weights import read_weights


def read_checkpoint(source: str | Path) -> dict[str, Any]:
    """A file, a URL or ``mmtennis://NAME``, as plain data on the CPU."""
    name = str(source).removeprefix(SCHEME)
    if name != str(source) and NAME.fullmatch(name):
        return read_weights(find(name).file("Weights"))
    if name.endswith(".safetensors") and "://" not in name:
        return read_weights(Path(name).expanduser())
    return read_plain(name)


def attach_info(checkpoint: dict[str, Any]) -> None:
    """Put the ``ModelInfo`` where the model finds it: stock loaders hand over the tensors only."""
    if KEY in checkpoint.get("meta", {}):
        versions = getattr(checkpoint["state_dict"], "_metadata", {})
        state: Any = OrderedDict(checkpoint["state_dict"])
        state._metadata = {**versions, "": {**versions.get("", {}), KEY: checkpoint["meta"][KEY]}}
        checkpoint["state_dict"] = state


@CheckpointLoader.register_scheme(SCHEME)
def load_from_mmtennis(filename: str, map_location: Any = None) -> dict[str, Any]:
    """``mmtennis://NAME`` is a zoo model, and ``mmtennis://PATH`` a file read the same safe way."""
    checkpoint = read_checkpoint(filename)
    attach_info(checkpoint)
    return checkpoint
