"""A damaged recording gives the clean one's answers, or says what was not tracked."""

import csv
import json
import os
from dataclasses import replace

import numpy as np
import pytest
from support import cli
from typer.testing import CliRunner

from mmtennis import InputError, load_model, load_people
from mmtennis.cli import app
from mmtennis.io import save_motion
from mmtennis.motion.anatomy import BODY
from mmtennis.simulation import simulate_rally, write_bvh

LABELS = ["forehand", "backhand", "forehand", "backhand"]
RALLY, PEAKS = simulate_rally(LABELS, fps=60)
ARM = [BODY.joints.index(f"right_{part}") for part in ("elbow", "wrist")]
LEFT_WRIST, EVERYTHING = BODY.joints.index("left_wrist"), slice(None)


@pytest.fixture(scope="module")
def model():
    return load_model()


def lost(joints, start=0, end=99, motion=RALLY):
    points = motion.keypoints.copy()
    points[round(start * motion.fps) : round(end * motion.fps), joints] = np.nan
    return replace(motion, keypoints=points)


def glitched():
    points = RALLY.keypoints * [1, -1, 1]
    points[round(PEAKS[0] * 60), ARM[1]] += 1000
    swap = slice(round(PEAKS[2] * 60) - 10, round(PEAKS[2] * 60) + 5)
    points[swap] = points[swap][:, BODY.mirror]
    return replace(RALLY, keypoints=points, units="m")


def labels(strokes):
    return [stroke.label for stroke in strokes]


def streamed(model, motion, **options):
    stream = model.stream(motion.joint_names, motion.fps, **options)
    return stream.push(motion.keypoints) + stream.flush()


def run(*arguments, code=0):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def test_reflection_a_wrong_unit_a_spike_and_a_swap_change_no_answer(model):
    clean, analysis = model.analyze(RALLY).strokes, model.analyze(glitched())
    assert {"left_handed_axes", "units"} < set(analysis.inferred)
    assert "left-handed axes" in analysis.describe()
    for strokes in (analysis.strokes, streamed(model, glitched(), units="m")):
        assert labels(strokes) == LABELS
        speeds = [[stroke.wrist_speed for stroke in each] for each in (strokes, clean)]
        assert speeds[0] == pytest.approx(speeds[1], rel=0.03)


@pytest.mark.parametrize("joints", [ARM, ARM[1], EVERYTHING])
def test_no_stroke_is_made_up_where_the_racket_arm_is_lost(model, joints):
    motion = lost(joints, PEAKS[1] + 1.5)
    analysis = model.analyze(motion)
    (player,) = analysis.players
    assert labels(analysis.strokes) == labels(streamed(model, motion)) == LABELS[:2]
    np.testing.assert_allclose(player.untracked, [(PEAKS[1] + 1.5, RALLY.duration)], atol=0.1)
    assert player.hand == "right" and player.tracked == pytest.approx(0.5, abs=0.05)
    assert player.motion.keypoints.shape == RALLY.keypoints.shape


@pytest.mark.parametrize("start", [0, 0.3])
def test_no_hand_is_made_up_from_the_wrist_that_is_left(model, start):
    motion = lost(ARM[1], start)
    analysis = model.analyze(motion)
    assert analysis.strokes == streamed(model, motion) == []
    assert analysis.hand is None and analysis.players[0].tracked < 0.05
    with pytest.raises(InputError, match=r"not tracked.*--hand"):
        model.classify(motion)


def test_the_other_arm_and_the_legs_may_be_lost(model):
    for motion, hand in (
        (lost(LEFT_WRIST, PEAKS[1] + 1.5), None),
        (lost(LEFT_WRIST), "right"),
        (lost(BODY.pair("ankle")), None),
    ):
        analysis = model.analyze(motion, hand)
        assert labels(analysis.strokes) == LABELS and analysis.players[0].tracked == 1
        assert all(stroke.wrist_speed for stroke in analysis.strokes)


def test_a_gap_at_the_hit_costs_the_speed_and_a_longer_one_is_listed(model):
    brief = model.analyze(lost(ARM[1], PEAKS[2] - 0.1, PEAKS[2] + 0.1)).strokes
    assert [stroke.wrist_speed is None for stroke in brief] == [False, False, True, False]
    analysis = model.analyze(lost(EVERYTHING, PEAKS[2] - 0.23, PEAKS[2] + 0.23))
    assert len(analysis.strokes) == 3 and len(analysis.players[0].untracked) == 1


