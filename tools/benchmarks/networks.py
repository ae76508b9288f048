"""Inference and training steps of single networks."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from mmaction.registry import MODELS
from mmaction.structures import ActionDataSample
from mmengine.dataset import Compose, pseudo_collate
from mmengine.optim import OptimWrapper
from mmengine.registry import init_default_scope
from torch.nn import functional as F
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.flop_counter import FlopCounterMode

from benchmarks import peers
from benchmarks.measure import Setup, added_memory, seconds, versus
from mmtennis import Motion, load_model
from mmtennis.experiments.configs import load_config
from mmtennis.models import TETAM
from mmtennis.models.graph import with_stock_layout
from mmtennis.motion.clips import ClipSpec
from mmtennis.motion.retarget import retarget
from mmtennis.simulation import simulate_rally
from mmtennis.skeletons import LAYOUTS
from mmtennis.utils.markdown import table
from mmtennis.zoo.info import ModelInfo
from mmtennis.zoo.weights import write_weights


class Size(NamedTuple):
    layout: str
    frames: int
    batch: int

    def __str__(self) -> str:
        return f"{self.frames}x{len(LAYOUTS[self.layout])}, batch {self.batch}"


class Subject(NamedTuple):
    """A network, a call that takes a recording through it, and one that takes N ready clips."""

    network: Any
    shape: tuple[int, ...]
    whole: Callable[[], object]
    forward: Callable[[int], object]


class Times(NamedTuple):
    """Seconds per clip."""

    whole: float
    network: float
    batched: float
    step: float


SIZES = Size("body15", 64, batch=16), Size("coco17", 200, batch=4), Size("ntu25", 350, batch=2)
OURS = {
    "ST-GCN, run as ours": "stgcn_tennis_mocap",
    "FFGCAN": "ffgcan_tennis_mocap",
    "FFGCAN, literal ACAM": "ablations/ffgcan_bare_tennis_mocap",
    "ffgcan_s": "ffgcan_s_tennis_mocap",
}
"""Run in ONNX Runtime, and trained in bfloat16 on a CPU that has it."""


def _stroke(size: Size) -> Motion:
    """One stroke of that size, with the joints that the simulator lacks put on the head."""
    motion, _ = simulate_rally(["forehand"], fps=size.frames / 2.1)
    points = retarget(motion, size.layout).keypoints
    points = np.where(np.isnan(points), motion.keypoints[:, :1], points)
    frames = np.minimum(np.arange(size.frames), len(points) - 1)
    return Motion(points[frames], LAYOUTS[size.layout].joints, motion.fps)


def _train_step(network: Any, shape: tuple[int, ...], batch: int) -> Callable[[], object]:
    optimiser = OptimWrapper(torch.optim.Adam(network.parameters()))
    samples = [ActionDataSample().set_gt_label(n % 4) for n in range(batch)]
    data = dict(inputs=list(0.2 * torch.randn(batch, 1, 1, *shape)), data_samples=samples)
    return partial(network.train().train_step, data, optimiser)


def _stock(name: str, size: Size, setup: Setup) -> Subject:
    config = with_stock_layout(peers.model(name, size.layout))
    network = MODELS.build(config).to(setup.device).eval()
    points, pipeline = _stroke(size).keypoints, Compose(peers.pipeline(size.frames, test_mode=True))

    @torch.inference_mode()
    def whole() -> object:
        sample = dict(keypoint=points[None].copy(), total_frames=len(points), label=0)
        return network.test_step(pseudo_collate([pipeline(sample)]))

    @torch.inference_mode()
    def forward(count: int) -> object:
        return network(torch.randn(count, 1, 1, *points.shape, device=setup.device), stage="head")

    return Subject(network, points.shape, whole, forward)


def _ours(name: str, size: Size, setup: Setup, backend: str) -> Subject:
    config = load_config(OURS[name]).model.to_dict()
    backbone = config["backbone"]
    if name != "ffgcan_s":  # which resamples any stroke to its own length
        backbone["num_frames"] = size.frames
    backbone["graph_cfg"]["layout"] = size.layout
    network = MODELS.build(config).to(setup.device)
    for key, parameter in network.named_parameters():
        if key.endswith(("delta", "scale")):  # at their start of 0, a runtime could skip work
            parameter.data.fill_(0.5)
    spec = ClipSpec(LAYOUTS[size.layout], dims=3, frames=backbone["num_frames"])
    path = setup.folder / f"{name} {size.layout}.safetensors"
    write_weights(path, network.state_dict(), ModelInfo(config, spec, tuple("abcd"), ()))
    model, motion = load_model(path, backend=backend, device=setup.device), _stroke(size)
    take, anchors, _ = model.find_clips(motion, None)
    clip = spec.cut(take, anchors[:1], mirrored=False)
    whole = partial(model.classify, motion)
    return Subject(network, spec.shape, whole, lambda count: model.predict(clip.repeat(count, 0)))


def build(name: str, size: Size, setup: Setup, backend: str = "onnx") -> Subject:
    init_default_scope("mmaction")
    return _ours(name, size, setup, backend) if name in OURS else _stock(name, size, setup)


def measure(subject: Subject, size: Size, budget: float = 1.0) -> Times:
    """Spend about ``budget`` seconds on each figure."""
    return Times(
        seconds(subject.whole, budget),
        seconds(partial(subject.forward, 1), budget),
        seconds(partial(subject.forward, size.batch), budget) / size.batch,
        seconds(_train_step(subject.network, subject.shape, size.batch), budget) / size.batch,
    )


def _gflops(network: Any, shape: tuple[int, ...], device: str) -> float:
    with sdpa_kernel(SDPBackend.MATH), FlopCounterMode(display=False) as counter, torch.no_grad():
        network.eval().backbone(torch.randn(1, 1, *shape, device=device))
    return counter.get_total_flops() / 1e9


def networks(setup: Setup) -> str:
    """Networks: milliseconds per clip (and times faster than ST-GCN), and peak MB added"""
    rows = []
    for size in SIZES[: 1 if setup.quick else None]:
        reference = None
        for name in (*peers.BACKBONES, *OURS):
            subject = build(name, size, setup)
            network, shape = subject.network, subject.shape
            memory = [added_memory(partial(subject.forward, 1))]
            times = measure(subject, size)
            memory.append(added_memory(_train_step(network, shape, size.batch)))
            reference = reference or times
            count = f"{sum(p.numel() for p in network.parameters()) / 1e6:.2f} M"
            cost = [count, f"{_gflops(network, shape, setup.device):.2f}"]
            rows.append([str(size), name, *cost, *map(versus, times, reference), *memory])
    header = ["Clips", "Model", "Size", "GFLOPs", "One clip", "Network only", "In a batch"]
    return table([*header, "Training step", "MB, one clip", "MB, training"], rows)


def _literal_tetam(module: TETAM, x: torch.Tensor) -> torch.Tensor:
    phi, omega = module.embed(F.pad(x, (1, 1, 1, 1))).permute(0, 2, 3, 1).chunk(2, dim=3)
    pooled = (phi @ omega.mT).mean((2, 3)) / phi.shape[3]
    weights = module.activation(module.excite(module.squeeze(pooled)))
    return x * weights[:, None, :, None] + module.residual(x)


def tetam(setup: Setup) -> str:
    """TE-TAM at 350x25: milliseconds"""
    init_default_scope("mmaction")
    module, x = TETAM(64, 350).to(setup.device), torch.randn(4, 64, 350, 25, device=setup.device)
    times = {}
    calls: dict[str, Any] = {"literal": partial(_literal_tetam, module), "ours": module}
    for name, call in calls.items():
        with torch.no_grad():
            forward = seconds(partial(call, x))
        times[name] = forward, seconds(lambda call=call: call(x).sum().backward())  # type: ignore[misc]
    rows = [
        [
            f"Module, C=64, batch 4, {what}, against the literal form",
            f"{1e3 * slow:.0f}",
            versus(fast, slow),
        ]
        for what, slow, fast in zip(("forward", "with gradient"), *times.values(), strict=True)
    ]
    if not setup.quick:
        configs = [load_config(name).model for name in ("stgcn_fsd30", "stgcn_tetam_fsd30")]
        plain, attentive = (
            seconds(_train_step(MODELS.build(config).to(setup.device), (350, 25, 3), 8))
            for config in configs
        )
        cost = f"{1e3 * attentive:.0f} ({attentive / plain:.2f}x the time)"
        rows.append(["ST-GCN training step, batch 8, against none", f"{1e3 * plain:.0f}", cost])
    return table(["What", "Baseline", "Our TE-TAM"], rows)
