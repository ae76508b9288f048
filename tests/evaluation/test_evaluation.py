import numpy as np
import pytest
from scipy.special import softmax
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from mmtennis import InputError
from mmtennis.evaluation import Predictions
from mmtennis.evaluation.statistics import calibration_error, fit_temperature, interval
from mmtennis.evaluation.trials import compare, summarise


def predictions(scores, labels, recordings=None, classes="abc"):
    names = np.array(list(recordings or map(str, range(len(labels)))))
    return Predictions(
        tuple(classes), np.array(scores), np.array(labels), names, names, np.zeros(len(names))
    )


def test_the_measures_equal_scikit_learns():
    rng = np.random.default_rng(0)
    scores, labels = rng.random((200, 3)), rng.integers(3, size=200)
    summary, answers = predictions(scores, labels).summary(), scores.argmax(1)
    assert summary["confusion"] == confusion_matrix(labels, answers).tolist()
    expected = precision_recall_fscore_support(labels, answers)
    for k, measures in enumerate(summary["per_class"].values()):
        accuracy = np.mean((labels == k) == (answers == k))
        assert list(measures.values()) == pytest.approx([accuracy, *(e[k] for e in expected[:3])])


def test_a_class_that_is_only_predicted_does_not_count_in_the_mean():
    assert predictions(np.eye(3)[[0, 2, 1, 1]], [0, 0, 1, 1]).summary()["balanced"] == 0.75


def test_a_recording_averages_its_strokes_and_classes_can_be_narrowed():
    scores = [[0.4, 0.5, 0.1], [0.9, 0.1, 0], [0.1, 0.3, 0.6]]
    strokes = predictions(scores, [0, 0, 1], "xxy")
    np.testing.assert_allclose(strokes.per_recording().scores, [[0.65, 0.3, 0.05], scores[2]])
    assert strokes.among("ba").correct.tolist() == [False, True, True]


def test_the_interval_resamples_players_not_strokes():
    hits = np.repeat([1.0, 1, 1, 0], 100)
    assert interval(hits, np.repeat(range(4), 100)) == [0.25, 1]
    assert interval(hits, np.arange(400)) == pytest.approx([0.707, 0.793], abs=0.005)


def test_calibration_recovers_a_known_temperature():
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 2, (4000, 3))
    labels = (logits + rng.gumbel(size=logits.shape)).argmax(1)
    timid = predictions(softmax(logits / 2, axis=1), labels)
    assert fit_temperature(timid) == pytest.approx(0.5, abs=0.03)
    assert calibration_error(timid, 0.5) < 0.03 < 0.1 < calibration_error(timid)


def test_trials_are_summarised_and_compared():
    perfect, half = (predictions(np.eye(3)[answers], [0, 1]) for answers in ([0, 1], [0, 0]))
    spread = summarise([perfect, half])["stroke"]["top1"]
    assert spread == pytest.approx(dict(mean=0.75, max=1, min=0.5, sd=0.5**1.5))
    assert compare([half], [perfect])["stroke"]["difference"] == 0.5
    with pytest.raises(InputError, match="cannot be paired"):
        compare([half], [predictions(np.eye(3)[:2], [0, 1], "xy")])


def test_names_stay_text_in_the_table(tmp_path):
    predictions(np.eye(3)[:1], [0], ["=1+1"], ["@a", "b", "c"]).save_csv(tmp_path / "p.csv")
    assert (tmp_path / "p.csv").read_text().splitlines()[1].startswith("'=1+1,'=1+1,0.0,'@a,'@a")
