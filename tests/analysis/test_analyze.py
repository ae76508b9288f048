import csv
import json
import re
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from support import cli, python

from mmtennis import InputError, Motion, load_model, load_motion
from mmtennis.io import find_recordings, save_motion
from mmtennis.simulation import simulate_rally, write_bvh, write_c3d
from mmtennis.skeletons import LAYOUTS

LABELS = ["serve", "forehand", "backhand", "forehand", "backhand"]
RALLY, PEAKS = simulate_rally(LABELS)
MIRROR = LAYOUTS["body15"].mirror
LEFT_HANDED = replace(RALLY, keypoints=RALLY.keypoints[:, MIRROR] * [-1, 1, 1])


@pytest.fixture(scope="module")
def model():
    return load_model()


def labels(strokes):
    return [stroke.label for stroke in strokes]


def test_a_rally_gives_its_strokes(model):
    analysis = model.analyze(RALLY)
    assert labels(analysis.strokes) == LABELS
    assert [stroke.peak for stroke in analysis.strokes] == pytest.approx(PEAKS, abs=0.15)
    assert all(s.start < s.peak < s.end and 2 < s.wrist_speed < 12 for s in analysis.strokes)
    assert (analysis.units, analysis.up, analysis.hand) == ("mm", "z", "right")
    assert analysis.inferred == ("up", "hand")


def test_a_left_hander_gets_the_same_answers_on_the_other_side(model):
    for right, left in zip(*(model.analyze(m).strokes for m in (RALLY, LEFT_HANDED)), strict=True):
        assert left.hand == "left" and left.wrist_speed == pytest.approx(right.wrist_speed)
        assert left.scores == pytest.approx(right.scores, abs=1e-4)
    right, left = (model.explain(motion, at=PEAKS[1]) for motion in (RALLY, LEFT_HANDED))
    assert model.clip.layout.joints[right.importance.sum(0).argmax()] == "right_wrist"
    np.testing.assert_allclose(
        left.importance[:, model.clip.layout.mirror], right.importance, atol=1e-3
    )


def test_units_and_hand_are_inferred_or_overridden(model):
    speed = model.analyze(RALLY).strokes[1].wrist_speed
    inches = replace(RALLY, keypoints=RALLY.keypoints / 25.4, units=None)
    assert model.analyze(inches).strokes[1].wrist_speed == pytest.approx(speed, rel=1e-3)
    arbitrary = replace(inches, keypoints=RALLY.keypoints / 200)
    assert model.analyze(arbitrary).strokes[1].wrist_speed is None
    assert model.analyze(RALLY, hand="left").hand == "left"
    with pytest.raises(InputError, match="hand must be"):
        model.analyze(RALLY, hand="both")


def test_standing_still_is_no_stroke(model):
    still = replace(RALLY, keypoints=np.repeat(RALLY.keypoints[:1], 300, axis=0))
    assert model.analyze(still).strokes == [] and model.classify(still).label == "no_stroke"


def test_2d_goes_to_the_2d_model_or_says_so(model):
    limbs = [name for name in RALLY.joint_names if "_" in name]
    points = RALLY.keypoints[:, [RALLY.joint_names.index(name) for name in limbs]]
    filmed = Motion(points[..., 1:] * [0.2, -0.3], limbs, RALLY.fps)
    analysis = model.analyze(filmed)
    assert analysis.model == "tennis_2d" and analysis.strokes[0].wrist_speed is None
    assert labels(analysis.strokes)[1:] == LABELS[1:]
    with pytest.raises(InputError, match=r"is 2D.*tennis_2d"):
        load_model("ffgcan_tennis_mocap").analyze(filmed)


