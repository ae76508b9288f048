"""Training and testing through MMAction2's own scripts and MMEngine's Runner."""

import json
import os
import shutil
import sys

import numpy as np
import pytest
import torch
from support import ROOT, SMALL, free_port, python, run, runner

from mmtennis import InputError
from mmtennis.evaluation import Predictions
from mmtennis.experiments.scripts import stock_script


def state(path):
    return torch.load(path)["state_dict"]


def test_a_run_learns_and_leaves_its_results(trained):
    metrics = json.loads((trained / "test_metrics.json").read_text())
    assert metrics["stroke"]["count"] == 8 and metrics["stroke"]["top1"] >= 0.75
    for name in ("curves", "val_confusion", "test_confusion"):
        assert (trained / f"{name}.png").read_bytes().startswith(b"\x89PNG")
    assert sorted(path.name for path in trained.glob("*.pth")) == [
        "best.pth",
        "epoch_10.pth",
        "epoch_5.pth",
    ]


def test_the_untouched_scripts_train_resume_and_test_on_real_tennis_mocap(real, tmp_path):
    config, work = ROOT / "configs/ffgcan_tennis_mocap.py", ("--work-dir", tmp_path)
    options = dict(
        env={**os.environ, "MMTENNIS_DATA": str(real("tennis_mocap").parent)}, cwd=tmp_path
    )
    few = [f"{name}_dataloader.dataset.indices=4" for name in ("train", "val", "test")]
    train = (stock_script("train"), config, *work)
    python(*train, "--cfg-options", "train_cfg.max_epochs=1", *few, **options)
    log = python(
        *train, "--resume", "--amp", "--cfg-options", "train_cfg.max_epochs=2", *few, **options
    )
    assert "resumed epoch: 1" in log and "Epoch(train) [2]" in log
    log = python(
        stock_script("test"), config, tmp_path / "best.pth", *work, "--cfg-options", *few, **options
    )
    assert "recording/top1" in log


def test_a_resumed_run_equals_an_unbroken_one_even_after_a_move(simulated, tmp_path):
    options = ["default_hooks.checkpoint.interval=1", "train_cfg.val_interval=1"]
    options += ["default_hooks.checkpoint.select=stroke/top1"]
    runner(tmp_path / "whole", *options).train()
    moved = shutil.copytree(tmp_path / "whole", tmp_path / "moved")
    (moved / "epoch_3.pth").unlink()
    runner(moved, *options, resume=True, randomness=dict(seed=None)).train()
    for name in ("epoch_3.pth", "best.pth"):
        torch.testing.assert_close(
            state(moved / name), state(tmp_path / "whole" / name), rtol=0, atol=0
        )
    assert (moved / "curves.json").read_text() == (tmp_path / "whole/curves.json").read_text()


def test_the_best_epoch_is_the_latest_with_the_top_validation_score(simulated, tmp_path):
    run = runner(
        tmp_path,
        "train_cfg.max_epochs=4",
        "train_cfg.val_interval=1",
        "default_hooks.checkpoint.select=x",
    )
    scores = iter([0.5, 0.9, 0.9, 0.7])
    run.val_evaluator.evaluate = lambda _: dict(x=next(scores))
    run.train()
    assert torch.load(tmp_path / "best.pth")["meta"]["epoch"] == 3


def test_two_processes_train_and_test_like_one(simulated, tmp_path):
    env = {**os.environ, "PYTHON": sys.executable, "PORT": free_port()}
    work = ("--work-dir", tmp_path)
    short = ("--cfg-options", "train_cfg.max_epochs=3", "sync_bn=torch")
    log = run("bash", ROOT / "tools/dist_train.sh", SMALL, 2, *work, *short, env=env)
    assert "GPU number: 2" in log and "sync_bn needs GPUs" in log
    odd = "test_dataloader.dataset.indices=7"  # so that one rank is padded
    env["PORT"] = free_port()
    run(
        "bash",
        ROOT / "tools/dist_test.sh",
        SMALL,
        tmp_path / "best.pth",
        2,
        *work,
        "--cfg-options",
        odd,
        env=env,
    )
    runner(tmp_path / "single", odd, load_from=str(tmp_path / "best.pth")).test()
    two, one = (
        Predictions.load(f / "test_predictions.npz") for f in (tmp_path, tmp_path / "single")
    )
    assert len(two) == 7 and two.recordings.tolist() == one.recordings.tolist()
    np.testing.assert_allclose(two.scores, one.scores, atol=1e-6)


def test_tensorboard_by_config(simulated, tmp_path):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    visualizer = dict(name=tmp_path.name, vis_backends=[dict(type="TensorboardVisBackend")])
    runner(tmp_path, visualizer=visualizer).train()
    events = EventAccumulator(str(next(tmp_path.glob("*/vis_data")))).Reload()
    assert {"loss", "stroke/top1"} <= set(events.Tags()["scalars"])


def test_a_compiled_backbone_is_traced_once_and_keeps_its_keys(simulated, trained, tmp_path):
    graphs = []
    run = runner(tmp_path, "train_cfg.val_begin=9")
    run.register_hook(dict(type="CompileBackboneHook", backend=lambda g, _: graphs.append(g) or g))
    run.train()
    assert len(graphs) == 1
    assert state(tmp_path / "best.pth").keys() == state(trained / "best.pth").keys()


