"""The names of results, their replacement as a whole, the overview and the comparison."""

import csv
import os
from dataclasses import replace
from pathlib import Path

import pytest
from support import cli, python

from mmtennis import InputError
from mmtennis.io import find_recordings
from mmtennis.io.results import is_result, read_results
from mmtennis.report.comparison import compare, write_comparison
from mmtennis.report.naming import date_of, who
from mmtennis.report.outputs import as_results, write_analysis
from mmtennis.report.overview import write_overview
from mmtennis.simulation import simulate_rally, write_bvh
from mmtennis.utils.files import finish_replacing

KILLED = """
import os, sys
from pathlib import Path
from mmtennis.utils.files import together

folder, moves, move = Path(sys.argv[1]), iter(range(int(sys.argv[2]))), os.replace
os.replace = lambda *paths: move(*paths) if next(moves, None) is not None else os._exit(0)
with together(folder / "b") as staging:
    for name in "abc":
        (staging / name).write_text("new")
"""


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize("locked", ["ann.csv", "ann.html", "ann.json", "ann.player1.npz"])
def test_a_locked_file_leaves_all_results_as_they_were(analyse, tmp_path, monkeypatch, locked):
    out, move = tmp_path / "out", os.replace
    write_analysis(analyse(), out)
    before = contents(out)

    def refuse(source, target):
        if Path(target) == out / locked:
            raise PermissionError(13, "Permission denied")
        move(source, target)

    monkeypatch.setattr(os, "replace", refuse)
    with pytest.raises(InputError, match="so all are as they were"):
        write_analysis(analyse(finds=[], players="01"), out)
    assert contents(out) == before and len(list(out.iterdir())) == 4


@pytest.mark.parametrize(("moves", "expected"), list(enumerate([b"old", b"old", b"new", b"new"])))
def test_a_kill_leaves_all_files_old_or_all_new(tmp_path, moves, expected):
    for name in "abc":
        (tmp_path / name).write_text("old")
    python("-c", KILLED, tmp_path, moves)
    finish_replacing(tmp_path)
    assert contents(tmp_path) == dict.fromkeys("abc", expected)


def test_namesakes_stay_recognisable(analyse, tmp_path):
    names = ["week1/ann.npz", "week2/ann.npz", "week2/ann.npy", "old/week2/ann.npz", "overview.npz"]
    batch = [tmp_path / name for name in names[:2]]
    expected = ["week1-ann", "week2-ann", "week2-ann-2", "old-week2-ann", "overview-2"]
    for _ in range(2):
        pages = [write_analysis(analyse(n), tmp_path / "out", batch=batch).page for n in names]
        assert [page.stem for page in pages] == expected


@pytest.mark.parametrize(
    ("name", "player"),
    [
        ("week1/ann.npz", "Ann"),
        ("ann/week_12/IMG_0042.npz", "Ann"),
        ("2026-03-01 Ann Lee forehands take2.npz", "Ann Lee"),
        ("week3_ann_Derecha.npz", "Ann"),
        ("player_2-serve.npz", "Player2"),
        ("videos/practice.npz", None),
    ],
)
def test_a_player_is_named_after_the_path(analyse, tmp_path, name, player):
    assert who(as_results(replace(analyse(name), source=name), tmp_path), "0") == player


def test_a_date_comes_from_the_name_the_camera_or_the_file(tmp_path):
    assert date_of(tmp_path / "VID_20260301_1200.mp4", "2026-05-05T10:00") == "2026-03-01"
    assert date_of(tmp_path / "20269999.mp4", "2026-05-05T10:00") == "2026-05-05"
    (tmp_path / "a.bvh").touch()
    os.utime(tmp_path / "a.bvh", (0, 86400 * 375))
    assert date_of(tmp_path / "a.bvh")[:7] == "1971-01"


