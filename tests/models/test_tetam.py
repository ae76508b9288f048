import copy
from itertools import product

import numpy as np
import pytest
import torch
from support import BACKBONES, batch_norm, build, conv1x1, literal_tetam, scrambled, weights

from mmtennis import InputError
from mmtennis.models import TETAM
from mmtennis.models.ctrgcn import RefinedGraphConv
from mmtennis.models.graph import with_stock_layout


@pytest.mark.filterwarnings("ignore:Using padding='same'")
@pytest.mark.parametrize("pool", ["avg", "max"])
@pytest.mark.parametrize("kernel", [*product((1, 2, 3), repeat=2), (4, 5), (5, 4), (1, 9)], ids=str)
def test_outputs_and_gradients_equal_the_literal_form(kernel, pool):
    module = scrambled(TETAM(4, 10, kernel, pool))
    x = torch.randn(2, 4, 10, 7, dtype=torch.float64, requires_grad=True)
    outputs = module(x), literal_tetam(module, x, pool)
    torch.testing.assert_close(*outputs)
    gradients = (torch.autograd.grad(o.square().sum(), [x, *module.parameters()]) for o in outputs)
    torch.testing.assert_close(*gradients)


@pytest.mark.parametrize(("hidden", "last"), [*product(("relu", "sigmoid", "tanh"), repeat=2)])
def test_it_starts_near_the_identity_and_follows_its_settings(hidden, last):
    module = TETAM(4, 16, reduction=4, hidden_activation=hidden, activation=last, embed_channels=5)
    x = torch.randn(2, 4, 16, 7)
    torch.testing.assert_close(module(x), x, atol=0.02, rtol=0)
    assert (module.embed.out_channels, module.excite.in_features) == (10, 4)
    expected = literal_tetam(scrambled(module), x.double(), "avg", hidden, last)
    torch.testing.assert_close(module(x.double()), expected)


@pytest.mark.parametrize("name", BACKBONES)
def test_it_sits_between_the_units_of_the_chosen_blocks(name):
    attention = dict(type="TETAM", blocks=[0, 4, 6])
    backbone = build(dict(BACKBONES[name], num_frames=35, attention=attention))
    backbone.init_weights()
    backbone = copy.deepcopy(backbone)
    frames = {
        n: b.tcn.attention.num_frames
        for n, b in enumerate(backbone.gcn)
        if hasattr(b.tcn, "attention")
    }
    assert frames == ({0: 35, 4: 18, 6: 9} if name == "ffgcan" else {0: 35, 4: 35, 6: 18})
    block, seen = backbone.gcn[4], {}
    block.gcn.register_forward_hook(lambda _, x, y: seen.update(spatial=y))
    block.tcn.attention.register_forward_hook(lambda _, x, y: seen.update(before=x[0], after=y))
    block.tcn.register_forward_hook(lambda _, x, y: seen.update(temporal=x[0]))
    backbone(torch.randn(2, 1, 35, 15, 3))
    assert seen["spatial"] is seen["before"] and seen["after"] is seen["temporal"]
    torch.testing.assert_close(seen["after"], seen["before"], rtol=0.02, atol=1e-4)
    with pytest.raises(InputError, match=r"built for 35 frames.*have 30"):
        backbone(torch.randn(2, 1, 30, 15, 3))


@pytest.mark.parametrize("name", ["stgcn", "stgcn++", "agcn"])
def test_without_blocks_a_backbone_is_the_stock_one(name):
    config = BACKBONES[name]
    stock = with_stock_layout(config) | dict(type=config["type"].removeprefix("Attentive"))
    stock = scrambled(build(stock))
    ours = build(dict(config, attention=dict(type="TETAM", blocks=[]))).double().eval()
    ours.load_state_dict(stock.state_dict(), strict=True)
    x = torch.randn(1, 1, 12, 15, 3, dtype=torch.float64)
    assert torch.equal(ours(x), stock(x))


def test_a_block_that_does_not_exist_is_refused():
    with pytest.raises(InputError, match="0-9"):
        build(dict(BACKBONES["stgcn"], num_frames=8, attention=dict(type="TETAM", blocks=[10])))


def test_ctrgcn_refines_each_subsets_topology_per_channel():
    unit = scrambled(RefinedGraphConv(6, 6, torch.rand(3, 5, 5)))
    w, x = weights(unit), np.random.default_rng(0).normal(size=(6, 4, 5))
    embedded = (conv1x1(x, w["embed.weight"]) + w["embed.bias"][:, None, None]).mean(1)
    a, b = embedded.reshape(2, 3, 8, 5)
    value = (conv1x1(x, w["value.weight"]) + w["value.bias"][:, None, None]).reshape(3, 6, 4, 5)
    total = np.zeros_like(x)
    for s, c in product(range(3), range(6)):
        differences = np.tanh(a[s][:, :, None] - b[s][:, None, :])
        refinement = np.tensordot(w["expand.weight"][s, c], differences, 1) + w["expand.bias"][s, c]
        total[c] += value[s, c] @ (refinement * w["alpha"] + w["adjacency"][s])
    expected = np.maximum(batch_norm(total, w, "norm") + x, 0)
    np.testing.assert_allclose(unit(torch.tensor(x)[None])[0].detach(), expected, atol=1e-10)


def test_ctrgcn_has_its_published_size():
    backbone = build(dict(type="CTRGCN", graph_cfg=dict(layout="ntu25")))
    assert sum(p.numel() for p in backbone.parameters()) == pytest.approx(1.4e6, rel=0.05)
