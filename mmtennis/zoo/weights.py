"""The zoo's weight files: safetensors, with a :class:`ModelInfo` as metadata."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from mmtennis.utils.errors import InputError
from mmtennis.zoo.info import KEY, ModelInfo


def write_weights(path: Path, state: Mapping[str, Any], info: ModelInfo) -> None:
    from safetensors.torch import save

    tensors = {key: tensor.contiguous() for key, tensor in state.items()}
    path.write_bytes(save(tensors, {KEY: info.to_json()}))


def read_weights(path: Path) -> dict[str, Any]:
    """The file as an MMEngine checkpoint."""
    try:
        with safe_open(path, "pt") as file:
            info = ModelInfo.read(file.metadata(), path)
            state = {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118
    except (OSError, SafetensorError) as error:
        raise InputError(f"{path}: not a whole safetensors file ({error}).") from None
    return dict(state_dict=state, meta={KEY: info.to_dict()})