def spoil(sample_field):
    def transform(batch):
        batch["keypoint"][0] = sample_field
        return batch

    return transform


def test_nan_in_a_clip_stops_the_run_before_any_checkpoint(simulated, tmp_path):
    run = runner(tmp_path)
    run.train_dataloader.dataset.pipeline = spoil(np.nan)
    with pytest.raises(InputError, match=r"3dtennis/tp\d_\w+.c3d at .* s: the clip holds NaN"):
        run.train()
    assert not list(tmp_path.glob("*.pth"))


@pytest.mark.parametrize(("loader", "label"), [("train_dataloader", -100), ("val_dataloader", 4)])
def test_a_label_out_of_range_names_its_sample(simulated, tmp_path, loader, label):
    run = runner(tmp_path)
    sample = getattr(run, loader).dataset.data_list[2]
    sample["label"] = label
    with pytest.raises(InputError, match=f"{sample['origin']}: the label {label}"):
        run.train()


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("model.cls_head.num_classes=5", "num_classes is 5"),
        ("model.backbone.graph_cfg.layout=body15", "15 joints.*have 16"),
        ("val_dataloader.dataset.split.seed=1", "both the training and the validation"),
        ("val_dataloader.dataset.clip.window=1,1", "differ in dataset.clip"),
    ],
)
def test_a_config_that_contradicts_itself_is_refused(simulated, tmp_path, option, message):
    with pytest.raises(InputError, match=message):
        runner(tmp_path, option).train()


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("model.backbone.acam_per_head=True", "lacks backbone.gcn.0"),
        ("model.backbone.embed_pose=False", "unknown backbone.embeddings.0.joint"),
        ("model.backbone.channels=32,48,96", r"2.joint shaped \(64, 1, 16\), not \(48, 1, 16\)"),
        ("dataset.classes=backhand,forehand,forehand_volley,backhand_volley", "classes"),
        ("dataset.clip.window=1,1", "clip.window"),
        ("dataset.split.seed=1", "trained on 1 of the test players"),
    ],
)
def test_a_checkpoint_that_does_not_fit_is_not_scored(trained, tmp_path, option, message):
    with pytest.raises(InputError, match=message):
        runner(tmp_path, option, load_from=str(trained / "best.pth")).test()


def test_the_tools_exit_with_the_message_alone(trained, tmp_path):
    config = ROOT / "configs/stgcn_3dtennis.py"
    log = python(
        ROOT / "tools/test.py", config, trained / "best.pth", "--work-dir", tmp_path, code=1
    )
    assert "does not fit the config's model" in log and "Traceback" not in log


def test_fine_tuning_keeps_the_backbone_and_remembers_who_was_seen(trained, tmp_path):
    options = [
        "dataset.classes=backhand,forehand",
        "model.cls_head.num_classes=2",
        "dataset.split.seed=1",
    ]
    options += ["model.backbone.attention.type=TETAM", "optim_wrapper.optimizer.lr=0"]
    runner(tmp_path, *options, load_from=str(trained / "best.pth")).train()
    before, after = state(trained / "best.pth"), state(tmp_path / "best.pth")
    assert torch.equal(before["backbone.embeddings.0.joint"], after["backbone.embeddings.0.joint"])
    assert after["cls_head.fc.weight"].shape[0] == 2
    with pytest.raises(InputError, match="trained on 1 of the test players"):
        runner(tmp_path, *options, load_from=str(tmp_path / "best.pth")).test()


def test_init_cfg_is_guarded_like_load_from(trained, tmp_path):
    start = dict(type="Pretrained", checkpoint=str(trained / "best.pth"), prefix="backbone")
    model = dict(backbone=dict(init_cfg=start))
    with pytest.raises(InputError, match="does not fit"):
        runner(tmp_path, "model.backbone.channels=32,48,96", model=model).train()
    runner(tmp_path, "dataset.split.seed=1", model=model).train()
    with pytest.raises(InputError, match="trained on 1 of the test players"):
        runner(tmp_path, "dataset.split.seed=1", load_from=str(tmp_path / "best.pth")).test()


def test_resuming_before_the_first_checkpoint_still_fine_tunes(trained, tmp_path):
    config = tmp_path / "tune.py"
    config.write_text(f"_base_ = [{str(SMALL)!r}]\nload_from = {str(trained / 'best.pth')!r}")
    short = ("--cfg-options", "train_cfg.max_epochs=3")
    log = python(stock_script("train"), config, "--resume", *short, cwd=tmp_path)
    assert f"Load checkpoint from {trained}" in log and "Epoch(train) [1]" in log


def test_a_used_folder_is_neither_overwritten_nor_resumed_with_another_split(trained, tmp_path):
    folder = shutil.copytree(trained, tmp_path / "used")
    with pytest.raises(InputError, match="Resume with its own split"):
        runner(folder, "dataset.split.seed=1", resume=True).train()
    runner(folder).train()
    assert (folder / "earlier_run/best.pth").read_bytes() == (trained / "best.pth").read_bytes()
    assert not list(folder.glob("test_*")) and not (folder / "epoch_10.pth").exists()


def test_workers_augment_each_epoch_differently(simulated, tmp_path):
    options = ["train_dataloader.num_workers=1", "train_dataloader.sampler.shuffle=False"]
    loader = runner(tmp_path, *options).train_dataloader
    assert not torch.equal(*(next(iter(loader))["inputs"][0] for _ in range(2)))
