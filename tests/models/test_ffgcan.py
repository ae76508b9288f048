"""Each module against its equations, written out one head and one channel at a time."""

import copy

import numpy as np
import pytest
import torch
from mmaction.structures import ActionDataSample
from scipy.special import expit, softmax
from support import batch_norm, build, conv1x1, scrambled, weights
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils.flop_counter import FlopCounterMode

from mmtennis import InputError
from mmtennis.models import ACAM, GSA, MultiScaleTCN, PooledACAM
from mmtennis.skeletons import LAYOUTS

GRAPH = dict(layout="body15", mode="spatial")
TINY = dict(type="FFGCAN", graph_cfg=GRAPH, num_frames=9, channels=(8, 16), strides=(1, 2))


def sample(*shape):
    return np.random.default_rng(0).normal(size=shape)


def assert_equal(module, x, expected):
    actual = module(torch.tensor(x)[None])[0].detach().numpy()
    np.testing.assert_allclose(actual, expected, rtol=1e-9, atol=1e-10)


def test_gsa_follows_equations_10_to_14():
    heads, c_out, width, t, v = 3, 12, 8, 6, 5
    gsa = scrambled(GSA(4, c_out, torch.rand(heads, v, v), t))
    w, x = weights(gsa), sample(4, t, v)
    projected = batch_norm(conv1x1(x, w["query_key.0.weight"]), w, "query_key.1")
    projected = np.where(projected > 0, projected, 0.1 * projected)  # Eq. 11
    value = conv1x1(x, w["value.weight"]).reshape(heads, c_out, t, v)  # Eq. 10
    expected = np.zeros_like(value)
    for h in range(heads):
        maps = []
        for i in range(width):
            q, k = (
                sum(projected[c, f] * w["frame_weights"][c, f] for f in range(t))  # Eq. 12
                for c in (h * width + i, (heads + h) * width + i)
            )
            maps.append(softmax(np.outer(q, k), axis=1))
        for c in range(c_out):
            gsa_map = sum(w["expand.weight"][h, c, i] * maps[i] for i in range(width))
            expected[h, c] = value[h, c] @ (gsa_map * w["delta"][h].item() + w["apm"][h])  # 13-14
    assert_equal(gsa, x, expected)


@pytest.mark.parametrize("normalise", [False, True])
def test_acam_follows_equations_5_to_9(normalise):
    acam = scrambled(ACAM(16, heads=2, normalise=normalise))
    w, x = weights(acam), sample(2, 16, 4, 5)
    inputs = batch_norm(x.reshape(32, 20), w, "norm") if normalise else x
    expected = []
    for h, features in enumerate(inputs.reshape(2, 16, 20)):

        def layer(name, value, h=h):
            return w[f"{name}.weight"][h] @ value + w[f"{name}.bias"][h]

        q, k, low_rank = np.split(layer("query_key_value", features), 3)
        if normalise:
            q, k = 5 * q / np.linalg.norm(q, axis=0), k / np.linalg.norm(k, axis=0)
        v = w["expand.weight"][h] @ low_rank
        mixed = features.copy()
        for n in range(20):
            a = softmax([q[:, n] @ k[:, m] for m in range(20)])  # Eq. 6
            mixed[:, n] += w["scale"][h].item() * sum(a[m] * v[:, m] for m in range(20))  # Eq. 7
        hidden = np.maximum(layer("gate.0", mixed.mean(1, keepdims=True)), 0)
        expected.append(mixed * expit(layer("gate.2", hidden)))  # Eq. 8-9
    assert_equal(acam, x, np.reshape(expected, x.shape))


def test_pooled_acam_follows_equations_5_to_9_with_keys_averaged_over_time():
    acam = scrambled(PooledACAM(16, heads=2))
    w, clips = weights(acam), sample(3, 2, 16, 4, 5)
    expected = np.zeros((3, 16, 20))
    for n, h in np.ndindex(3, 2):

        def layer(name, value, h=h):
            return w[f"{name}.weight"][h] @ value + w[f"{name}.bias"][h]

        mixed = clips[n, h].reshape(16, 20).copy()
        q, (k, low_rank) = (
            layer("query", mixed),
            np.split(layer("key_value", clips[n, h].mean(1)), 2),
        )
        q, k = 5 * q / np.linalg.norm(q, axis=0), k / np.linalg.norm(k, axis=0)
        v = w["expand.weight"][h] @ low_rank
        for position in range(20):
            mixed[:, position] += w["scale"][h].item() * v @ softmax(q[:, position] @ k)  # Eq. 6-7
        hidden = np.maximum(layer("gate.0", mixed.mean(1, keepdims=True)), 0)
        expected[n] += mixed * expit(layer("gate.2", hidden))  # Eq. 8-9
    actual = acam(torch.tensor(clips)).detach()
    np.testing.assert_allclose(actual, expected.reshape(3, 1, 16, 4, 5), atol=1e-6)


