import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from mmtennis import InputError, load_motion
from mmtennis.io.manifest import Listing, read_manifest

NAN = [np.nan] * 3
POINTS = [[[1.5, 2, 3], [4, 5, 6.25]], [NAN, [7, 8, 9]], [[1, 2, 3.5], NAN]]
ROWS = ["1.5,2,3,4,5,6.25", ",,,7,8,9", "1,2,3.5,,,"]


def rows(start):
    return "".join(start.format(n=n + 1, t=n / 50) + row + "\n" for n, row in enumerate(ROWS))


TABLES = {
    "trc": "PathFileType,4\nDataRate,CameraRate,NumFrames,NumMarkers,Units\n50.0,50,9,2,mm\n"
    "Frame#,Time,A,,,B,,\n,,X1,Y1,Z1,X2,Y2,Z2\n\n" + rows("{n},{t},"),
    "nexus": "Devices\n1000\n,,Plate\nFrame,Sub Frame,Fx,Fy\n,,N,N\n1,0,2,3\n\nTrajectories\n50\n"
    ",,A,,,B,,\nFrame,Sub Frame,X,Y,Z,X,Y,Z\n,,mm,mm,mm,mm,mm,mm\n"
    + rows("{n},0,")
    + "\nJoints\n50\n",
    "workstation": "Notes:,\nTRAJECTORIES\n50,Hz\n,A,,,B,,\nField #,X,Y,Z,X,Y,Z\n" + rows("{n},"),
    "plain": "note,time (s),A_x (mm),A_y,A_z,B_x,B_y,B_z\n" + rows("hit,{t},"),
}


def quoted(text):
    lines = (line.split(",") for line in text.splitlines())
    return "".join(",".join(f'"{c.replace(".", ",")}"' for c in cells) + "\n" for cells in lines)


SAVED = {
    "clean": lambda text: text,
    "european": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "title": lambda text: "Session 1; Ann, left court\n\n" + text,
    "blank rows": lambda text: text.replace("\n", "\n,,,\n"),
    "padded": lambda text: text.replace(",", ", ").replace("\n", ",,\n"),
    "quoted": quoted,
    "no last newline": str.rstrip,
}


def load(folder, text, **options):
    (path := folder / "take.csv").write_bytes(text.encode())
    return load_motion(path, **options)


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("kind", TABLES)
def test_every_table_however_it_is_saved(tmp_path, kind, saved):
    motion = load(tmp_path, SAVED[saved](TABLES[kind]))
    np.testing.assert_array_equal(motion.keypoints, POINTS)
    assert (motion.joint_names, motion.fps, motion.units) == (("A", "B"), 50, "mm")


@given(
    points=arrays(np.float32, (3, 2, 3), elements=st.floats(1, 1e6, width=32)),
    order=st.permutations(range(6)),
    style=st.sampled_from(["{j}_{a}", "{j}{a}", "{a}.{j}", "{j} {a} [m]"]),
    saved=st.sampled_from(list(SAVED)),
)
def test_round_trip_in_any_column_order(tmp_path_factory, points, order, style, saved):
    header = [style.format(j=joint, a=axis) for joint in ("Hip", "Knee") for axis in "XYZ"]
    table = [header, *points.reshape(3, 6).tolist()]
    text = "".join(",".join(str(row[i]) for i in order) + "\n" for row in table)
    motion = load(tmp_path_factory.mktemp("table"), SAVED[saved](text), fps=30)
    columns = [motion.joint_names.index(joint) for joint in ("Hip", "Knee")]
    np.testing.assert_array_equal(motion.keypoints[:, columns], points)


def test_model_outputs_give_both_ends_of_a_segment(tmp_path):
    text = (
        "Model Outputs\n100\n,,S:LKneeAngles,,,S:LFE\n"
        "Frame,Sub Frame,X,Y,Z,RX,RY,RZ,TX,TY,TZ,SX,SY,SZ\n"
        ",,deg,deg,deg,deg,deg,deg,mm,mm,mm,mm,mm,mm\n"
        "1,0,9,9,9,0,90,0,1,2,3,400,400,400\n2,0,9,9,9,0,0,0,1,2,3,400,400,400\n"
    )
    motion = load(tmp_path, text)
    assert motion.joint_names == ("S:LFEO", "S:LFEP")
    np.testing.assert_allclose(motion.keypoints[:, 1], [[401, 2, 3], [1, 2, 403]], atol=1e-3)


