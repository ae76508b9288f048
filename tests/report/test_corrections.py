"""What a user changes in a table is read rightly, and outlasts every rerun."""

import csv
import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from mmtennis import InputError, load_model, load_motion, load_people
from mmtennis.io.results import find_results, read_results
from mmtennis.report.outputs import rewrite, write_analysis

CORRECTED = ["serve", "smash", "forehand", "forehand", "backhand_volley"]


def rows_of(table):
    with table.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def save(table, rows, **dialect):
    with table.open("w", newline="", encoding="utf-8") as file:
        header = list(dict.fromkeys(key for row in rows for key in row))
        writer = csv.DictWriter(file, header, **dialect)
        writer.writeheader()
        writer.writerows(rows)


def correct(table, at):
    """Relabel the second stroke, delete the third, and add one ``at`` that time."""
    rows = rows_of(table)
    rows[1]["label"] = "smash"
    del rows[2]
    save(table, [*rows, dict(peak=at, label="backhand_volley")])


def state(path):
    return [(entry.label, entry.correction) for entry in read_results(path).entries]


@pytest.fixture
def table(analyse, rally, tmp_path):
    """A table with one correction of each kind."""
    table = write_analysis(analyse(), tmp_path / "out").page.with_suffix(".csv")
    correct(table, round(rally[1][-1][0] + 0.9, 1))
    return table


def test_the_reader_gives_the_final_list_and_the_poses(table, rally, tmp_path):
    (tmp_path / "ann.npz").unlink()
    (path,) = find_results(tmp_path)
    results = read_results(path)
    assert [event.label for event in results.events] == CORRECTED
    kinds = [entry.correction for entry in results.entries]
    assert kinds == [None, "changed", "deleted", None, None, "added"]
    motion = results.motion("0")
    assert (motion.units, motion.up, motion.fps) == ("mm", "z", 100)
    np.testing.assert_array_equal(motion.keypoints, rally[0].keypoints)
    assert len(load_people(table.with_suffix(".player1.npz"))) == 1


def test_reruns_keep_corrections_whatever_the_model_finds(table, analyse, rally):
    expected, added = state(table), read_results(table).events[-1].peak
    moved = [(peak + 0.3, label) for peak, label in rally[1]]
    for finds in (rally[1], moved, [], [*rally[1], (added - 0.1, "serve")], rally[1]):
        written = write_analysis(analyse(finds=finds, model=str(len(finds))), table.parent)
        own = ["smash", "backhand_volley"]
        assert [row["label"] for row in rows_of(table)] == (CORRECTED if finds else own)
    assert state(table) == expected
    assert "1 changed, 1 added, 1 deleted" in written.notes[0]
    assert json.loads(table.with_suffix(".json").read_text())["counts"]["smash"] == 1


def test_a_corrected_stroke_is_measured_again(analyse, rally, tmp_path):
    truth = write_analysis(analyse(), tmp_path / "truth").results.events
    wrong = [(rally[1][0][0], "forehand")]
    table = write_analysis(analyse(finds=wrong), tmp_path / "out").page.with_suffix(".csv")
    (row,) = rows_of(table)
    save(table, [row | dict(label="serve"), dict(peak=rally[1][1][0], label="forehand")])
    rewrite(table.with_suffix(".json"))
    events = read_results(table).events
    assert [event.measures for event in events] == [event.measures for event in truth[:2]]
    assert [row["confidence"] for row in rows_of(table)] == ["", ""]


def each_number(change):
    def is_number(cell):
        return cell.lstrip("-").replace(".", "").isdigit()

    return lambda rows: [{k: change(v) if is_number(v) else v for k, v in r.items()} for r in rows]


def as_minutes(rows):
    return [row | dict(peak=f"0:{float(row['peak']):06.3f}") for row in rows]


RESAVED = {
    "decimal commas": (each_number(lambda cell: cell.replace(".", ",")), dict(delimiter=";")),
    "quoted commas": (each_number(lambda cell: cell.replace(".", ",")), {}),
    "one decimal": (each_number(lambda cell: f"{float(cell):.1f}"), dict(delimiter="\t")),
    "sorted": (lambda rows: rows[::-1], dict(quoting=csv.QUOTE_ALL)),
    "capitals": (
        lambda rows: [{k.title(): v.upper().replace("_", " ") for k, v in r.items()} for r in rows],
        {},
    ),
    "fewer columns": (lambda rows: [dict(label=r["label"], peak=r["peak"]) for r in rows], {}),
    "blank and repeated rows": (lambda rows: [{}, *rows, {}, rows[0]], {}),
    "minutes": (as_minutes, {}),
}


