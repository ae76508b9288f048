"""The repairs that the tests of training do not already depend on."""

import os
import pickle

import pytest
import torch
from mmengine.logging import HistoryBuffer
from mmengine.runner import CheckpointLoader
from support import python, runner

from mmtennis import InputError, load_model
from mmtennis.upstream import checkpoints


class Call:
    def __init__(self, function, *arguments):
        self.call = function, arguments

    def __reduce__(self):
        return self.call


def test_the_plugin_imports_beside_a_transformers_that_mmaction_cannot_use(tmp_path):
    (tmp_path / "transformers.py").write_text("# none of the internals that mmaction imports")
    (tmp_path / "transformers-5.0.dist-info").mkdir()
    (tmp_path / "transformers-5.0.dist-info/METADATA").write_text(
        "Name: transformers\nVersion: 5.0\n"
    )
    script = "import mmtennis.plugin, mmaction.models as m; print(m.STGCN.__name__)"
    assert python("-c", script, cwd=tmp_path).strip() == "STGCN"


def test_a_missing_libgl_gets_its_fix(tmp_path):
    (tmp_path / "cv2.py").write_text("raise ImportError('libGL.so.1: cannot open')")
    assert "opencv-contrib-python-headless" in python(
        "-c", "import mmtennis.plugin", cwd=tmp_path, code=1
    )


@pytest.mark.parametrize("kind", ["call", "getattr"])
def test_a_checkpoint_cannot_run_code(tmp_path, monkeypatch, kind):
    monkeypatch.setenv("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD", "1")
    payload = dict(
        call=Call(os.mkdir, str(tmp_path / "ran")), getattr=Call(getattr, HistoryBuffer, "__init__")
    )
    torch.save(dict(state_dict=payload[kind]), tmp_path / "bad.pth")
    with pytest.raises(InputError, match=r"bad.pth.*never run"):
        CheckpointLoader.load_checkpoint(str(tmp_path / "bad.pth"))
    assert not (tmp_path / "ran").exists()


def test_resuming_does_not_run_a_stored_config(trained, tmp_path):
    checkpoint = torch.load(trained / "epoch_5.pth")
    checkpoint["meta"]["config"] = checkpoint["meta"]["cfg"] = (
        f"open({str(tmp_path / 'ran')!r}, 'w')"
    )
    torch.save(checkpoint, tmp_path / "epoch_5.pth")
    run = runner(tmp_path, "train_cfg.max_epochs=6", resume=True)
    run.train()
    assert run.epoch == 6 and not (tmp_path / "ran").exists()


@pytest.mark.parametrize(("part", "name"), [("backbone", "os.mkdir"), ("cls_head", "this")])
def test_a_stored_model_cannot_name_a_function_to_call(trained, tmp_path, part, name):
    checkpoint = torch.load(trained / "best.pth")
    checkpoint["meta"]["mmtennis"]["model"][part] = dict(type=name, path=str(tmp_path / "ran"))
    torch.save(checkpoint, tmp_path / "bad.pth")
    with pytest.raises(InputError, match="no registered module"):
        load_model(tmp_path / "bad.pth")
    assert not (tmp_path / "ran").exists()


def test_a_failed_save_keeps_the_old_checkpoint(tmp_path):
    path = str(tmp_path / "best.pth")
    checkpoints.runner_module.save_checkpoint(dict(epoch=1), path)
    with pytest.raises((pickle.PicklingError, AttributeError)):
        checkpoints.runner_module.save_checkpoint(dict(epoch=lambda: 2), path)
    assert torch.load(path) == dict(epoch=1) and len(list(tmp_path.iterdir())) == 1


def test_a_checkpoint_from_a_url_cannot_run_code(server, tmp_path, monkeypatch):
    monkeypatch.setenv("TORCH_HOME", str(tmp_path / "hub"))
    torch.save(dict(state_dict=Call(os.mkdir, str(tmp_path / "ran"))), server.folder / "bad.pth")
    with pytest.raises(pickle.UnpicklingError):
        CheckpointLoader.load_checkpoint(f"{server.url}/bad.pth")
    assert not (tmp_path / "ran").exists()


def test_a_run_shorter_than_its_warm_up_trains_and_resumes(simulated, tmp_path):
    runner(tmp_path, "train_cfg.max_epochs=1").train()
    run = runner(tmp_path, "train_cfg.max_epochs=3", resume=True)
    run.train()
    assert run.epoch == 3
