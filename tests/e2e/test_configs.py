"""Every shipped config, and every row of the TE-TAM paper's tables, builds and steps."""

import re

import numpy as np
import pytest
import torch
from mmaction.structures import ActionDataSample
from mmengine.optim import build_optim_wrapper
from support import ROOT, build, literal_tetam, python, runner, scrambled, write_fsd

from mmtennis import InputError, config_path
from mmtennis.experiments.configs import load_config
from mmtennis.motion.clips import ClipSpec

CONFIGS = sorted(path for path in (ROOT / "configs").rglob("*.py") if "_base_" not in path.parts)
TABLE_4 = [f"{name}{part}_fsd30" for name in ("stgcn", "agcn", "ctrgcn") for part in ("", "_tetam")]
ROWS = re.findall(
    r"^\| \d.*\| `(\S+)` \| (?:`(.*)`)? ?\|$", (ROOT / "docs/te-tam.md").read_text(), re.M
)


def step(cfg, frames=None):
    spec = ClipSpec.from_dict(cfg.train_dataloader.dataset.get("clip", dict(layout="ntu25")))
    if frames and spec.frames > frames and "num_frames" in cfg.model.backbone:
        cfg.model.backbone.num_frames = frames
    model = build(cfg.model)
    shape = (min(spec.frames, frames or spec.frames), *spec.shape[1:])
    samples = [ActionDataSample().set_gt_label(n) for n in range(2)]
    before = model.cls_head.fc.weight.clone()
    batch = dict(inputs=list(torch.randn(2, 1, 1, *shape)), data_samples=samples)
    assert model.train_step(batch, build_optim_wrapper(model, cfg.optim_wrapper))["loss"].isfinite()
    assert not torch.equal(before, model.cls_head.fc.weight)
    return model


@pytest.mark.parametrize("path", CONFIGS, ids=lambda path: path.stem)
def test_a_config_steps(path):
    step(load_config(path), frames=64)


def test_the_docs_list_every_row_of_tables_1_to_3():
    assert len(ROWS) == 8 + 9 + 8 and len(set(ROWS)) == len(ROWS) - 2  # G is (1, 1); I is (3, 3)


@pytest.mark.filterwarnings("ignore:Using padding='same'")
@pytest.mark.parametrize(("config", "options"), sorted(set(ROWS)))
def test_a_row_of_the_papers_tables_steps(config, options):
    cfg = load_config(config, options.split())
    model, settings = step(cfg, frames=16), cfg.model.backbone.attention
    chosen = [n for n, block in enumerate(model.backbone.gcn) if hasattr(block.tcn, "attention")]
    assert chosen == list(settings.get("blocks", range(10)))
    module = model.backbone.gcn[chosen[0]].tcn.attention
    assert module.kernel == tuple(settings.get("kernel", (3, 3)))
    assert module.excite.in_features == module.num_frames // settings.get("reduction", 2)
    hidden, last = settings.get("hidden_activation", "relu"), settings.get("activation", "sigmoid")
    x = torch.randn(2, module.embed.in_channels, module.num_frames, 25, dtype=torch.float64)
    expected = literal_tetam(scrambled(module), x, settings.get("pool", "avg"), hidden, last)
    torch.testing.assert_close(module(x), expected)


@pytest.mark.parametrize("name", TABLE_4)
def test_table_4_trains_and_tests_on_the_real_clip_in_fsd_format(real, name, tmp_path):
    write_fsd(tmp_path, clips=12, clip=np.load(real("skating") / "fsd_sample.npy"))
    options = [f"dataset.root={tmp_path}", "dataset.indices=2", "train_dataloader.num_workers=0"]
    options += ["train_cfg.max_epochs=1"]
    runner(tmp_path, *options, config=name).train()
    assert (
        "stroke/top1"
        in runner(tmp_path, *options, config=name, load_from=str(tmp_path / "best.pth")).test()
    )


@pytest.mark.parametrize(
    ("name", "epochs", "warm_up"), [("stgcn", 90, 0), ("agcn", 100, 50), ("ctrgcn", 65, 10)]
)
def test_table_4_has_the_papers_schedules(name, epochs, warm_up, tmp_path):
    write_fsd(tmp_path)
    run = runner(
        tmp_path,
        f"dataset.root={tmp_path}",
        f"train_cfg.max_epochs={epochs}",
        config=f"{name}_fsd30",
    )
    assert load_config(f"{name}_tetam_fsd30").train_cfg.max_epochs == epochs
    assert len(run.train_dataloader) == 1
    run.optim_wrapper = run.build_optim_wrapper(run.optim_wrapper)
    schedulers, rates = run.build_param_scheduler(run.param_schedulers), []
    for _ in range(epochs):  # one batch each
        rates += run.optim_wrapper.get_lr()["lr"]
        run.optim_wrapper.step()
        for scheduler in schedulers:
            scheduler.step()
    assert rates[0] == pytest.approx(0.005 if warm_up else 0.05) and rates[-1] < 1e-3
    assert rates[warm_up] == pytest.approx(0.05)


def test_the_papers_3dtennis_config_trains_through_the_tool(simulated, tmp_path):
    few = [
        "train_cfg.max_epochs=1",
        *(f"{s}_dataloader.dataset.indices=2" for s in ("train", "val")),
    ]
    python(
        ROOT / "tools/train.py",
        ROOT / "configs/ffgcan_3dtennis.py",
        "--cfg-options",
        *few,
        cwd=tmp_path,
    )
    assert (tmp_path / "work_dirs/ffgcan_3dtennis/best.pth").is_file()


@pytest.mark.parametrize("path", CONFIGS, ids=lambda path: path.stem)
def test_a_config_inherits_from_no_other_model_or_dataset(path):
    def subject(config):
        cfg = load_config(config)
        backbone = cfg.model.backbone.type
        return backbone, cfg.train_dataloader.dataset.type

    bases = re.findall(r'"(.+?\.py)"', re.search(r"_base_ = \[.*?]", path.read_text(), re.S)[0])
    whole = [path.parent / base for base in bases if "_base_" not in base]
    assert {subject(base) for base in whole} <= {subject(path)}


def test_an_unknown_config_lists_the_shipped_ones():
    with pytest.raises(InputError, match="ffgcan_thetis"):
        config_path("ffgcan")
