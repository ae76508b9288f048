"""``load_model``. Its imports are inside, so that ``import mmtennis`` stays light."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from mmtennis.utils.errors import InputError

if TYPE_CHECKING:
    from mmtennis.analysis.model import Model

DEFAULT_MODEL = "tennis"


def load_model(
    model: str | PathLike[str] | None = None,
    *,
    backend: str = "onnx",
    device: str = "cpu",
    threads: int | None = None,
) -> "Model":
    """Load a trained model.

    Args:
        model: A zoo name, or the path of a checkpoint or an ONNX export. The default is
            ``tennis``. It hands 2D recordings to ``tennis_2d``, as ``skating`` does to its twin.
        backend: ``"onnx"``, or ``"torch"`` for plain PyTorch. Weights are converted to ONNX on
            first use and cached.
        device: A PyTorch device. Any but ``"cpu"`` implies the torch backend.
        threads: For ONNX Runtime. By default ``OMP_NUM_THREADS``, or all cores.
    """
    from mmtennis.analysis.model import Model
    from mmtennis.runtime.exported import ExportedNetwork
    from mmtennis.runtime.locate import cached_graph, locate
    from mmtennis.sports import SPORTS

    if backend not in ("onnx", "torch"):
        raise InputError(f"backend must be 'onnx' or 'torch', not {backend!r}.")
    name = DEFAULT_MODEL if model is None else str(model)
    weights, graph = locate(name)
    twins = {sport.models[3]: sport.models[2] for sport in SPORTS.values() if sport.models}

    def load_2d() -> "Model":
        return load_model(twins[name], backend=backend, device=device, threads=threads)

    for_2d = load_2d if name in twins else None
    if backend == "onnx" and device == "cpu":
        path = graph or cached_graph(weights or Path(name))
        return Model(name, ExportedNetwork(path, threads), weights, for_2d)
    if weights is None:
        raise InputError(f"{name}: an ONNX file runs on the CPU with the onnx backend only.")
    from mmtennis.runtime.network import Network

    network = Network.load(weights)
    try:
        network.to(device)
    except (AssertionError, RuntimeError) as error:
        raise InputError(f"The device {device!r} cannot be used: {error}") from None
    return Model(name, network, weights, for_2d)
