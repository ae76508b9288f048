"""Every backbone exports, and explains itself."""

import numpy as np
import onnx
import pytest
import torch
from mmaction.registry import MODELS
from support import BACKBONES, build, cli, python

from mmtennis import InputError, load_model
from mmtennis.motion.clips import ClipSpec
from mmtennis.report.skeletons import plot_explanation
from mmtennis.runtime.attribution import grad_cam
from mmtennis.runtime.export import export_onnx
from mmtennis.runtime.network import Network
from mmtennis.simulation import simulate_rally
from mmtennis.skeletons import LAYOUTS
from mmtennis.zoo.info import ModelInfo
from mmtennis.zoo.weights import write_weights

MOTION, _ = simulate_rally(["forehand", "serve"])


def untrained(path, name, frames=20, pool="avg"):
    attention = dict(type="TETAM", blocks=[1, 5], kernel=(2, 3), pool=pool)
    backbone = dict(BACKBONES[name], num_frames=frames, attention=attention)
    head = dict(type="GCNHead", num_classes=3, in_channels=48 if "base_channels" in backbone else 8)
    config = dict(type="SkeletonRecognizer", backbone=backbone, cls_head=head)
    torch.manual_seed(0)
    model = build(config)
    for parameter in model.parameters():
        parameter.data += 0.1 * torch.randn_like(parameter)
    for _ in range(20):  # statistics that keep the signal alive
        model.backbone(0.2 * torch.randn(2, 1, frames, 15, 3))
    spec = ClipSpec(LAYOUTS["body15"], frames=frames)
    write_weights(path, model.state_dict(), ModelInfo(config, spec, ("a", "$b^$", "c"), ()))
    return path


@pytest.mark.parametrize("name", BACKBONES)
def test_onnx_equals_pytorch_and_grad_cam_works_at_any_block(tmp_path, name):
    path = untrained(tmp_path / "model.safetensors", name, pool="max" if name == "stgcn" else "avg")
    fast, plain = load_model(path), load_model(path, backend="torch")
    assert fast.classify(MOTION).scores == pytest.approx(plain.classify(MOTION).scores, abs=1e-4)

    clips = fast.clip.cut(*fast.find_clips(MOTION, None))
    by_gradient = grad_cam(plain.network, clips, np.array([2, 2]), -1) * 15
    by_graph = fast.predict(clips)[1][:, 2]
    np.testing.assert_allclose(by_gradient * by_graph.shape[1], by_graph, rtol=1e-3, atol=1e-3)

    explanation = fast.explain(MOTION, label="$b^$", block=2)
    assert explanation.importance.shape == (32, 15) and explanation.importance.min() >= 0
    assert {block: len(w) for block, w in explanation.frame_weights.items()} == {1: 20, 5: 10}
    assert len(explanation.topology) == (7 if name == "ffgcan" else 0)
    plot_explanation(tmp_path / "explanation.png", explanation)


def test_the_graph_holds_no_matrix_of_all_positions(tmp_path):
    export_onnx(
        Network.load(untrained(tmp_path / "m.safetensors", "ffgcan", 32)), tmp_path / "m.onnx"
    )
    model = onnx.load(tmp_path / "m.onnx")
    names = [node.output[0] for node in model.graph.node if node.op_type == "Softmax"]
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    import onnxruntime

    session = onnxruntime.InferenceSession(model.SerializeToString())
    shapes = {x.shape[-2:] for x in session.run(names, {"clips": np.zeros((1, 32, 15, 3), "f4")})}
    assert max(shapes, key=np.prod) == (120, 32 * 15)


def test_loading_a_model_leaves_the_callers_arithmetic_alone():
    code = "import mmtennis, sys; mmtennis.load_model(); print(sys.float_info.min / 2 > 0)"
    assert python("-c", code).strip() == "True"


def test_an_export_carries_all_that_load_model_needs(tmp_path):
    assert "tennis.onnx" in cli("export", "tennis", cwd=tmp_path)
    exported, shipped = load_model(tmp_path / "tennis.onnx"), load_model("tennis")
    assert exported.info == shipped.info
    assert exported.classify(MOTION).scores == pytest.approx(
        shipped.classify(MOTION).scores, abs=1e-5
    )
    assert exported.explain(MOTION).label == shipped.explain(MOTION).label


def test_an_export_of_a_window_model_cannot_explain(tmp_path):
    cli("export", "stgcn_s_tetam_thetis12", cwd=tmp_path)
    with pytest.raises(InputError, match="needs the checkpoint"):
        load_model(tmp_path / "stgcn_s_tetam_thetis12.onnx").explain(MOTION)


class Recurrent(torch.nn.Module):
    """A user's backbone with no graph and no blocks, and an argument that names no module."""

    def __init__(self, act):
        super().__init__()
        self.gru = torch.nn.GRU(45, 8, batch_first=True)

    def forward(self, x):
        return self.gru(x.flatten(0, 1).flatten(2))[0].transpose(1, 2)[:, None, :, :, None]


def test_a_users_backbone_loads_once_it_is_imported_and_is_never_cached(tmp_path, monkeypatch):
    head = dict(type="GCNHead", num_classes=3, in_channels=8)
    config = dict(
        type="SkeletonRecognizer", backbone=dict(type="Recurrent", act="own"), cls_head=head
    )
    info = ModelInfo(
        config, ClipSpec(LAYOUTS["body15"], frames=8), tuple("abc"), (), imports=("lab",)
    )
    with monkeypatch.context() as registered:
        registered.setitem(MODELS.module_dict, "Recurrent", Recurrent)
        write_weights(path := tmp_path / "own.safetensors", build(config).state_dict(), info)
        fast, plain = load_model(path), load_model(path, backend="torch")
        with pytest.raises(InputError, match="keep their frames and joints"):
            plain.explain(MOTION)
    assert fast.classify(MOTION).scores == pytest.approx(plain.classify(MOTION).scores, abs=1e-4)
    assert [stroke.label for stroke in fast.analyze(MOTION).strokes]
    with pytest.raises(InputError, match=r"'Recurrent' is no registered module.*--import lab"):
        load_model(path)


def test_a_gpu_gets_larger_batches_than_a_cpu_and_the_same_answers(monkeypatch):
    model = load_model("ffgcan_tennis_mocap", backend="torch")
    clips = np.random.default_rng(0).normal(0, 0.1, (20, *model.clip.shape)).astype("f4")
    sizes = []
    model.runtime.register_forward_pre_hook(lambda _, inputs: sizes.append(len(inputs[0])))
    expected, _ = model.predict(clips)
    monkeypatch.setattr(type(model.runtime), "on_cpu", False)
    np.testing.assert_allclose(model.predict(clips)[0], expected, atol=1e-5)
    assert sizes == [17, 3, 20]
