"""What our runs guarantee, also from a flattened config of 0.1, which names no ``runner_type``."""

import multiprocessing
import os
import pickle
import shutil

import pytest
import torch
from filelock import FileLock
from mmengine.config import Config, ConfigDict
from mmengine.device import utils as device_utils
from mmengine.logging import HistoryBuffer
from mmengine.runner import Runner
from support import ROOT, SMALL, python, runner

from mmtennis import InputError, load_model
from mmtennis.engine.loading import read_checkpoint
from mmtennis.experiments.configs import load_config

ONE = "train_cfg.max_epochs=1"


class Call:
    def __init__(self, function, *arguments):
        self.call = function, arguments

    def __reduce__(self):
        return self.call


def released(folder, *options, **settings):
    """MMEngine's own Runner with our hooks, as the untouched scripts build for such a config."""
    cfg = load_config(SMALL, ["train_cfg.max_epochs=3", "log_level=ERROR", *options])
    cfg.pop("runner_type")
    cfg.merge_from_dict(dict(work_dir=str(folder), experiment_name=os.urandom(4).hex(), **settings))
    return Runner.from_cfg(cfg)


@pytest.fixture(params=[runner, released])
def start(request, simulated):
    return request.param


def test_with_the_stock_ema_hook_the_model_to_use_is_the_average(simulated, tmp_path):
    hooks = [dict(type="EMAHook", momentum=0.1, update_buffers=True)]
    run = runner(tmp_path, ONE, "train_dataloader.batch_size=8", custom_hooks=hooks)
    last = run.train().cls_head.fc.weight
    (hook,) = (hook for hook in run.hooks if type(hook).__name__ == "EMAHook")
    used = load_model(tmp_path / "best.pth").network.recognizer.cls_head.fc.weight
    assert torch.equal(used, hook.ema_model.module.cls_head.fc.weight)
    assert not torch.equal(used, last)


@pytest.mark.parametrize("kind", ["call", "getattr"])
def test_a_checkpoint_cannot_run_code(start, tmp_path, monkeypatch, kind):
    monkeypatch.setenv("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD", "1")
    payload = dict(
        call=Call(os.mkdir, str(tmp_path / "ran")), getattr=Call(getattr, HistoryBuffer, "__init__")
    )
    torch.save(dict(state_dict=payload[kind]), bad := str(tmp_path / "bad.pth"))
    with pytest.raises(InputError, match=r"bad.pth.*never run"):
        start(tmp_path, load_from=bad).test()
    assert not (tmp_path / "ran").exists()


def test_a_checkpoint_from_a_url_cannot_run_code(simulated, server, tmp_path, monkeypatch):
    monkeypatch.setenv("TORCH_HOME", str(tmp_path / "hub"))
    torch.save(dict(state_dict=Call(os.mkdir, str(tmp_path / "ran"))), server.folder / "bad.pth")
    pretrained = dict(type="Pretrained", checkpoint=f"{server.url}/bad.pth")
    with pytest.raises(InputError, match="never run"):
        runner(tmp_path, model=dict(backbone=dict(init_cfg=pretrained))).train()
    assert not (tmp_path / "ran").exists()
    with pytest.raises(InputError, match="the download failed"):
        read_checkpoint(f"{server.url}/absent.pth")


def test_stock_training_state_is_read_and_nothing_stays_allowed(tmp_path):
    allowed = set(torch.serialization.get_safe_globals())
    torch.save(dict(log=HistoryBuffer([1.0], [1]), cfg=ConfigDict(a=1)), tmp_path / "stock.pth")
    checkpoint = read_checkpoint(tmp_path / "stock.pth")
    assert checkpoint["log"].mean() == 1 and checkpoint["cfg"].a == 1
    assert set(torch.serialization.get_safe_globals()) == allowed


def test_resuming_does_not_run_a_stored_config(start, trained, tmp_path):
    checkpoint = torch.load(trained / "epoch_5.pth")
    checkpoint["meta"]["config"] = checkpoint["meta"]["cfg"] = (
        f"open({str(tmp_path / 'ran')!r}, 'w')"
    )
    torch.save(checkpoint, tmp_path / "epoch_5.pth")
    run = start(tmp_path, "train_cfg.max_epochs=6", resume=True)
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


def test_a_failed_save_keeps_the_old_checkpoint(start, tmp_path, monkeypatch):
    run = start(tmp_path)
    run.train()
    before = (tmp_path / "best.pth").read_bytes()

    def cut_off(self, content, path):
        with open(path, "wb") as file:  # noqa: PTH123
            file.write(content[:99])
        raise pickle.PicklingError

    monkeypatch.setattr("mmengine.fileio.LocalBackend.put", cut_off)
    with pytest.raises(pickle.PicklingError):
        run.save_checkpoint(str(tmp_path), "best.pth")
    assert (tmp_path / "best.pth").read_bytes() == before and not list(tmp_path.glob(".*.pth"))


