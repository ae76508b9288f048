"""Inference and training steps of single networks."""

from collections.abc import Callable
from functools import partial
from typing import Any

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
from mmtennis.motion.clips import ClipSpec
from mmtennis.motion.retarget import retarget
from mmtennis.simulation import simulate_rally
from mmtennis.skeletons import LAYOUTS
from mmtennis.utils.markdown import table
from mmtennis.zoo.info import ModelInfo
from mmtennis.zoo.weights import write_weights

SIZES = {"body15": 64, "coco17": 200, "ntu25": 350}
BATCH = {"body15": 16, "coco17": 4, "ntu25": 2}
OURS = {"FFGCAN": "ffgcan_tennis_mocap", "ffgcan_s": "ffgcan_s_tennis_mocap"}


def _stroke(layout: str) -> Motion:
    """One stroke of that size, with the joints that the simulator lacks put on the head."""
    motion, _ = simulate_rally(["forehand"], fps=SIZES[layout] / 2.1)
    points = retarget(motion, layout).keypoints
    points = np.where(np.isnan(points), motion.keypoints[:, :1], points)
    frames = np.minimum(np.arange(SIZES[layout]), len(points) - 1)
    return Motion(points[frames], LAYOUTS[layout].joints, motion.fps)


def _train_step(network: Any, shape: tuple[int, ...], batch: int) -> Callable[[], object]:
    optimiser = OptimWrapper(torch.optim.Adam(network.parameters()))
    samples = [ActionDataSample().set_gt_label(n % 4) for n in range(batch)]
    data = dict(inputs=list(0.2 * torch.randn(batch, 1, 1, *shape)), data_samples=samples)
    return partial(network.train().train_step, data, optimiser)


def _stock(name: str, layout: str, setup: Setup) -> tuple[Any, tuple[int, ...], list[Any]]:
    network = MODELS.build(peers.model(name, layout)).to(setup.device).eval()
    points, pipeline = _stroke(layout).keypoints, Compose(peers.pipeline(SIZES[layout], True))

    @torch.inference_mode()
    def whole() -> object:
        sample = dict(keypoint=points[None].copy(), total_frames=len(points), label=0)
        return network.test_step(pseudo_collate([pipeline(sample)]))

    @torch.inference_mode()
    def forward(count: int) -> object:
        return network(torch.randn(count, 1, 1, *points.shape, device=setup.device), stage="head")

    return network, points.shape, [whole, forward]


def _ours(name: str, layout: str, setup: Setup) -> tuple[Any, tuple[int, ...], list[Any]]:
    config = load_config(OURS[name]).model.to_dict()
    frames = SIZES[layout] if name == "FFGCAN" else config["backbone"]["num_frames"]
    config["backbone"].update(num_frames=frames, graph_cfg=dict(layout=layout, mode="spatial"))
    network, spec = MODELS.build(config).to(setup.device), ClipSpec(LAYOUTS[layout], 3, frames)
    for key, parameter in network.named_parameters():
        if key.endswith(("delta", "scale")):  # at their start of 0, a runtime could skip work
            parameter.data.fill_(0.5)
    path = setup.folder / f"{name}_{layout}.safetensors"
    write_weights(path, network.state_dict(), ModelInfo(config, spec, tuple("abcd"), ()))
    model, motion = load_model(path, device=setup.device), _stroke(layout)
    take, anchors, _ = model.find_clips(motion, None)
    clip = spec.cut(take, anchors[:1], False)
    calls = [partial(model.classify, motion), lambda count: model.predict(clip.repeat(count, 0))]
    return network, spec.shape, calls


def _gflops(network: Any, shape: tuple[int, ...], device: str) -> float:
    with sdpa_kernel(SDPBackend.MATH), FlopCounterMode(display=False) as counter, torch.no_grad():
        network.eval().backbone(torch.randn(1, 1, *shape, device=device))
    return counter.get_total_flops() / 1e9


def networks(setup: Setup) -> str:
    """Networks: milliseconds per clip (and times faster than ST-GCN), and peak MB added"""
    init_default_scope("mmaction")
    rows = []
    for layout in list(SIZES)[: 1 if setup.quick else None]:
        batch, reference = BATCH[layout], None
        for name in (*peers.BACKBONES, *OURS):
            network, shape, (whole, forward) = (_ours if name in OURS else _stock)(
                name, layout, setup
            )
            memory = [added_memory(partial(forward, 1))]
            times = [seconds(whole, 2), seconds(partial(forward, 1))]
            times.append(seconds(partial(forward, batch)) / batch)
            step = _train_step(network, shape, batch)
            memory.append(added_memory(step))
            times.append(seconds(step) / batch)
            reference = reference or times
            size = f"{sum(p.numel() for p in network.parameters()) / 1e6:.2f} M"
            cost = [size, f"{_gflops(network, shape, setup.device):.2f}"]
            where = f"{SIZES[layout]}x{shape[1]}, batch {batch}"
            rows.append([where, name, *cost, *map(versus, times, reference), *memory])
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
        [f"Module, C=64, batch 4, {what}: literal, ours", f"{1e3 * slow:.0f}", versus(fast, slow)]
        for what, slow, fast in zip(("forward", "with gradient"), *times.values(), strict=True)
    ]
    if not setup.quick:
        configs = [load_config(name).model for name in ("stgcn_fsd30", "stgcn_tetam_fsd30")]
        plain, attentive = (
            seconds(_train_step(MODELS.build(config).to(setup.device), (350, 25, 3), 8))
            for config in configs
        )
        cost = f"{1e3 * attentive:.0f} ({attentive / plain:.2f}x the time)"
        rows.append(["ST-GCN training step, batch 8: without, with", f"{1e3 * plain:.0f}", cost])
    return table(["What", "First", "Second"], rows)