@pytest.mark.parametrize("form", RESAVED)
def test_a_spreadsheet_changes_nothing_by_saving(table, form):
    expected, (change, dialect) = state(table), RESAVED[form]
    save(table, change(rows_of(table)), **dialect)
    table.write_bytes(b"\xef\xbb\xbfMy strokes\r\n" + table.read_bytes())
    assert state(table) == expected


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (dict(label="forhand"), "line 2: 'forhand' is no label. Write forehand"),
        (dict(label=""), "line 2: the label is empty"),
        (dict(peak="2067"), "line 2: 2067 s is outside"),
        (dict(peak="soon"), "line 2: 'soon' is not a number"),
        (dict(start="#REF!"), "line 2: '#REF!' is not a number"),
        (dict(hand="both"), "line 2: hand must be"),
    ],
)
def test_an_unclear_table_stops_the_rerun_and_stays(table, analyse, change, message):
    first, *rest = rows_of(table)
    save(table, [first | change, *rest])
    before = {path: path.read_bytes() for path in table.parent.iterdir()}
    with pytest.raises(InputError, match=rf"ann\.csv: {message}"):
        write_analysis(analyse(), table.parent)
    assert {path: path.read_bytes() for path in table.parent.iterdir()} == before


def test_notes_names_hands_and_new_labels_are_kept(table, analyse, rally):
    rows = rows_of(table)
    rows[0] |= dict(player="Ann Lee", hand="L", remark="=late,\nagain")
    rows[2] |= dict(label="drop shot")
    rows[3] |= dict(label="no stroke")
    save(table, rows)
    for _ in range(2):
        write_analysis(analyse(finds=[(t - 0.2, label) for t, label in rally[1]]), table.parent)
    rows = rows_of(table)
    assert [row["label"] for row in rows] == ["serve", "smash", "drop shot", "backhand_volley"]
    assert {row["player"] for row in rows} == {"Ann Lee"}
    assert (rows[0]["hand"], rows[0]["remark"]) == ("left", "'=late,\nagain")


def test_a_table_left_open_during_a_rerun_holds_only_its_own_changes(analyse, rally, tmp_path):
    table = write_analysis(analyse(finds=rally[1][:4]), tmp_path / "out").page.with_suffix(".csv")
    open_rows = rows_of(table)
    write_analysis(analyse(finds=[(t + 0.2, "serve") for t, _ in rally[1]]), table.parent)
    open_rows[1]["label"] = "smash"
    save(table, open_rows)
    assert state(table) == [("serve", None), ("smash", "changed"), *[("serve", None)] * 3]


def test_players_keep_their_own_corrections(analyse, rally, tmp_path):
    both = [(peak, label, player) for peak, label in rally[1][:2] for player in "01"]
    table = write_analysis(analyse(finds=both, players="01"), tmp_path).page.with_suffix(".csv")
    rows = rows_of(table)
    rows[1]["label"] = "smash"
    save(table, [*rows, dict(peak=9, label="serve")])
    with pytest.raises(InputError, match="line 6: the player must be one of 0, 1"):
        read_results(table)
    save(table, rows)
    write_analysis(analyse(finds=both[::2], bystanders=("1",)), tmp_path)
    listed = [(row["player"], row["label"]) for row in rows_of(table)]
    assert sorted(listed) == [("0", "forehand"), ("0", "serve"), ("1", "smash")]


def test_corrections_follow_a_moved_folder_and_a_mended_rate(table, analyse, rally, tmp_path):
    expected = state(table)
    (tmp_path / "moved").mkdir()
    (tmp_path / "ann.npz").rename(tmp_path / "moved/ann.npz")
    slow = dict(motion=replace(rally[0], fps=50), finds=[(2 * t, label) for t, label in rally[1]])
    assert write_analysis(analyse("moved/ann.npz", **slow), table.parent).page.stem == "ann"
    assert state(table) == expected


def test_another_recording_of_that_name_leaves_them_alone(table, analyse, rally, tmp_path):
    expected = state(table)
    (tmp_path / "ann.npz").unlink()
    other = dict(motion=replace(rally[0], keypoints=rally[0].keypoints[:900]), finds=rally[1][:2])
    for _ in range(2):
        written = write_analysis(analyse(**other), table.parent)
        assert (written.page.stem, state(written.page)) == (
            "ann-2",
            [("serve", None), ("forehand", None)],
        )
    assert state(table) == expected


def test_version_1_opens_and_its_edits_are_kept(real, tmp_path):
    stored = real("released_v1")
    shutil.copytree(stored / "results", tmp_path / "results")
    shutil.copy(stored / "take.csv", tmp_path)
    table = tmp_path / "results/take.csv"
    header = list(rows_of(table)[0])
    correct(table, 11.6)
    old = read_results(table)
    assert (len(old.events), old.events[0].measures) == (8, {"wrist_speed": 9.213})
    assert old.motion("0").duration == pytest.approx(17.99)
    written = write_analysis(load_model().analyze(load_motion(tmp_path / "take.csv")), table.parent)
    assert written.page.name == "take.html" and list(rows_of(table)[0])[:7] == header
    at = {round(float(row["peak"])): row["label"] for row in rows_of(table)}
    assert (at[4], at[12], at.get(6)) == ("smash", "backhand_volley", None)


def test_a_newer_or_damaged_result_is_named(table):
    path = table.with_suffix(".json")
    text = path.read_text()
    for content, message in (
        (text[:300], "is damaged"),
        (text.replace('n": 2,', 'n": 3,', 1), "newer"),
    ):
        path.write_text(content)
        with pytest.raises(InputError, match=rf"ann\.json: .*{message}"):
            read_results(path)
