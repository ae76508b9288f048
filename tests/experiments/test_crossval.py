"""Cross-validation: resuming, edited code, seeds, streams, and publishing its score."""

import json
import shutil
import sys

import numpy as np
import pytest
import torch
from mmaction.registry import MODELS
from mmengine.config import Config
from support import SMALL, cli

from mmtennis import InputError, load_model, load_motion
from mmtennis.evaluation import Predictions
from mmtennis.evaluation.statistics import fit_temperature
from mmtennis.experiments.code import training_digest
from mmtennis.experiments.configs import load_config
from mmtennis.experiments.crossval import Protocol, cross_validate, trial_folders, trial_predictions
from mmtennis.experiments.fusion import cross_validate_streams, parse_streams
from mmtennis.experiments.publish import publish

BRIEF = ["train_cfg.max_epochs=2", "train_dataloader.batch_size=4"]


def test_crossval_holds_each_player_out_compares_and_resumes(simulated, tmp_path):
    other = tmp_path / "no_acam.py"
    other.write_text(f"_base_ = [{str(SMALL)!r}]\nmodel = dict(backbone=dict(acam=None))\n")
    short = "train_cfg.max_epochs=3"
    output = cli(
        "crossval", SMALL, "--folds", 2, "--compare", other, "--out", tmp_path, "--set", short
    )
    folder = tmp_path / "ffgcan_s_3dtennis_2folds"
    summary = json.loads((folder / "summary.json").read_text())
    assert sorted(p for fold in summary["test_players"] for p in fold) == [
        f"3dtennis/tp{n}" for n in range(1, 7)
    ]
    assert "Difference" in output and "## Recall per stroke" in (folder / "summary.md").read_text()
    assert {"confusion.png", "curves.png", "versus_no_acam_2folds.json"} <= {
        p.name for p in folder.iterdir()
    }

    before, stamp = trial_predictions(folder), (folder / "trial_0/best.pth").stat().st_mtime_ns
    (folder / "trial_1/test_predictions.npz").unlink()
    assert cross_validate(load_config(SMALL, [short]), folder, Protocol(folds=2)) == summary
    assert (folder / "trial_0/best.pth").stat().st_mtime_ns == stamp
    np.testing.assert_array_equal(trial_predictions(folder)[1].scores, before[1].scores)
    with pytest.raises(InputError, match="other settings"):
        cross_validate(load_config(SMALL), folder, Protocol(folds=2))


def test_crossval_does_not_reuse_trials_of_other_data(simulated, tmp_path):
    root = shutil.copytree(simulated, tmp_path / "data")
    cfg = load_config(SMALL, ["train_cfg.max_epochs=3", f"dataset.root={root}"])
    cross_validate(cfg, tmp_path / "out", Protocol(trials=1))
    (root / "tp1_fhb/s1/tp1_fhb_s1.c3d").unlink()
    with pytest.raises(InputError, match="other settings or data"):
        cross_validate(cfg, tmp_path / "out", Protocol(trials=1))


@pytest.fixture
def own_model(tmp_path, monkeypatch):
    """A config whose module, in a package, takes a constant from another."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab/__init__.py").write_text("from . import gate")
    (tmp_path / "lab_values.py").write_text("GAIN = 1")
    (tmp_path / "unrelated.py").write_text("")
    (tmp_path / "lab/gate.py").write_text(
        "import torch\nfrom mmaction.registry import MODELS\n"
        "@MODELS.register_module()\nclass LabGate(torch.nn.Module):\n"
        "    def forward(self, x):\n        from lab_values import GAIN\n        return GAIN * x\n"
    )
    (tmp_path / "mine.py").write_text(
        f"_base_ = [{str(SMALL)!r}]\ncustom_imports = dict(imports=['lab'])\n"
        "model = dict(backbone=dict(attention=dict(type='LabGate')))"
    )
    yield load_config(tmp_path / "mine.py", ["train_cfg.max_epochs=1"])
    del MODELS.module_dict["LabGate"]
    for name in ("lab", "lab.gate", "lab_values"):
        sys.modules.pop(name, None)


def test_the_digest_follows_the_code_that_a_config_uses_and_no_other(own_model, tmp_path):
    def after(name, line):
        with (tmp_path / name).open("a") as file:
            file.write(f"\n{line}\n")
        return training_digest(own_model)

    first, baseline = training_digest(own_model), training_digest(load_config(SMALL))
    assert after("unrelated.py", "A = 1") == after("lab/gate.py", "# a comment") == first
    assert len({first, after("lab/gate.py", "A = 1"), after("lab_values.py", "GAIN = 2")}) == 3
    assert training_digest(load_config(SMALL)) == baseline
    own_model.custom_imports = None  # as when a program has imported the module itself
    assert training_digest(own_model) != after("lab_values.py", "GAIN = 3")


def test_folds_are_trained_again_after_an_edit_of_the_model(simulated, own_model, tmp_path):
    folder = tmp_path / "out"
    cross_validate(own_model, folder, Protocol(trials=1))
    (before,) = trial_predictions(folder)
    (tmp_path / "lab_values.py").write_text("GAIN = -1.0")
    del sys.modules["lab_values"]
    cross_validate(own_model, folder, Protocol(trials=1))
    assert not np.array_equal(trial_predictions(folder)[0].scores, before.scores)
    np.testing.assert_array_equal(
        trial_predictions(folder / "earlier_run")[0].scores, before.scores
    )


@pytest.fixture(scope="module")
def fused(simulated, tmp_path_factory):
    """One split, two seeds and two streams: the folder above them, and the fusion's summary."""
    out, cfg = tmp_path_factory.mktemp("fused"), load_config(SMALL, BRIEF)
    protocol, weights = Protocol(trials=1, seeds=2), parse_streams("joint=3, bone")
    folder, summary = cross_validate_streams(cfg, out, "m", protocol, weights, training_digest(cfg))
    assert folder == out / "m_joint+bone_trials"
    return out, summary


