"""From a model's name or path to the files that run it."""

from os import PathLike
from pathlib import Path

from mmtennis.utils.files import cache_dir, code_digest, sha256
from mmtennis.zoo.index import find


def locate(model: str | PathLike[str]) -> tuple[Path | None, Path | None]:
    """The weights and the ready-made ONNX graph of a file or zoo model, as far as they exist."""
    if (path := Path(model).expanduser()).is_file():
        return (None, path) if path.suffix.lower() == ".onnx" else (path, None)
    entry = find(str(model))
    return entry.file("Weights"), entry.file("Graph") if "Graph" in entry.record else None


def cached_graph(weights: Path) -> Path:
    """The ONNX form of ``weights``, which is exported on first use.

    A model with a user's own code is exported on every use, since that code may have changed.
    """
    path = cache_dir() / "graphs" / f"{sha256(weights)[:32]}{code_digest('models', 'runtime')}.onnx"
    if not path.exists():
        from mmtennis.runtime.export import export_onnx
        from mmtennis.runtime.network import Network

        network = Network.load(weights)
        path = path.with_suffix(".own.onnx") if network.info.imports else path
        export_onnx(network, path)
    return path
