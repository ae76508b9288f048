"""MMAction2's analysis tools on our configs and weights."""

import json
import pickle
import sys
import time

import pytest
import torch
from support import ROOT, SMALL, cli

from mmtennis import InputError
from mmtennis.engine.loading import read_checkpoint
from mmtennis.experiments.scripts import (
    REFUSED,
    WORKING,
    analysis_tool,
    run_stock_script,
    stock_script,
)
from mmtennis.zoo.info import ModelInfo
from mmtennis.zoo.weights import write_weights


@pytest.fixture
def tool(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LOCAL_RANK", "0")

    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        # MMEngine names a run by its second, and runs of one name share their logger and folders.
        time.sleep(1.01 - time.time() % 1)
        run_stock_script(name if name == "test" else analysis_tool(name))
        return capsys.readouterr().out

    return run


def stored_metrics(trained):
    return json.loads((trained / "test_metrics.json").read_text())["stroke"]


def test_confusion_matrix_equals_the_runs_own(trained, tmp_path):
    pictures = ("--out", tmp_path / "m.pkl", "--show-path", tmp_path / "m.png")
    cli("tool", "confusion_matrix", SMALL.stem, trained / "best.pth", *pictures)
    matrix = pickle.loads((tmp_path / "m.pkl").read_bytes())
    assert matrix.tolist() == stored_metrics(trained)["confusion"]
    assert (tmp_path / "m.png").read_bytes().startswith(b"\x89PNG")


def test_the_other_tools_work_on_zoo_weights_and_dumped_results(tool, trained, tmp_path):
    checkpoint, metrics = read_checkpoint(trained / "best.pth"), stored_metrics(trained)
    info = ModelInfo.read(checkpoint["meta"], "")
    write_weights(tmp_path / "w.safetensors", checkpoint["state_dict"], info)
    tool("test", SMALL, "w.safetensors", "--dump", "results.pkl")
    for source in ("w.safetensors", "results.pkl"):
        tool("confusion_matrix", SMALL, source, "--out", "m.pkl")
        matrix = pickle.loads((tmp_path / "m.pkl").read_bytes())
        assert torch.equal(matrix, torch.tensor(metrics["confusion"]))
    assert f"'stroke/top1': {metrics['top1']}" in tool("eval_metric", SMALL, "results.pkl")
    fused = tool("report_accuracy", "--preds", *["results.pkl"] * 2, "--coefficients", 1, 1)
    assert f"Top 1 Accuracy: {metrics['top1']:.4f}" in fused
    assert "SkeletonRunner" in tool("print_config", SMALL)


def test_what_does_not_work_is_refused_in_one_line_and_listed(tool, trained, monkeypatch):
    docs = (ROOT / "docs/mmaction2.md").read_text()
    for name in (*WORKING, *REFUSED):
        assert f"`{name}`" in docs and list(stock_script("").parent.glob(f"*/{name}.py"))
    for name in (*REFUSED, "check_videos"):
        with pytest.raises(InputError, match=rf"^{name} [^\n]+$"):
            analysis_tool(f"tools/{name}.py")
    with pytest.raises(SystemExit, match="Use --show-dir"):
        tool("test", SMALL, trained / "best.pth", "--show")
    monkeypatch.setitem(sys.modules, "seaborn", None)
    with pytest.raises(SystemExit, match="pip install seaborn"):
        tool("analyze_logs")
