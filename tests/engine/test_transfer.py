"""Fine-tuning from weights of another skeleton."""

import pytest
import torch
from support import BACKBONES, build, runner

from mmtennis import InputError


def stock_checkpoint(path, name, layout, cfg=True, **changes):
    """As MMAction2's zoo has them: two people, 60 classes, and the config as text."""
    backbone = BACKBONES[name] | dict(graph_cfg=dict(layout=layout), num_person=2) | changes
    backbone["type"] = backbone["type"].removeprefix("Attentive")
    head = dict(type="GCNHead", num_classes=60, in_channels=4 * backbone["base_channels"])
    model = build(dict(type="RecognizerGCN", backbone=backbone, cls_head=head))
    model.init_weights()
    state = {k: v + 0.01 if v.is_floating_point() else v for k, v in model.state_dict().items()}
    meta = dict(cfg=f"model = dict(graph_cfg=dict(layout={layout!r}))") if cfg else {}
    torch.save(dict(state_dict=state, meta=meta), path)
    return state


def loaded(folder, name, layout, *options, init_cfg=None, **settings):
    """The weights that a run starts training from, and its report."""
    backbone = BACKBONES[name] | dict(_delete_=True, graph_cfg=dict(layout=layout))
    model = dict(backbone=dict(backbone, init_cfg=init_cfg), cls_head=dict(in_channels=48))
    run = runner(folder, "train_cfg.max_epochs=0", *options, model=model, **settings)
    run.train()
    return run.model.state_dict(), (folder / "weights_left_out.txt").read_text()


@pytest.mark.parametrize("route", ["load_from", "init_cfg"])
@pytest.mark.parametrize("name", ["stgcn++", "agcn"])
def test_ntu_weights_start_a_tennis_model_and_the_rest_is_listed(simulated, tmp_path, name, route):
    stored = stock_checkpoint(path := str(tmp_path / "ntu.pth"), name, "nturgb+d")
    start = path if route == "load_from" else dict(type="Pretrained", checkpoint=path)
    start = start if route == "load_from" else dict(start, prefix="backbone")
    state, report = loaded(tmp_path / "run", name, "body15_racket", **{route: start})
    listed = {line.split()[0] for line in report.splitlines()[1:]}
    keys = {key for key in state if route == "load_from" or key.startswith("backbone.")}
    assert listed == {key for key in keys if stored[key].shape != state[key].shape}
    assert all(torch.equal(state[key], stored[key]) for key in keys - listed)
    assert "backbone.gcn.0.gcn.A (3, 16, 16): for another skeleton" in report
    assert f"Loaded {len(keys - listed)} of {len(keys)} tensors" in report


@pytest.mark.parametrize("cfg", [True, False])
@pytest.mark.parametrize(("layout", "kept"), [("ntu25", True), ("body25", False)])
def test_a_graph_is_kept_only_if_it_joins_the_same_joints(simulated, tmp_path, layout, kept, cfg):
    stored = stock_checkpoint(path := str(tmp_path / "ntu.pth"), "stgcn++", "nturgb+d", cfg)
    state, report = loaded(tmp_path / "run", "stgcn++", layout, load_from=path)
    for key in ("backbone.gcn.0.gcn.A", "backbone.data_bn.running_mean"):
        assert torch.equal(state[key], stored[key]) == kept == (key not in report)


def test_another_width_is_still_refused(simulated, tmp_path):
    stock_checkpoint(path := str(tmp_path / "ntu.pth"), "stgcn++", "nturgb+d", base_channels=24)
    with pytest.raises(InputError, match="does not fit the config's model"):
        loaded(tmp_path / "run", "stgcn++", "body15_racket", load_from=path)


def test_our_own_weights_move_to_another_skeleton(trained, tmp_path):
    options = ["dataset.clip.layout=body14", "model.backbone.graph_cfg.layout=body14"]
    runner(
        tmp_path, *options, "train_cfg.max_epochs=1", load_from=str(trained / "best.pth")
    ).train()
    report = (tmp_path / "weights_left_out.txt").read_text()
    assert "gsa.apm (3, 14, 14): for another skeleton" in report and "cls_head" not in report