@pytest.mark.parametrize("step", [1, 7, 5000])
def test_a_stream_gives_what_analyze_gives_in_time_and_in_constant_memory(model, step):
    points = np.concatenate([np.full((150, 15, 3), np.nan), LEFT_HANDED.keypoints])
    stream, strokes = model.stream(RALLY.joint_names, RALLY.fps, units="mm"), []
    for start in range(0, len(points), step):
        for stroke in stream.push(points[start] if step == 1 else points[start : start + step]):
            assert step > 100 or (start + step - 1) / RALLY.fps - stroke.end <= 1
            strokes.append(stroke)
        assert len(stream.frames) < 8 * RALLY.fps
    strokes += stream.flush()
    expected = model.analyze(replace(RALLY, keypoints=points)).strokes
    assert labels(strokes) == LABELS and stream.flush() == []
    # At the first stroke, a stream has only that one to tell the hand by.
    expected[0] = model.analyze(
        replace(RALLY, keypoints=points[: round((1.5 + PEAKS[0] + 1.2) * RALLY.fps)])
    ).strokes[0]
    for got, wanted in zip(strokes, expected, strict=True):
        assert (got.peak, got.wrist_speed) == pytest.approx((wanted.peak, wanted.wrist_speed))
        assert got.confidence == pytest.approx(wanted.confidence, abs=0.01) and got.hand == "left"


def test_a_stream_refuses_wrong_joints_and_frames(model):
    with pytest.raises(InputError, match="no marker for"):
        model.stream(["nose"], 30)
    with pytest.raises(InputError, match="15 joints"):
        model.stream(RALLY.joint_names, 30).push(np.zeros((17, 3)))


def test_real_walking_and_standing_give_no_stroke(real, model):
    analysed = 0
    for path in find_recordings(real("formats")):
        motion = load_motion(path, fps=30 if path.is_dir() else None)
        try:
            analysis = model.analyze(motion)
        except InputError as error:
            assert re.search("no marker for|never shows the", str(error))
            continue
        assert analysis.strokes == [] and "left_handed_axes" not in analysis.inferred, path
        analysed += 1
    assert analysed == 11


def test_the_command_survives_bad_files_and_overwrites_no_input(tmp_path):
    for folder in ("a", "b"):
        (tmp_path / folder).mkdir()
    write_bvh(tmp_path / "a/rally.bvh", RALLY)
    write_c3d(tmp_path / "b/rally.c3d", simulate_rally(["serve"])[0])
    (tmp_path / "a/empty.bvh").touch()
    (tmp_path / "a/misnamed.c3d").write_text("HIERARCHY")
    (tmp_path / "rally.csv").write_text("my notes")
    for _ in range(2):  # the second run finds the first one's results in the folder
        output = cli("analyze", "a", "b", "gone.trc", ".", "--out", ".", code=1, cwd=tmp_path)
        assert output.count("error: ") == 4 and "empty.bvh: is empty" in output
    assert (tmp_path / "rally.csv").read_text() == "my notes"
    pages = ["a-rally.html", "b-rally.html", "overview.html"]
    assert sorted(path.name for path in tmp_path.glob("*.html")) == pages
    result = json.loads((tmp_path / "a-rally.json").read_text())
    assert (result["format_version"], result["counts"]["forehand"]) == (2, 2)
    rows = csv.DictReader((tmp_path / "a-rally.csv").read_text().splitlines())
    assert [row["label"] for row in rows] == LABELS


def test_the_command_takes_a_joint_by_name(tmp_path):
    names = [name.replace("right_wrist", "grip") for name in RALLY.joint_names]
    save_motion(replace(RALLY, joint_names=names), tmp_path / "take.npz")
    assert "--joint right_wrist=NAME" in cli("analyze", "take.npz", code=1, cwd=tmp_path)
    assert "2 forehand" in cli("analyze", "take.npz", "--joint", "right_wrist=grip", cwd=tmp_path)


def test_explain_writes_a_picture_and_an_animation(tmp_path):
    save_motion(RALLY, tmp_path / "take.npz")
    assert "backhand: " in cli("explain", "take.npz", "--at", PEAKS[2], "--block", 1, cwd=tmp_path)
    assert Image.open(tmp_path / "results/take-explained.gif").n_frames == 40
    assert Image.open(tmp_path / "results/take-explained.png").width > 1000


def test_reading_analyzing_and_help_import_neither_torch_nor_mmengine(tmp_path):
    write_bvh(tmp_path / "rally.bvh", RALLY)
    for arguments in (["--help"], ["analyze", "rally.bvh"]):
        log = python("-X", "importtime", "-m", "mmtennis", *arguments, cwd=tmp_path)
        modules = {line.rpartition("|")[2].strip() for line in log.splitlines()}
        assert "mmtennis.io" in modules and not modules & {"torch", "mmengine"}
