"""What a user stored with release 0.1.0 opens, and gives the answers stored beside it."""

import csv
import json
from importlib import import_module

import numpy as np
import pytest
from support import cli, runner

from mmtennis import load_model, load_motion
from mmtennis.evaluation import Predictions
from mmtennis.io.results import read_results

ROUNDING = 2e-3


@pytest.fixture
def stored(real, monkeypatch):
    folder = real("released_v1")
    monkeypatch.setenv("MMTENNIS_ZOO", str(folder / "site"))
    return folder


def assert_holds(now, before, where="result"):
    """Every field of ``before`` is in ``now`` with its value. Later formats add fields."""
    if isinstance(before, dict):
        for key, value in before.items():
            assert_holds(now[key], value, f"{where}.{key}")
    elif isinstance(before, list):
        assert len(now) == len(before), where
        for index, pair in enumerate(zip(now, before, strict=True)):
            assert_holds(*pair, f"{where}[{index}]")
    else:
        expected = pytest.approx(before, abs=ROUNDING) if isinstance(before, float) else before
        assert now == expected, where


def answers(path):
    """A result file, without what names the run that wrote it."""
    result = json.loads(path.read_text())
    return {
        k: v for k, v in result.items() if k not in ("mmtennis_input", "format_version", "model")
    }


def rows(path):
    with path.open(encoding="utf-8-sig") as file:
        return [
            {key: float(cell) if cell[:1].isdigit() else cell for key, cell in row.items()}
            for row in csv.DictReader(file)
        ]


@pytest.mark.parametrize(
    ("model", "take", "options"),
    [("best.pth", "take.csv", []), ("tennis_2d.safetensors", "take_2d.json", ["--fps", 30])],
)
def test_analyze_writes_the_stored_results(stored, tmp_path, model, take, options):
    cli("analyze", take, "--model", model, "--out", tmp_path, *options, cwd=stored)
    for read, suffix in ((answers, ".json"), (rows, ".csv")):
        name = (stored / take).with_suffix(suffix).name
        assert_holds(read(tmp_path / name), read(stored / "results" / name))


@pytest.mark.parametrize(
    ("model", "backend"),
    [("best.pth", "torch"), ("own.onnx", "onnx"), ("club", "onnx"), ("club", "torch")],
)
def test_each_form_of_the_model_finds_the_stored_strokes(stored, monkeypatch, model, backend):
    monkeypatch.chdir(stored)
    found = load_model(model, backend=backend).analyze(load_motion("take.csv")).strokes
    expected = answers(stored / "results/take.json")["strokes"]
    assert_holds([{key: getattr(s, key) for key in expected[0]} for s in found], expected)


@pytest.mark.parametrize("name", ["take.json", "take.csv", "take.html", "take_2d.json"])
def test_stored_result_files_open_whole(stored, name):
    path = stored / "results" / name
    assert_holds(read_results(path).to_dict(), answers(path.with_suffix(".json")))


def test_stock_inference_takes_the_published_config_and_both_forms_of_weights(stored):
    import mmtennis.plugin  # noqa: F401

    apis, take = import_module("mmaction.apis"), str(stored / "take.csv")
    expected = load_model(stored / "own.onnx").classify(load_motion(take)).scores
    for weights in ("mmtennis://club", f"mmtennis://{stored / 'best.pth'}"):
        model = apis.init_recognizer(stored / "site/zoo/club/config.py", weights, "cpu")
        scores = apis.inference_recognizer(model, take).pred_score.tolist()
        assert scores == pytest.approx(list(expected.values()), abs=1e-4)


@pytest.mark.parametrize("weights", ["best.pth", "mmtennis://club"])
def test_the_published_config_gives_the_stored_predictions(stored, real, tmp_path, weights):
    config, root = stored / "site/zoo/club/config.py", f"dataset.root={real('tennis_mocap')}"
    weights = weights if "://" in weights else str(stored / weights)
    runner(tmp_path, root, config=config, load_from=weights).test()
    now, before = (Predictions.load(f / "test_predictions.npz") for f in (tmp_path, stored))
    assert now.classes == before.classes
    for column in ("labels", "recordings", "players"):
        np.testing.assert_array_equal(getattr(now, column), getattr(before, column))
    np.testing.assert_allclose(now.times, before.times)
    np.testing.assert_allclose(now.scores, before.scores, atol=ROUNDING)
