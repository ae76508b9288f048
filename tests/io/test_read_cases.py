"""Real takes as other tools write them, each with its known strokes, through the command."""

import json

import pytest
from typer.testing import CliRunner

from mmtennis.cli import app

BASE = [2.07, 4.07, 6.07, 8.00, 9.93, 13.37, 15.20]
FLAT = """alphapose-results.json coco_annotations.json deeplabcut.csv frames_people_joints.npy
mediapipe_frames.json mediapipe_long.csv mediapipe_numbered.csv mediapipe_pixel_z.csv
mediapipe_x0.csv mmpose_feet_out_of_frame.json sports2d_m_person00.trc sports2d_px_person00.trc
ultralytics_labels ultralytics_to_json_strings.json"""
SOLID = """h36m17.npy kineticstoolkit.csv motive.csv ntu.skeleton qualisys_no_column_header.tsv
smpl22.npy theia_rotations.c3d trc_rate_disagrees_with_time.trc xsens.mvnx"""


@pytest.fixture(scope="module")
def analyzed(real, tmp_path_factory):
    """The strokes of each file, after one command for both folders, and what it printed."""
    out = tmp_path_factory.mktemp("cases")
    folders = [str(real("cases") / name) for name in ("layouts", "signal")]
    printed = (
        CliRunner().invoke(app, ["analyze", *folders, "--fps", "30", "--out", str(out)]).output
    )

    def strokes(name):
        return json.loads((out / name).with_suffix(".json").read_text())["strokes"]

    return strokes, printed


@pytest.mark.parametrize("name", FLAT.split() + SOLID.split())
def test_one_forehand_in_every_layout(analyzed, name):
    [stroke] = analyzed[0](name)
    assert (stroke["label"], stroke["hand"]) == ("forehand", "right")
    assert stroke["peak"] == pytest.approx(1.45, abs=0.2)
    assert stroke["wrist_speed"] == (pytest.approx(9, rel=0.1) if name in SOLID else None)


def test_an_upper_body_is_told_that_hips_are_needed(analyzed):
    assert "hips are needed" in " ".join(analyzed[1].split())


@pytest.mark.parametrize(
    ("name", "players"),
    [
        ("mmpose_3d", [["forehand"] * 8]),
        ("vicon_acceleration", [["forehand"] * 8]),
        ("vicon_imu", [["forehand"] * 8]),
        ("ultralytics_hidden_points", [["forehand"] * 8]),
        ("walks_out", [["forehand"] * 6]),
        ("ultralytics_new_id", [["backhand"] * 9]),
        ("takes_turns_ids", [["forehand"] * 4, ["backhand"] * 3]),
    ],
)
def test_each_players_strokes(analyzed, name, players):
    found = {}
    for stroke in analyzed[0](name):
        found.setdefault(stroke["player"], []).append(stroke["label"])
    assert list(found.values()) == players


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("walks_out", ["forehand"]),
        ("ultralytics_new_id", ["backhand"]),
        ("two_ids", ["forehand", "backhand"]),
    ],
)
def test_each_player_is_one_from_start_to_end(analyzed, name, labels):
    strokes = analyzed[0](name)
    players = sorted({stroke["player"] for stroke in strokes}, key=str)
    assert len(players) == len(labels) and (name != "two_ids" or players == ["1", "2"])
    for player, label in zip(players, labels, strict=True):
        peaks = [s["peak"] for s in strokes if (s["player"], s["label"]) == (player, label)]
        assert len(peaks) >= 6 and min(peaks) < 3 and max(peaks) > 15


@pytest.mark.parametrize(
    "name", ["vfr_30_20", "vfr_60_30", "vfr_frame_time_60_30", "pause_frame_time"]
)
def test_times_are_the_files_own(analyzed, name):
    strokes = analyzed[0](name)
    peaks = [peak + 60 * ("pause" in name and peak > 9) for peak in BASE]
    assert [stroke["peak"] for stroke in strokes] == pytest.approx(peaks, abs=0.1)
    assert all(s["label"] == "forehand" and 7.4 < s["wrist_speed"] < 9.7 for s in strokes)