def test_the_overview_lists_every_stroke_and_overwrites_no_ones_work(analyse, rally, tmp_path):
    out = tmp_path / "out"
    write_analysis(analyse("2026-05-01/ann.npz"), out)
    assert write_overview(out) == []
    write_analysis(analyse("2026-04-01/ann.npz", finds=rally[1][:1]), out, player="=Annie")
    write_overview(out)
    text = (out / "overview.csv").read_text()
    rows = [tuple(row[:3]) for row in csv.reader(text.splitlines())]
    assert rows == [
        ("file", "player", "date"),
        ("2026-04-01/ann.npz", "'=Annie", "2026-04-01"),
        *[("2026-05-01/ann.npz", "Ann", "2026-05-01")] * 5,
    ]
    (out / "overview.csv").write_text(text.replace("serve", "smash"))
    assert "overview-edited.csv" in write_overview(out)[0]
    assert "smash" in (out / "overview-edited.csv").read_text()
    assert all(map(is_result, [*find_recordings(out), out / "ann.clips/001_serve.mp4"]))


def forehands(analyse, tmp_path, name, scale=1.0):
    motion, peaks = simulate_rally(["forehand"] * 8)
    motion = replace(motion, keypoints=motion.keypoints * scale, up="z")
    analysis = analyse(name, [(peak, "forehand") for peak in peaks], motion)
    return write_analysis(analysis, tmp_path / Path(name).parent / "out").results


def standing_out(pairing):
    return {d.measure.key for d in pairing.differences if d.stands_out}


def test_only_what_differs_is_listed_and_players_meet_themselves(analyse, tmp_path):
    first = [forehands(analyse, tmp_path, f"a/{name}.npz") for name in ("ann", "bob", "cy")]
    second = [
        forehands(analyse, tmp_path, "b/ann.npz", 1.3),
        forehands(analyse, tmp_path, "b/bob.npz"),
    ]
    compared = compare(first, second, ("a", "b"))
    ann, bob = compared.pairings
    assert {"wrist_speed", "contact_height"} <= standing_out(ann) and not standing_out(bob)
    assert not {"elbow_angle", "knee_bend", "swing_duration"} & standing_out(ann)
    assert compared.left_out == ["Only in a: Cy."]
    assert compare(first[2:], second[:1], ("a", "b")).pairings[0].players == "Cy against Ann"
    with pytest.raises(InputError, match=r"b: has no player 'cy'\. Choose from Ann, Bob"):
        compare(first, second, ("a", "b"), "cy")


def test_too_few_strokes_give_no_verdict(analyse, rally, tmp_path):
    serve, forehand = ([as_results(analyse(finds=[find]), tmp_path)] for find in rally[1][:2])
    (pairing,) = compare(serve, serve, ("a", "b")).pairings
    assert {difference.stands_out for difference in pairing.differences} == {None}
    with pytest.raises(InputError, match=r"no type of stroke in common\. Only in b: 1 forehand"):
        compare(serve, forehand, ("a", "b"))


def test_version_1_can_be_compared(real, analyse, tmp_path, show):
    old = read_results(real("released_v1") / "results/take.json")
    compared = compare([old], [forehands(analyse, tmp_path, "ann.npz")], ("old", "new"))
    assert standing_out(compared.pairings[0]) == {"wrist_speed"}
    page = show(write_comparison(compared, tmp_path, [old.path, tmp_path]))
    assert page.text_content("#figure0") == "No poses are stored"


def test_the_commands_take_any_name(tmp_path):
    names = [os.fsdecode(b"Jos\xe9.bvh"), "é" * 125 + "x.bvh"]
    (tmp_path / "in").mkdir()
    for name in names:
        write_bvh(tmp_path / "rally.bvh", simulate_rally(["forehand"] * 3)[0])
        (tmp_path / "rally.bvh").rename(tmp_path / "in" / name)
    options = dict(cwd=tmp_path, env={**os.environ, "PYTHONIOENCODING": "utf-8:strict"})
    assert "of 2 recordings" in cli("analyze", "in", "--out", "in/out", **options)
    assert "of 2 recordings" in cli("report", "in/out", **options)
    output = cli("compare", f"in/{names[0]}", "in/out", "--out", "in/out", **options)
    assert "Nothing differs by more than its spread" in output
    assert len(list((tmp_path / "in/out").glob("*.json"))) == 2