def test_the_highest_epoch_is_resumed_whatever_the_file_times(start, trained, tmp_path):
    folder = shutil.copytree(trained, tmp_path / "copy")
    os.utime(folder / "epoch_10.pth", (0, 0))
    run = start(folder, "train_cfg.max_epochs=10", resume=True)
    run.train()
    assert run._load_from == str(folder / "epoch_10.pth")


def test_resuming_an_earlier_epoch_moves_the_later_ones_aside(trained, tmp_path):
    folder = shutil.copytree(trained, tmp_path / "copy")
    earlier = str(folder / "epoch_5.pth")
    runner(folder, "train_cfg.max_epochs=6", resume=True, load_from=earlier).train()
    assert [path.name for path in (folder / "earlier_run").iterdir()] == ["epoch_10.pth"]


def test_a_second_run_in_a_busy_folder_is_refused_and_changes_nothing(start, tmp_path):
    def second():
        FileLock._instances.clear()  # a fork would count as the holder of the lock
        with pytest.raises(InputError, match="another run is training there"):
            start(tmp_path, "optim_wrapper.optimizer.lr=0.5").train()

    first, codes = start(tmp_path), []

    def interrupt(_):
        process = multiprocessing.get_context("fork").Process(target=second)
        process.start()
        process.join()
        codes.append(process.exitcode)

    first.hooks[-1].before_val = interrupt
    first.train()
    (config,) = tmp_path.glob("*.py")
    assert codes == [0] and config.read_text() == torch.load(tmp_path / "best.pth")["meta"]["cfg"]


def test_each_runs_config_stays_beside_its_weights(simulated, tmp_path):
    (tmp_path / "notes.py").write_text("# mine")
    for rate in (0.1, 0.2):
        runner(tmp_path, ONE, f"optim_wrapper.optimizer.lr={rate}").train()
    runner(tmp_path, load_from=str(tmp_path / "best.pth")).test()
    for folder, rate in ((tmp_path / "earlier_run", 0.1), (tmp_path, 0.2)):
        assert Config.fromfile(folder / "config.py").optim_wrapper.optimizer.lr == rate
    assert (tmp_path / "notes.py").exists()


def test_a_config_that_lies_in_the_work_folder_is_not_overwritten(simulated, tmp_path):
    (tmp_path / "config.py").write_text(text := f"_base_ = [{str(SMALL)!r}]")
    runner(tmp_path, ONE, config=tmp_path / "config.py").train()
    assert (tmp_path / "config.py").read_text() == text


def test_a_run_shorter_than_its_warm_up_trains_and_resumes(simulated, tmp_path):
    runner(tmp_path, ONE).train()
    run = runner(tmp_path, "train_cfg.max_epochs=3", resume=True)
    run.train()
    assert run.epoch == 3


def test_where_mmengine_picks_apples_gpu_the_run_stays_on_the_cpu(simulated, tmp_path, monkeypatch):
    monkeypatch.setattr(device_utils, "DEVICE", "mps")  # any tensor that is sent there fails here
    amp = "optim_wrapper.type=AmpOptimWrapper"
    runner(tmp_path, ONE, amp).train()
    runner(tmp_path, "train_cfg.max_epochs=2", amp, resume=True).train()
    assert runner(tmp_path, load_from=str(tmp_path / "best.pth")).test()["stroke/top1"] >= 0


def test_amp_in_bfloat16_casts_the_backbone_on_a_cpu(simulated, tmp_path):
    amp = dict(type="AmpOptimWrapper", dtype="bfloat16", loss_scale="dynamic")
    run, kinds = runner(tmp_path, ONE, "model.precision=fp32", optim_wrapper=amp), set()
    run.model.backbone.register_forward_hook(lambda m, _, y: kinds.add((m.training, y.dtype)))
    run.train()
    assert kinds == {(True, torch.bfloat16), (False, torch.float32)}


def test_our_tools_give_a_released_config_the_whole_runner(simulated, tmp_path):
    cfg = load_config(SMALL, [ONE])
    cfg.pop("runner_type")
    cfg.default_hooks.pop("visualization")
    cfg.dump(tmp_path / "flat.py")
    python(ROOT / "tools/train.py", "flat.py", "--amp", cwd=tmp_path)
    pictures = ("--show-dir", "shown", "--interval", 4)
    python(ROOT / "tools/test.py", "flat.py", "work_dirs/flat/best.pth", *pictures, cwd=tmp_path)
    assert sorted(path.name for path in tmp_path.glob("shown/*")) == ["00000.png", "00004.png"]
