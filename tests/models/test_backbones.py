"""What holds for every backbone: graphs, mixed precision, SyncBN and users' attention modules."""

import numpy as np
import pytest
import torch
from mmaction.structures import ActionDataSample
from mmengine.model import convert_sync_batchnorm, revert_sync_batchnorm
from support import BACKBONES, build, scrambled
from torch import nn

from mmtennis import InputError
from mmtennis.engine.weights import check_tensors
from mmtennis.models.graph import build_graph
from mmtennis.skeletons import LAYOUTS


def recognizer(backbone, **settings):
    width = 48 if "base_channels" in backbone else 8
    head = dict(type="GCNHead", num_classes=2, in_channels=width)
    return build(dict(type="SkeletonRecognizer", backbone=backbone, cls_head=head, **settings))


def on_graph(name, layout):
    return build(dict(BACKBONES[name], graph_cfg=dict(layout=layout), num_frames=8))


@pytest.mark.parametrize("mode", ["spatial", "stgcn_spatial"])
@pytest.mark.parametrize(("ours", "stock"), [("ntu25", "nturgb+d"), ("coco17", "coco")])
def test_a_layout_that_mmaction_knows_has_its_graph(ours, stock, mode):
    ours, stock = (build_graph(dict(layout=layout, mode=mode)) for layout in (ours, stock))
    assert (ours.center, set(ours.inward)) == (stock.center, set(stock.inward))
    np.testing.assert_array_equal(ours.A, stock.A)


def test_ffgcan_has_the_same_bones_under_both_names_of_ntu():
    assert torch.equal(*(on_graph("ffgcan", name).stem.parents for name in ("ntu25", "nturgb+d")))


@pytest.mark.parametrize("name", BACKBONES)
def test_weights_from_when_ntu25_was_centred_on_the_pelvis_keep_their_answers(name):
    before = scrambled(on_graph(name, LAYOUTS["ntu25"].to_dict()))
    stored = {key: value for key, value in before.state_dict().items() if "parents" not in key}
    now, again = (on_graph(name, "ntu25").double().eval() for _ in range(2))
    check_tensors("old", stored, now.state_dict())
    now.load_state_dict(stored)
    again.load_state_dict(now.state_dict())  # as after fine-tuning
    x = torch.randn(1, 1, 8, 25, 3, dtype=torch.float64)
    assert torch.equal(now(x), before(x)) and torch.equal(again(x), before(x))


def test_a_stock_backbone_takes_our_layouts_in_our_recognizer():
    assert recognizer(dict(BACKBONES["stgcn"], type="STGCN")).backbone.graph.num_node == 15


@pytest.mark.parametrize("name", BACKBONES)
def test_sync_bn_keeps_the_answers(name):
    backbone = scrambled(build(dict(BACKBONES[name], num_frames=8)))
    x = torch.randn(2, 1, 8, 15, 3, dtype=torch.float64)
    expected, converted = backbone(x), convert_sync_batchnorm(backbone, "torch").eval()
    assert not any(type(m) in (nn.BatchNorm1d, nn.BatchNorm2d) for m in converted.modules())
    torch.testing.assert_close(converted(x), expected)
    torch.testing.assert_close(revert_sync_batchnorm(converted).eval()(x), expected)


@pytest.mark.parametrize("name", BACKBONES)
def test_a_whole_step_under_bfloat16_autocast_gives_a_float32_loss(name):
    model = recognizer(dict(BACKBONES[name], num_frames=8), precision="fp32")
    samples = [ActionDataSample().set_gt_label(n) for n in range(2)]
    with torch.autocast("cpu", torch.bfloat16):  # what AmpOptimWrapper does on a GPU
        loss = model.loss(torch.randn(2, 1, 1, 8, 15, 3), samples)["loss_cls"]
    assert loss.dtype == torch.float32 and loss.isfinite()


class Gate(nn.Module):
    def __init__(self, channels, num_joints, **kwargs):
        super().__init__(**kwargs)
        self.weight = nn.Parameter(torch.ones(channels, 1, num_joints))

    def forward(self, x):
        return x * self.weight


@pytest.mark.parametrize("name", ["stgcn", "agcn", "ctrgcn"])
def test_attention_is_told_only_the_sizes_that_it_takes(name):
    backbone = build(dict(BACKBONES[name], attention=dict(type=Gate)))
    for frames in (8, 20):
        backbone(torch.randn(2, 1, frames, 15, 3)).sum().backward()
    assert all(block.tcn.attention.weight.grad.any() for block in backbone.gcn)
    with pytest.raises(InputError, match="With TETAM, the backbone needs num_frames"):
        build(dict(BACKBONES[name], attention=dict(type="TETAM")))
    with pytest.raises(InputError, match=r"'Gaet' is no registered module.*custom_imports"):
        build(dict(BACKBONES[name], attention=dict(type="Gaet")))
