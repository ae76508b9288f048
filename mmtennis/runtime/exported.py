"""An exported model in ONNX Runtime. It starts in a fraction of the time that torch takes."""

import os
from pathlib import Path

import numpy as np
import onnxruntime

from mmtennis.utils.errors import InputError
from mmtennis.zoo.info import ModelInfo

INPUT, OUTPUTS = "clips", ("logits", "maps")


class ExportedNetwork:
    """The counterpart of ``Network``. ``threads`` defaults to ``OMP_NUM_THREADS``, or all."""

    on_cpu = True

    def __init__(self, path: Path, threads: int | None = None) -> None:
        options = onnxruntime.SessionOptions()
        limit = os.environ.get("OMP_NUM_THREADS", "")
        options.intra_op_num_threads = threads or (int(limit) if limit.isdigit() else 0)
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.log_severity_level = 3
        try:
            self.session = onnxruntime.InferenceSession(
                path.read_bytes(), options, ["CPUExecutionProvider"]
            )
        except Exception as error:  # its errors share no base class
            raise InputError(f"{path}: not a whole ONNX model. Export it again.") from error
        self.info = ModelInfo.read(self.session.get_modelmeta().custom_metadata_map, path)

    def run(self, clips: np.ndarray) -> list[np.ndarray]:
        return self.session.run(OUTPUTS, {INPUT: clips})