def test_confidence_skipped_frames_and_people(tmp_path):
    text = "frame,track_id,a_y,a_x,a_score\n0,7,1,2,.9\n0,3,5,5,1\n1,7,3,4,.1\n3,7,5,6,.5\n"
    with pytest.raises(InputError, match=r"--person: 7 .*; 3 "):
        load(tmp_path, text, fps=30)
    motion = load(tmp_path, text, fps=30, person=7)
    np.testing.assert_array_equal(motion.keypoints[:, 0], [[2, 1], NAN[:2], NAN[:2], [6, 5]])
    np.testing.assert_allclose(motion.confidence[:, 0], [0.9, 0, 0, 0.5])


def test_an_empty_coordinate_loses_the_joint_but_an_empty_score_does_not(tmp_path):
    motion = load(tmp_path, "# a_x,a_y,a_conf\n1,,1\n3,4,\n", fps=30)
    np.testing.assert_array_equal(motion.keypoints[:, 0], [NAN[:2], [3, 4]])
    assert motion.joint_names == ("a",)


def test_rate_from_rounded_times_with_a_gap(tmp_path):
    text = "time_ms,a_x,a_y\n" + "".join(f"{n / 0.06:.0f},{n},1\n" for n in range(61) if n != 9)
    motion = load(tmp_path, text)
    assert motion.fps == 60
    np.testing.assert_array_equal(motion.keypoints[8:11, 0, 0], [8, np.nan, 10])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a_x,a_y\n1,2\n3,4\n", "no frame rate.*--fps"),
        ("a_x,a_y\n1,2\n3,4 mm\n", "line 3: '4 mm' is not a number"),
        ("a_x;a_y\n1;2\n3;1.234,5\n", "line 3.*thousands"),
        ("a_x;a_y\n1.5;2\n3;1,234\n", "line 3.*both"),
        ("a_x,a_y\n1,5,2,5\n", "line 2 has 4 cells.*semicolons"),
        ("a_x,a_y\n1,2\n3", "cut off in line 3"),
        ("a_x,a_y\n", "no rows"),
        ("a_x,a_y,a_x\n1,2,3\n", "two columns"),
        ("a_x,a_y,a_z,b_x,b_y\n1,2,3,4,5\n", "b has no z"),
        ("t,a_x,a_y\n0,1,2\n.1,inf,2\n", "a is infinite in frame 1"),
        ("t,a_x,a_y\n1,1,2\n0.9,1,2\n", "Times must rise"),
        ("frame,a_x,a_y\n1,1,2\n1000000000,1,2\n", "only 2 of 1,000,000,000 frames"),
        ("t,a_x,a_y\n0,1,2\n,1,2\n", "row 2 below the header has no time"),
        (TABLES["nexus"].replace("\n3,0,", "\nend,0,"), "line 15: 'end' is not a number"),
        ("file,label\na,b\n", "needs a header"),
        ("FRAME: 0\n" + "1 2 3\n" * 14 + "FRAME: 1\n", "line 16 does not hold 15 joints"),
    ],
)
def test_bad_tables(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"take.csv: .*{cause}"):
        load(tmp_path, text)


def test_thetis(tmp_path):
    joints = "".join(f"{n} 1.5 2\n" for n in range(15))
    motion = load(tmp_path, "FRAME: 0\n" + "0 0 0\n" * 15 + f"FRAME: 1\n{joints}\n")
    assert (motion.fps, motion.units) == (30, "mm")
    assert np.isnan(motion.keypoints[0]).all()
    x = dict(zip(motion.joint_names, motion.keypoints[1, :, 0], strict=True))
    assert [x[j] for j in ("head", "left_ankle", "neck", "right_wrist", "torso")] == [
        0,
        2,
        7,
        10,
        14,
    ]


def test_a_manifest_is_strict_utf8(tmp_path):
    path = tmp_path / "list.csv"
    text = '\ufeffsep=;\r\nfile;label;player;start\r\n;\r\n"a;é, b.bvh";serve;ann; 1,5\r\n'
    path.write_bytes(text.encode())
    assert read_manifest(path) == [Listing("a;é, b.bvh", "serve", "ann", 1.5, None, None)]
    path.write_bytes("file\né.bvh\n".encode("cp1252"))
    with pytest.raises(InputError, match=r"list.csv: .*UTF-8"):
        read_manifest(path)
