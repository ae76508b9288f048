"""Write a model as ONNX, and check the file against PyTorch."""

import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch

from mmtennis.runtime.exported import INPUT, OUTPUTS, ExportedNetwork
from mmtennis.runtime.network import Network
from mmtennis.utils.errors import InputError
from mmtennis.utils.files import atomic
from mmtennis.zoo.info import KEY

TOLERANCE = 1e-3
"""The largest difference in logits, as a share of the largest logit or of 1."""


def export_onnx(network: Network, path: Path) -> float:
    """Write ``network`` to ``path`` with a dynamic batch, and return its error against PyTorch."""
    clips = np.random.default_rng(0).normal(0, 0.05, (3, *network.info.clip.shape)).astype("f4")
    axes = {name: {0: "batch"} for name in (INPUT, *OUTPUTS)}
    if network.info.task.learned:  # it runs over whole recordings
        axes[INPUT][1], axes[OUTPUTS[1]][2] = "frames", "steps"
    if network.info.clip.follow:
        clips[..., -1] = 1  # every joint is seen
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter takes a tenth of the newer one's time, and load_model waits for it.
        torch.onnx.export(
            network,
            (torch.from_numpy(clips[:1]),),
            buffer,  # type: ignore[arg-type]
            input_names=[INPUT],
            output_names=list(OUTPUTS),
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    onnx.helper.set_model_props(model, {KEY: network.info.to_json()})
    with atomic(path) as temporary:
        temporary.write_bytes(model.SerializeToString())
        exported, plain = ExportedNetwork(temporary).run(clips)[0], network.run(clips)[0]
        error = float(np.abs(exported - plain).max() / max(np.abs(plain).max(), 1))
        if not error <= TOLERANCE:
            raise InputError(
                f"The ONNX graph differs from PyTorch by {error:.2g}, so it is not kept. "
                'Check the weights for NaN, or load the model with backend="torch".'
            )
    return error
