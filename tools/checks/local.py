"""The checks that need one process."""

import copy
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from benchmarks import networks
from benchmarks.measure import Setup, versus
from mmaction.registry import MODELS
from mmengine.registry import init_default_scope

from checks.common import FAILED, Bench, Row, agreement, attempt, full_float32, require
from mmtennis import load_model
from mmtennis.engine.loading import read_checkpoint
from mmtennis.experiments.configs import load_config
from mmtennis.models.graph import with_stock_layout
from mmtennis.motion.clips import ClipSpec
from mmtennis.simulation import simulate_rally

BACKBONES = {
    "FFGCAN": "ffgcan_3dtennis",
    "FFGCAN, literal ACAM": "ablations/ffgcan_literal_acam",
    "ffgcan_s": "ffgcan_s_3dtennis",
    "ST-GCN with TE-TAM": "stgcn_tetam_fsd30",
    "ST-GCN++": "baselines/stgcnpp_16f_tennis_mocap6",
    "2s-AGCN with TE-TAM": "agcn_tetam_fsd30",
    "CTR-GCN with TE-TAM": "ctrgcn_tetam_fsd30",
    "MomentTCN": "moments_3d",
}
FRAMES = 16
STROKES = ["forehand", "backhand", "serve"]


def build_backbone(config: str) -> tuple[Any, torch.Tensor]:
    """A config's backbone with every path in use, and a batch of four short clips for it."""
    init_default_scope("mmaction")
    torch.manual_seed(0)
    cfg = load_config(config)
    if "num_frames" in cfg.model.backbone:
        cfg.model.backbone.num_frames = FRAMES
    if cfg.model.backbone.type == "MomentTCN":
        cfg.model.backbone.dropout = 0  # each device would draw its own
    backbone = MODELS.build(with_stock_layout(cfg.model.backbone))
    for parameter in backbone.parameters():
        if not parameter.any():  # a weight that starts at 0 would hide what it multiplies
            parameter.data.normal_(0, 0.1)
    _, joints, channels = ClipSpec.from_dict(cfg.train_dataloader.dataset.clip).shape
    clips = torch.randn(4, 1, FRAMES, joints, channels)
    clips[..., 3:] = 1  # a fourth channel says that the joint is seen
    return backbone, clips


def _backbone(config: str, device: str) -> str:
    backbone, clips = build_backbone(config)
    features, gradients = [], []
    for where in (dict(dtype=torch.float64), dict(device=device)):
        network: Any = copy.deepcopy(backbone).to(**where)
        output = network(clips.to(**where))
        output.square().mean().backward()
        used = [p.grad.flatten() for p in network.parameters() if p.grad is not None]
        features.append(output.detach().cpu())
        gradients.append(torch.cat(used).cpu().double())
    cosine = torch.cosine_similarity(gradients[0], gradients[1], dim=0)
    require(cosine > 0.99, f"the gradient's cosine is {cosine:.4f}")
    return f"features {agreement(features[1], features[0])}, gradient cosine {cosine:.4f}"


def _amp(bench: Bench, dtype: str) -> str:
    # float16 skips a step whenever its loss scale overflows, so let that start low.
    options = f"optim_wrapper.dtype={dtype}", "optim_wrapper.loss_scale=64.0"
    stored = read_checkpoint(bench.script("train", dtype, "--amp", options=options) / "best.pth")
    weights = stored["state_dict"]
    require(all(tensor.isfinite().all() for tensor in weights.values()), "a weight is not finite")
    require(weights["backbone.gcn.0.gcn.stages.0.acam.scale"].any(), "no step changed a weight")
    detail = "one epoch, finite weights"
    return (
        f"{detail}; a CPU does not cast to it"
        if (bench.device, dtype) == ("cpu", "float16")
        else detail
    )


def _load_model(device: str) -> str:
    motion, _ = simulate_rally(STROKES)
    models = load_model(backend="torch", device=device), load_model()
    ours, reference = (model.analyze(motion).events for model in models)
    require([e.label for e in ours] == [e.label for e in reference] != [], "the strokes differ")
    scores = ([event.confidence for event in events] for events in (ours, reference))
    return f"{len(ours)} strokes, {agreement(*scores)} of ONNX Runtime's"


def _explain(device: str) -> str:
    motion, _ = simulate_rally(STROKES[:1])
    ours, reference = (
        load_model("ffgcan_tennis_mocap", backend="torch", device=where).explain(motion)
        for where in (device, "cpu")
    )
    require(np.ptp(ours.importance) > 0, "the map is blank")
    scores = agreement(list(ours.scores.values()), list(reference.scores.values()))
    return f"scores {scores}, Grad-CAM {agreement(ours.importance, reference.importance)}"


def checks(bench: Bench) -> Iterator[Row]:
    with full_float32():
        for name, config in BACKBONES.items():
            yield attempt(f"{name} against CPU float64", _backbone, config, bench.device)
        yield attempt("load_model and analyze", _load_model, bench.device)
        yield attempt("explain", _explain, bench.device)
    for dtype in ("float16", "bfloat16"):
        yield attempt(f"train.py --amp in {dtype}", _amp, bench, dtype)


def timings(bench: Bench) -> Iterator[Row]:
    """The benchmark's rows for the device. A rehearsal makes each call only a few times."""
    setup, is_real = Setup(bench.folder, bench.device, quick=False), bench.device != "cpu"
    for size in networks.SIZES if is_real else [networks.Size("body15", 64, batch=2)]:
        measured: dict[str, networks.Times] = {}

        def time_one(name: str, size: Any = size, measured: Any = measured) -> str:
            subject = networks.build(name, size, setup, backend="torch")
            times = measured[name] = networks.measure(subject, size, budget=0.5 * is_real)
            stock = measured["ST-GCN"]
            return (
                f"ms per clip: {versus(times.network, stock.network)} alone, "
                f"{versus(times.step, stock.step)} in training"
            )

        for name in ("ST-GCN", "ST-GCN++", "FFGCAN", "ffgcan_s"):
            title, outcome, detail = attempt(f"{name} at {size}", time_one, name)
            yield title, outcome if outcome == FAILED else "timed", detail
