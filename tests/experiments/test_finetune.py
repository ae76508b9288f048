"""Teaching the default model a user's corrections."""

import pytest
from support import cli

from mmtennis import InputError, load_model, load_motion
from mmtennis.datasets import OwnDataset, UTDMHADDataset
from mmtennis.experiments.finetune import finetune
from mmtennis.io import save_motion
from mmtennis.report.outputs import write_analysis
from mmtennis.simulation import simulate_rally

LABELS = ["serve", "forehand", "backhand", "forehand_volley", "forehand", "forehand_volley"]


@pytest.fixture(scope="module")
def corrected(tmp_path_factory):
    """One player's results, in which volleys are renamed and the serve is deleted."""
    folder = tmp_path_factory.mktemp("corrected")
    save_motion(simulate_rally(LABELS)[0], folder / "monday.npz")
    analysis = load_model().analyze(load_motion(folder / "monday.npz"))
    table = write_analysis(analysis, folder / "results").page.with_suffix(".csv")
    rows = table.read_text().replace("forehand_volley", "drop_shot").splitlines()
    table.write_text("\n".join(row for row in rows if ",serve," not in row))
    (folder / "monday.npz").unlink()
    return folder


def test_a_results_folder_is_a_dataset(corrected):
    data = OwnDataset(corrected / "results", clip=dict(layout="body14", follow=True))
    marks = data.data_list[0]["marks"]
    expected = ["forehand", "backhand", "drop_shot", "forehand", "drop_shot"]
    assert [labels[0] for labels in marks.labels] == expected
    assert marks.pauses[0] / 30 == pytest.approx(1.2, abs=0.3) and marks.usual > 0.9


def test_one_command_learns_the_corrections_and_forgets_nothing_else(corrected, real):
    output = cli("finetune", "results", "--set", "train_cfg.max_epochs=5", cwd=corrected)
    assert "2 drop_shot" in output
    tuned = load_model(corrected / "tuned.safetensors")
    later = simulate_rally(["forehand_volley", "backhand_volley", "forehand"], seed=5)[0]
    found = [stroke.label for stroke in tuned.analyze(later).strokes]
    assert found == ["drop_shot", "backhand_volley", "forehand"]
    everyday = UTDMHADDataset(root=real("poses"), exclude=["*_t[2-4]_*", "*_s[2-5]_*"])
    waving = [r for r in everyday.recordings if r.name.startswith(("a3_", "a4_", "a22_", "a27_"))]
    assert len(waving) == 4 and not any(tuned.analyze(everyday.read(r)).strokes for r in waving)
    assert "must be a new file" in cli(
        "finetune", "results", "--out", "tuned.safetensors", cwd=corrected, code=1
    )


@pytest.mark.parametrize(
    ("model", "message"),
    [("ffgcan_thetis", "finds events itself"), ("tennis_2d", "is 3D, and tennis_2d takes 2D")],
)
def test_a_model_that_does_not_fit_is_refused(corrected, model, message):
    with pytest.raises(InputError, match=message):
        finetune(corrected / "results", corrected / "other.safetensors", model)