def test_a_stream_waits_for_a_body_and_refuses_what_is_none(model):
    assert streamed(model, lost(EVERYTHING)) == []
    shuffled = RALLY.keypoints[:, [11, 1, 2, 0, 14, 13, 9, 3, 6, 12, 5, 4, 8, 7, 10]]
    with pytest.raises(InputError, match="no human body"):
        streamed(model, replace(RALLY, keypoints=shuffled))


def crowd():
    """A bystander, a right-hander, a left-hander who comes late, and a head in the crowd."""
    sway = np.sin(np.arange(len(RALLY.keypoints)) / 20)[:, None, None] * [50, 50, 0]
    left_hander = replace(RALLY, keypoints=RALLY.keypoints[:, BODY.mirror] * [-1, 1, 1])
    people = dict(
        coach=replace(RALLY, keypoints=RALLY.keypoints[0] + sway + 3000),
        ann=RALLY,
        bob=lost(EVERYTHING, 0, PEAKS[1] + 1.5, left_hander),
        fan=lost(slice(1, None)),
    )
    return [replace(motion, person=name) for name, motion in people.items()]


def test_everyone_who_plays_gets_their_strokes_and_hand(model):
    analysis = model.analyze(crowd())
    assert [(p.name, p.hand) for p in analysis.players] == [("ann", "right"), ("bob", "left")]
    assert analysis.bystanders == ("coach", "fan")
    late = [stroke for stroke in analysis.strokes if stroke.player == "bob"]
    assert labels(late) == LABELS[2:] and {stroke.hand for stroke in late} == {"left"}
    assert [stroke.peak for stroke in late] == pytest.approx(PEAKS[2:], abs=0.2)
    assert [s.peak for s in analysis.strokes] == sorted(s.peak for s in analysis.strokes)
    np.testing.assert_allclose(analysis.players[1].motion.keypoints, crowd()[2].keypoints, atol=5)


def test_one_person_stands_for_a_recording_in_which_nobody_plays(model):
    coach, *_, fan = crowd()
    assert [player.name for player in model.analyze([coach, fan]).players] == ["coach"]
    with pytest.raises(InputError, match="never shows the shoulders"):
        model.analyze([fan, coach])
    with pytest.raises(InputError, match="a different person each"):
        model.analyze([coach, coach])


@pytest.mark.parametrize(
    ("size", "swings", "player"), [(0.3, 1, "coach"), (0.7, 1, "ann"), (0.3, 3, "ann")]
)
def test_one_doubtful_swing_in_the_background_makes_no_player(
    model, size, swings, player, monkeypatch
):
    monkeypatch.setattr("mmtennis.analysis.players.LEAST_CERTAINTY", 1.01)  # above any one swing's
    coach, ann, *_ = crowd()
    ann = lost(EVERYTHING, PEAKS[swings - 1] + 1, motion=ann)
    people = [
        replace(motion, keypoints=motion.keypoints[..., 1:] * [scale, -scale], units=None)
        for motion, scale in ((coach, 1), (ann, size))
    ]
    analysis = model.analyze(people)
    assert [p.name for p in analysis.players] == [player]
    assert len(analysis.strokes) == swings * (player == "ann")


def test_the_command_names_players_and_untracked_time_and_picks_one(tmp_path):
    save_motion(crowd(), tmp_path / "club.npz")
    output = run("analyze", tmp_path / "club.npz", "--out", tmp_path / "all").output
    assert "Player ann: 2 forehand, 2 backhand; tracked throughout" in output
    assert "% tracked (not 0.0-" in output and "do not play: coach, fan" in output
    result = json.loads((tmp_path / "all/club.json").read_text())
    assert [len(player["untracked"]) for player in result["players"]] == [0, 1]
    run("analyze", tmp_path / "club.npz", "--person", "bob", "--out", tmp_path / "one")
    (path,) = (tmp_path / "one").glob("*.json")
    assert [stroke["player"] for stroke in json.loads(path.read_text())["strokes"]] == ["bob"] * 2


def test_fps_fills_in_among_several_recordings_and_overrides_one_alone(tmp_path):
    (folder := tmp_path / "takes").mkdir()
    write_bvh(folder / "own.bvh", RALLY)
    np.save(folder / "bare.npy", RALLY.keypoints[::2])

    def rates(*files):
        output = run("analyze", *files, "--fps", 30, "--layout", "body15", "--out", tmp_path).output
        results = (json.loads((tmp_path / f"{n}.json").read_text()) for n in ("own", "bare"))
        return [result["fps"] for result in results], "keeps its own 60 Hz" in output

    assert rates(folder) == rates(*folder.iterdir()) == ([60, 30], True)
    assert rates(folder / "own.bvh") == ([30, 30], False)


