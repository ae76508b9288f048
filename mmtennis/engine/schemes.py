"""Let MMEngine load ``mmtennis://NAME`` and the zoo's files wherever it takes a checkpoint."""

from pathlib import Path
from typing import Any

from mmengine.runner import CheckpointLoader

from mmtennis.zoo.index import SCHEME, find
from mmtennis.zoo.weights import read_weights


@CheckpointLoader.register_scheme(SCHEME)
def load_from_mmtennis(filename: str, map_location: Any = None) -> dict[str, Any]:
    return read_weights(find(filename).file("Weights"))


@CheckpointLoader.register_scheme(r"(?!\w+://).*\.safetensors$")
def load_from_safetensors(filename: str, map_location: Any = None) -> dict[str, Any]:
    return read_weights(Path(filename).expanduser())
