"""The built wheel, outside the checkout, and the demo and benchmark that ship in it."""

import json
import os
import shutil
import sys
import tomllib
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet
from support import ROOT, python, run


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder with the wheel that the sdist builds, unpacked as pip would."""
    folder = tmp_path_factory.mktemp("install")
    junk = shutil.ignore_patterns(
        ".*", "*.egg-info", "build", "dist", "data", "work_dirs", "results"
    )
    python(
        "-m",
        "build",
        "--no-isolation",
        "--outdir",
        folder,
        shutil.copytree(ROOT, folder / "source", ignore=junk),
    )
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


def test_the_wheel_holds_what_mim_looks_for_and_no_tests(installed):
    assert {path.name.partition("-")[0] for path in installed.iterdir()} == {"mmtennis"}
    for name in (
        "tools/train.py",
        "tools/test.py",
        "configs/ffgcan_3dtennis.py",
        "model-index.yml",
    ):
        assert (installed / "mmtennis/.mim" / name).is_file()
    assert (installed / "mmtennis/datasets/checksums/thetis.sha256").is_file()


def test_the_demo_runs_from_the_wheel(installed, tmp_path):
    options = dict(cwd=tmp_path, env={**os.environ, "PYTHONPATH": str(installed)})
    output = python(installed / "mmtennis/.mim/tools/demo.py", **options)
    assert str(installed / "mmtennis/.mim/configs") in output and "simulated" in output
    results = tmp_path / "work_dirs/demo"
    assert json.loads((results / "test_metrics.json").read_text())["stroke"]["top1"] > 0.9
    assert len(json.loads((results / "simulated_rally.json").read_text())["strokes"]) == 12


def test_a_users_config_inherits_from_the_wheel_without_importing_it_first(installed, tmp_path):
    (tmp_path / "mine.py").write_text(
        '_base_ = [__import__("mmtennis").config_path("stgcn_thetis")]'
    )
    script = "from mmengine import Config; print(Config.fromfile('mine.py').train_dataloader)"
    assert "THETISDataset" in python(
        "-c", script, cwd=tmp_path, env={**os.environ, "PYTHONPATH": str(installed)}
    )


@pytest.mark.skipif(not find_spec("mim"), reason="needs openmim, which make install adds")
def test_mim_trains_a_shipped_config_by_name(simulated, tmp_path):
    mim, short = Path(sys.executable).with_name("mim"), ("--cfg-options", "train_cfg.max_epochs=1")
    run(mim, "train", "mmtennis", "ffgcan_s_3dtennis.py", "--gpus", 0, *short, cwd=tmp_path)
    assert (tmp_path / "work_dirs/ffgcan_s_3dtennis/best.pth").is_file()


def test_a_python_that_mmengine_cannot_run_on_is_not_allowed():
    allowed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"]
    assert list(SpecifierSet(allowed).filter(["3.10", "3.11", "3.14"])) == ["3.11"]


def test_a_checkout_with_autocrlf_keeps_the_zoo_and_the_scripts(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("needs a clone")
    files = run("git", "ls-files", "zoo/*.py", "zoo/*.md", "*.sh", "Makefile", cwd=ROOT).split()
    checkout = ("checkout-index", f"--prefix={tmp_path}/")
    run("git", "-c", "core.autocrlf=true", *checkout, *files, cwd=ROOT)
    assert files and not any(b"\r" in (tmp_path / file).read_bytes() for file in files)


def test_the_benchmark_runs():
    output = python(
        ROOT / "tools/benchmark.py", "--quick", "--only", "pipeline", "files", "analyze"
    )
    assert output.count("### ") == 3 and "pybvh" in output
