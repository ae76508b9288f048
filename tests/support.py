"""Helpers that several test files share."""

import socket
import subprocess
import sys
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[1]
SMALL = ROOT / "configs/ffgcan_s_3dtennis.py"
GRAPH = dict(layout="body15", mode="spatial")
NARROW = dict(graph_cfg=GRAPH, base_channels=12, num_person=1)
PLUS = dict(gcn_adaptive="init", gcn_with_res=True, tcn_type="mstcn")
BACKBONES = {
    "stgcn": dict(type="AttentiveSTGCN", **NARROW),
    "stgcn++": dict(type="AttentiveSTGCN", **NARROW, **PLUS),
    "agcn": dict(type="AttentiveAAGCN", gcn_attention=False, **NARROW),
    "ctrgcn": dict(type="CTRGCN", graph_cfg=GRAPH, channels=[8] * 10),
    "ffgcan": dict(type="FFGCAN", graph_cfg=GRAPH, channels=[8] * 7),
}


def run(*command, code=0, **options):
    """Run a command, check its exit code, and return all that it printed."""
    result = subprocess.run(
        list(map(str, command)),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        **options,
    )
    assert result.returncode == code, result.stdout[-4000:]
    return result.stdout


def python(*arguments, **options):
    return run(sys.executable, *arguments, **options)


def cli(*arguments, **options):
    output = python("-m", "mmtennis", *arguments, **options)
    assert "Traceback" not in output
    return output


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return str(probe.getsockname()[1])


def runner(folder, *options, config=SMALL, **settings):
    """A Runner for a three-epoch run in this process."""
    from mmtennis.experiments.configs import build_runner, load_config

    cfg = load_config(config, ["train_cfg.max_epochs=3", "log_level=ERROR", *options])
    cfg.merge_from_dict(dict(work_dir=str(folder), randomness=dict(seed=0)) | settings)
    return build_runner(cfg)


def build(config):
    from mmaction.registry import MODELS
    from mmengine.registry import init_default_scope

    import mmtennis.plugin  # noqa: F401

    init_default_scope("mmaction")
    return MODELS.build(config)


def scrambled(module):
    """In float64 and eval mode, with no weight or statistic left at a value that hides a fault."""
    import torch

    torch.manual_seed(0)
    for name, tensor in module.double().state_dict().items():
        if tensor.is_floating_point():
            tensor.uniform_(0.5, 1.5) if name.endswith("running_var") else tensor.normal_(0, 0.3)
    return module.eval()


def literal_tetam(module, x, pool, hidden="relu", last="sigmoid"):
    """TE-TAM's Eq. 1-5 with the weights of ``module``, building every frame's V x V topology."""
    import torch
    from torch.nn.functional import conv2d

    phi, omega = conv2d(x, *module.embed.parameters(), padding="same").chunk(2, 1)
    topology = torch.einsum("netv,netw->ntvw", phi, omega) / phi.shape[1]
    embedded = topology.mean((2, 3)) if pool == "avg" else topology.amax((2, 3))
    squeezed = getattr(torch, hidden)(module.squeeze[0](embedded))
    attention = getattr(torch, last)(module.excite(squeezed))
    return attention[:, None, :, None] * x + conv2d(x, *module.residual.parameters())


def weights(module):
    return {name: tensor.numpy() for name, tensor in module.state_dict().items()}


def batch_norm(x, w, name):
    """BatchNorm in eval mode over the first axis of ``x``."""
    keys = ("running_mean", "running_var", "weight", "bias")
    mean, var, scale, shift = (w[f"{name}.{k}"].reshape(-1, *[1] * (x.ndim - 1)) for k in keys)
    return (x - mean) / np.sqrt(var + 1e-5) * scale + shift


def conv1x1(x, weight):
    return np.tensordot(weight.reshape(weight.shape[:2]), x, 1)


def write_fsd(root, clips=20, classes=2, frames=40, clip=None):
    """Arrays in FSD-30's format: noisy copies of ``clip`` (3, T, 25, 1), or of a random pose."""
    rng = np.random.default_rng(0)
    if clip is None:
        clip = np.zeros((3, frames, 25, 1))
        clip[:, :30] = rng.uniform(0.05, 0.4, (3, 1, 25, 1))
    data = (clip * rng.normal(1, 0.05, (clips, *clip.shape))).astype(np.float32)
    root.mkdir(parents=True, exist_ok=True)
    np.save(root / "train_data.npy", data)
    np.save(root / "train_label.npy", np.arange(clips) % classes)
    np.save(root / "test_A_data.npy", data[:3])
    return data