def test_classify_prints_a_row_a_file_and_carries_on_after_bad_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ["=serve.npz", os.fsdecode(b"rev\xe9s.npz"), "x" * 251 + ".npz"]
    for name, label in zip(names, ["serve", "backhand", "forehand"], strict=True):
        save_motion(
            [crowd()[0].part(slice(120)), simulate_rally([label], fps=60)[0].part(slice(120))],
            "take.npz",
        )
        (tmp_path / "take.npz").rename(name)
    output = cli("classify", "y" * 300 + ".bvh", *names, code=1, cwd=tmp_path)
    errors = [line for line in output.splitlines() if line.startswith("error: ")]
    rows = list(csv.DictReader(line for line in output.splitlines() if line not in errors))
    assert len(errors) == 1 and rows[0]["file"] == "'=serve.npz"
    assert [row["label"] for row in rows] == ["serve", "backhand", "forehand"]
    assert "coach" not in {row["player"] for row in rows}
    assert cli("analyze", "y" * 300, ".", code=1, cwd=tmp_path).count("with .json and .csv") == 3


def test_classify_takes_a_model_that_finds_no_strokes(tmp_path):
    save_motion(simulate_rally(["forehand"])[0], tmp_path / "take.npz")
    whole = load_model("stgcn_s_tetam_thetis12")
    whole.task = replace(whole.task, finder=None)
    assert whole.classify(RALLY).label in whole.labels
    with pytest.raises(InputError, match=r"finds no strokes.*mmtennis classify"):
        whole.analyze(RALLY)
    output = run("classify", tmp_path / "take.npz", "--model", whole.name).output
    assert output.splitlines()[1].split(",")[1].startswith("forehand")


BASE = [2.07, 4.07, 6.07, 8.0, 9.93, 13.37, 15.2]
SIGNAL = {
    "base.csv": BASE,
    "unity.csv": BASE,
    "child.csv": BASE,
    "glitch.csv": BASE[:4],
    "arm_lost.csv": BASE[:4],
    "wrist_lost.csv": [],
    "near_far.csv": [time + 18 * repeat for repeat in range(3) for time in BASE],
    "pause_frame_time.csv": BASE[:4] + [time + 60 for time in BASE[4:]],
    "vfr_30_20.csv": BASE,
    "vfr_60_30.csv": BASE,
    "vfr_frame_time_60_30.csv": BASE,
    "walks_out.json": BASE[:4] + BASE[5:],  # the fifth is played out of view
}


def whole_strokes(analysis):
    """Without a swing that the recording's end cuts off."""
    return [stroke for stroke in analysis.strokes if stroke.peak < analysis.duration - 0.3]


@pytest.mark.parametrize("name", SIGNAL)
def test_real_takes_with_one_fault(real, model, name):
    analysis = model.analyze(load_people(real("cases") / "signal" / name, default_fps=30))
    strokes, (player,) = whole_strokes(analysis), analysis.players
    assert [stroke.peak for stroke in strokes] == pytest.approx(SIGNAL[name], abs=0.2)
    assert all((stroke.label, stroke.hand) == ("forehand", "right") for stroke in strokes)
    assert player.hand == ("right" if strokes else None)
    assert bool(player.untracked) == name.startswith(("arm", "wrist", "pause", "walks"))
    if name == "child.csv" or player.motion.dims == 2:
        assert all(stroke.wrist_speed is None for stroke in strokes)
    else:
        assert all(7.4 < stroke.wrist_speed < 9.6 for stroke in strokes)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("signal/ultralytics_hidden_points.json", [["forehand"] * 8]),
        ("signal/ultralytics_new_id.json", [["backhand"] * 9]),  # a tenth is played out of view
        ("signal/takes_turns_ids.json", [["backhand"] * 3, ["forehand"] * 4]),
        ("signal/two_ids.json", [["backhand"] * 8, ["forehand"] * 7]),
        ("layouts/sports2d_px_person00.trc", [["forehand"]]),
        ("layouts/sports2d_m_person00.trc", [["forehand"]]),
        ("layouts/mediapipe_pixel_z.csv", [["forehand"]]),
        ("layouts/mmpose_feet_out_of_frame.json", [["forehand"]]),
    ],
)
def test_real_takes_as_estimators_write_them(real, model, name, expected):
    analysis = model.analyze(load_people(real("cases") / name, default_fps=30))
    strokes = whole_strokes(analysis)
    found = [labels(s for s in strokes if s.player == p.name) for p in analysis.players]
    assert sorted(found) == expected and analysis.units is None