def test_with_pooled_acam_the_work_is_linear_in_the_clip():
    def flops(frames):
        backbone = build({**TINY, "num_frames": frames, "acam": dict(type="PooledACAM")})
        with FlopCounterMode(display=False) as counter:
            backbone(torch.randn(1, 1, frames, 15, 3))
        return counter.get_total_flops()

    short, middle, long = map(flops, (8, 16, 24))
    assert long - middle == middle - short > 0


@pytest.mark.parametrize("acam", ["ACAM", "PooledACAM"])
def test_no_clip_changes_anothers_answer(acam):
    backbone = scrambled(build({**TINY, "acam": dict(type=acam)}))
    clips = torch.tensor(sample(3, 1, 9, 15, 3))
    torch.testing.assert_close(backbone(clips), torch.cat([backbone(c[None]) for c in clips]))


@pytest.mark.parametrize("stride", [1, 2])
def test_tcn_has_two_depthwise_filters_a_pool_and_a_pointwise_branch(stride):
    tcn = scrambled(MultiScaleTCN(8, stride))
    w, x = weights(tcn), sample(8, 11, 3)
    reduced = np.maximum(batch_norm(conv1x1(x, w["reduce.0.weight"]), w, "reduce.1"), 0)
    rows = []
    for c in range(4):
        kernel = w[f"branches.{c // 2}.weight"][c % 2].ravel()
        rows.append(np.apply_along_axis(np.correlate, 0, reduced[c], kernel, "same"))
    rows += [[reduced[c, max(t - 1, 0) : t + 2].max(0) for t in range(11)] for c in (4, 5)]
    rows += list(conv1x1(x, w["pointwise.weight"]))
    assert_equal(tcn, x, batch_norm(np.array(rows)[:, ::stride], w, "norm"))


def test_stem_fuses_joints_bones_and_motion():
    stem = scrambled(build(TINY).stem)
    w, x = weights(stem), sample(9, 15, 3)
    motion = np.concatenate([np.diff(x, axis=0), np.zeros((1, 15, 3))])
    views = dict(joint=x, bone=x - x[:, list(LAYOUTS["body15"].parents)], motion=motion)
    parts = []
    for name, view in views.items():
        standard = batch_norm(view.T.reshape(45, 9), w, f"project.{name}.0").reshape(3, 15, 9)
        parts.append(conv1x1(standard.transpose(0, 2, 1), w[f"project.{name}.1.weight"]))
    assert_equal(stem, x[None], batch_norm(np.concatenate(parts), w, "norm"))


def test_a_block_sums_three_heads_and_has_two_residuals():
    block, x = scrambled(build(TINY).gcn[0]), torch.tensor(sample(1, 8, 9, 15))
    (heads,) = block.gcn.stages
    outputs = heads.acam(heads.gsa(x))
    spatial = (block.gcn.norm(outputs[:, 0] + outputs[:, 1] + outputs[:, 2]) + x).relu()
    torch.testing.assert_close(block(x), (block.tcn(spatial) + x).relu())


@pytest.mark.parametrize("acam", ["ACAM", "PooledACAM"])
def test_the_default_has_the_papers_size_and_shape(acam):
    backbone = build(dict(type="FFGCAN", graph_cfg=GRAPH, acam=dict(type=acam)))
    assert sum(p.numel() for p in backbone.parameters()) == pytest.approx(1.33e6, rel=0.1)
    assert len(backbone.gcn) == 7
    assert backbone(torch.randn(1, 1, 64, 15, 3)).shape == (1, 1, 256, 16, 15)


