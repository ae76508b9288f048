"""Run the scripts that ship inside the installed ``mmaction`` package, with the plugin loaded."""

import sys
from argparse import Namespace
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mmtennis.utils.errors import InputError

WORKING = ("analyze_logs", "confusion_matrix", "eval_metric", "print_config", "report_accuracy")
"""Those of ``tools/analysis_tools`` that suit our models."""
_FOR_0X = "was written for MMAction2 0.x. tools/benchmark.py times models and data pipelines."
REFUSED = {
    "benchmark": _FOR_0X,
    "bench_processing": _FOR_0X,
    "get_flops": "cannot shape a skeleton clip or count attention. tools/benchmark.py gives FLOPs.",
    "browse_dataset": "draws video frames. mmtennis data check draws skeleton clips.",
    "vis_cam": "draws on video frames. mmtennis explain gives Grad-CAM for skeletons.",
    "vis_scheduler": "fails on an EpochBasedTrainLoop. A run's log has the learning rates.",
    "export_onnx_gcn": "drops the labels and the preprocessing. Use mmtennis export.",
    "publish_model": "writes no card or index. Use mmtennis zoo publish.",
}


def stock_script(name: str) -> Path:
    """The path of MMAction2's own ``tools/<name>.py``."""
    spec = find_spec("mmaction")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("mmaction2 is not installed.")
    return Path(spec.origin).parent / ".mim" / "tools" / f"{name}.py"


def analysis_tool(name: str) -> str:
    """The script called ``name``, if it suits our models."""
    name = Path(name).stem
    if name not in WORKING:
        usable = f"is no tool for skeleton models. Choose from {', '.join(WORKING)}."
        raise InputError(f"{name} {REFUSED.get(name, usable)}")
    return f"analysis_tools/{name}"


def _load(name: str) -> Any:
    spec: Any = spec_from_file_location(f"stock_{Path(name).name}", stock_script(name))
    script = module_from_spec(spec)
    try:
        spec.loader.exec_module(script)
    except ModuleNotFoundError as error:
        raise InputError(f"{name}.py needs a package: pip install {error.name}") from None
    return script


def _complete_configs(script: Any) -> None:
    """Give a flattened config of release 0.1 what today's configs name."""
    from mmtennis.engine.runner import select_runner

    stock_merge = script.merge_args

    def merge_args(cfg: Any, arguments: Namespace) -> Any:
        if select_runner(cfg):
            cfg.default_hooks.setdefault("visualization", dict(type="ClipPictureHook"))
        return stock_merge(cfg, arguments)

    script.merge_args = merge_args


def _run(name: str, scratch: Path) -> None:
    import torch

    from mmtennis.engine.loading import read_checkpoint
    from mmtennis.experiments.configs import read_config
    from mmtennis.upstream.checkpoints import allowing_training_state

    script = _load(name)
    arguments = script.parse_args()
    script.parse_args = lambda: arguments
    if "config" in arguments:
        arguments.config = read_config(arguments.config).filename
    if hasattr(script, "merge_args"):
        _complete_configs(script)
    # confusion_matrix.py takes what does not end in .pth for a file of results.
    weights = getattr(arguments, "ckpt_or_result", "")
    if weights.startswith("mmtennis://") or weights.endswith(".safetensors"):
        arguments.ckpt_or_result = str(scratch / f"{Path(weights).stem}.pth")
        torch.save(read_checkpoint(weights), arguments.ckpt_or_result)
    with allowing_training_state():  # so that a stock config's run can resume too
        script.main()


def run_stock_script(name: str) -> None:
    """Run it on this process's arguments. Bad input ends in its message, not a traceback."""
    try:
        with TemporaryDirectory() as scratch:
            _run(name, Path(scratch))
    except (InputError, FileNotFoundError) as error:
        sys.exit(f"error: {error}")