def test_seeds_repeat_a_split_from_other_random_numbers(fused):
    folder = fused[0] / "m_trials"
    first, second = trial_predictions(folder)
    assert first.recordings.tolist() == second.recordings.tolist()
    assert not np.allclose(first.scores, second.scores, atol=1e-3)
    summary = json.loads((folder / "summary.json").read_text())
    assert summary["stroke"]["by_seed"] == [first.correct.mean(), second.correct.mean()]
    page = (folder / "summary.md").read_text()
    assert "| Seed 2 |" in page and f"| stroke | {len(first)} |" in page


def test_a_fusion_is_the_weighted_mean_of_its_streams(fused):
    out, summary = fused
    names = ("m_trials", "m_bone_trials", "m_joint+bone_trials")
    joint, bone, both = (Predictions.join(trial_predictions(out / name)) for name in names)
    assert not np.allclose(joint.scores, bone.scores, atol=1e-3)
    np.testing.assert_allclose(both.scores, (3 * joint.scores + bone.scores) / 4, atol=1e-6)
    assert summary["stroke"]["pooled"]["top1"] == both.correct.mean()
    assert summary["streams"]["bone"]["stroke"] == bone.correct.mean()
    assert "| fused |" in (out / names[2] / "summary.md").read_text()


def test_a_streams_checkpoint_classifies_as_it_was_tested(fused, simulated):
    trial = trial_folders(fused[0] / "m_bone_trials")[0]
    tested = Predictions.load(trial / "test_predictions.npz").per_recording()
    path = next(simulated.rglob(tested.recordings[0].partition("/")[2]))
    scores = load_model(trial / "best.pth", backend="torch").classify(load_motion(path)).scores
    np.testing.assert_allclose(list(scores.values()), tested.scores[0], atol=2e-3)


@pytest.mark.parametrize("text", ["bones", "joint,joint", "joint=0", "bone=x", "joint,"])
def test_a_wrong_list_of_streams_is_refused(text):
    with pytest.raises(InputError, match="List some of joint, bone"):
        parse_streams(text)


def test_publishing_takes_score_and_calibration_from_a_cross_validation(fused, trained, tmp_path):
    out, cfg, weights = fused[0], load_config(SMALL), trained / "best.pth"
    record = publish(cfg, weights, "mine", tmp_path, crossval=out / "m_trials")
    trials = trial_predictions(out / "m_trials")
    (result,) = record["Results"]
    for level in ("stroke", "recording"):
        top1 = 100 * np.mean([trial.levels()[level].correct for trial in trials])
        assert result["Metrics"][f"Top 1 Accuracy per {level}"] == pytest.approx(top1, abs=0.051)
    assert "1 splits with 2 seeds" in result["Protocol"]
    assert "not the score of these weights" in (tmp_path / record["README"]).read_text()

    temperature = fit_temperature(Predictions.join(trials))
    model, plain = load_model(tmp_path / record["Graph"]), load_model(weights, backend="torch")
    assert model.info.temperature == pytest.approx(temperature, abs=1e-4) and temperature != 1
    assert Config.fromfile(tmp_path / record["Config"]).temperature == model.info.temperature
    clips = 0.2 * torch.randn(2, *model.clip.shape).numpy()
    cooled = plain.predict(clips)[0] ** (1 / temperature)
    np.testing.assert_allclose(model.predict(clips)[0], cooled / cooled.sum(1)[:, None], atol=2e-3)

    for folder, message in {"m_bone": "another model", "m_joint+bone": "a fusion"}.items():
        with pytest.raises(InputError, match=message):
            publish(cfg, weights, "other", tmp_path, crossval=out / f"{folder}_trials")