@pytest.mark.parametrize(
    "change",
    [
        dict(heads="sequential"),
        dict(acam_per_head=False, embed_pose=True),
        dict(acam=dict(type="PooledACAM")),
        dict(acam=dict(type="PooledACAM"), acam_per_head=False),
        dict(acam=dict(type="PooledACAM"), heads="sequential", gsa=dict(type="GSA", dynamic=False)),
        dict(gsa=None),
        dict(acam=None),
        dict(tcn=None),
        dict(gsa=dict(type="GSA", dynamic=False)),
        dict(tcn=dict(type="MultiScaleTCN", kernels=[(3, 1), (3, 2)])),
        dict(features=["bone"]),
        dict(in_channels=2, graph_cfg=dict(layout="coco")),
        dict(graph_cfg=dict(layout=dict(base=None, left_tip="base", right_tip="base"))),
    ],
    ids=str,
)
def test_every_variant_takes_two_people_and_uses_all_its_weights(change):
    backbone = build({**TINY, **change})
    joints = backbone.graph.num_node
    output = backbone(torch.randn(3, 2, 9, joints, change.get("in_channels", 3)))
    assert output.shape == (3, 2, 16, 5, joints)
    output.sum().backward()
    assert [name for name, p in backbone.named_parameters() if p.grad is None] == []


@pytest.mark.parametrize(
    ("shape", "message"),
    [((8, 15, 3), "9 frames"), ((9, 17, 3), "15 joints.*17"), ((9, 15, 2), "3 channels")],
)
def test_a_clip_of_another_shape_names_the_setting(shape, message):
    with pytest.raises(InputError, match=message):
        build(TINY)(torch.randn(2, 1, *shape))


@pytest.mark.parametrize("bf16", [False, True])
def test_no_tensor_grows_with_the_square_of_the_clip(bf16):
    sizes = []

    class Watch(TorchDispatchMode):
        def __torch_dispatch__(self, function, types, args=(), kwargs=None):
            result = function(*args, **(kwargs or {}))
            parts = result if isinstance(result, tuple) else [result]
            sizes.extend(part.numel() for part in parts if isinstance(part, torch.Tensor))
            return result

    backbone = build({**TINY, "num_frames": 300})
    with Watch():
        with torch.autocast("cpu", enabled=bf16):
            output = backbone(torch.randn(1, 1, 300, 15, 3))
        output.sum().backward()
    assert max(sizes) <= 480 * 300 * 15


@pytest.mark.parametrize("width", [4, 12])
@pytest.mark.parametrize("depthwise", [True, False])
def test_a_narrow_network_on_long_clips_has_the_float64_gradient(width, depthwise):
    """PyTorch's fast CPU convolutions, which float64 does not use, have crashed at such sizes."""
    torch.manual_seed(0)
    parts = dict(acam=dict(type="PooledACAM"), tcn=dict(type="MultiScaleTCN", depthwise=depthwise))
    backbone = build({**TINY, **parts, "num_frames": 300, "channels": (width, 2 * width)})
    clip, gradients = torch.tensor(sample(1, 1, 300, 15, 3)), []
    for dtype in (torch.float32, torch.float64):
        loss = backbone.to(dtype)(clip.to(dtype)).square().mean()
        gradients.append(
            torch.cat([g.flatten() for g in torch.autograd.grad(loss, backbone.parameters())])
        )
    assert (gradients[0] - gradients[1]).norm() < 0.01 * gradients[1].norm()


def test_bf16_training_follows_the_float32_gradient():
    torch.manual_seed(0)
    head = dict(type="GCNHead", num_classes=2, in_channels=16)
    model = build(dict(type="SkeletonRecognizer", backbone=TINY, cls_head=head))
    for name, parameter in model.named_parameters():
        if name.endswith(("scale", "delta")):  # at their start of 0, attention has no effect
            parameter.data.fill_(2)
    clips = torch.randn(16, 1, 1, 9, 15, 3)
    samples = [ActionDataSample().set_gt_label(n % 2) for n in range(16)]
    gradients = []
    for model.precision in ("fp32", "bf16"):
        copied = copy.deepcopy(model)
        copied.loss(clips, samples)["loss_cls"].backward()
        gradients.append({name: p.grad for name, p in copied.named_parameters()})
    plain, fast = gradients
    for part in ("", "acam.query_key_value.weight", "gsa.query_key.0.weight"):
        a, b = (torch.cat([v.flatten() for k, v in g.items() if part in k]) for g in (plain, fast))
        assert torch.cosine_similarity(a, b, dim=0) > 0.95, part
        assert not torch.equal(a, b)


def test_acam_in_bf16_attends_as_in_float32():
    acam, x = scrambled(ACAM(16, heads=2)).float(), torch.tensor(sample(1, 2, 16, 4, 5)).float()
    acam.scale.data.fill_(2)
    with torch.autocast("cpu"):
        fast = acam(x)
    assert (fast - acam(x)).norm() < 0.03 * acam(x).norm()
