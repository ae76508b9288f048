import os
import pickle
import shutil

import numpy as np
import pytest
from support import SMALL, cli, runner

from mmtennis import InputError, Motion, load_model, load_motion
from mmtennis.datasets import OwnDataset, PooledDataset
from mmtennis.experiments.configs import build_datasets, load_config
from mmtennis.experiments.data_check import check_data
from mmtennis.experiments.pickles import from_pickle, to_pickle
from mmtennis.io import save_motion
from mmtennis.motion.retarget import retarget
from mmtennis.simulation import simulate_rally
from mmtennis.skeletons import LAYOUTS

PLAYERS = ("ann", "bob", "cy", "di")


def fill(root, pattern):
    for number, player in enumerate(PLAYERS):
        for label in ("forehand", "serve"):
            path = root / pattern.format(label=label, player=player, number=number)
            path.parent.mkdir(parents=True, exist_ok=True)
            save_motion(simulate_rally([label] * 2, number, fps=30)[0], path)
    return root


def origins(data):
    return [
        (s["origin"].player, data.classes[s["label"]], round(s["origin"].time))
        for s in data.data_list
    ]


@pytest.mark.parametrize("pattern", ["{label}/{player}/take.npz", "{label}/{player}_01.npz"])
def test_class_folders(tmp_path, pattern):
    (fill(tmp_path, pattern) / "notes.txt").write_text("beside the classes")
    data = OwnDataset(tmp_path)
    assert data.classes == ("forehand", "serve") and len(data) == 16
    assert data.metainfo["players"] == [f"own/{player}" for player in PLAYERS]


@pytest.mark.parametrize("pattern", ["{label}/take{number}.npz", "{label}/{label}_{number}.npz"])
def test_files_that_name_no_player_are_refused_until_told(tmp_path, pattern):
    with pytest.raises(InputError, match="cannot tell who the player is"):
        OwnDataset(fill(tmp_path, pattern))
    assert len(OwnDataset(tmp_path, player=r"\d").metainfo["players"]) == 4


@pytest.mark.parametrize(
    "text",
    [
        "file,label,player,start,end\nserve/ann.npz,serve,ann,2.5,\nforehand/bob.npz,drive,bob,,2.5\n",
        "\ufeffMy strokes;;\r\n\r\nPlayer;File;Label;Start;End\r\nAnn ;serve\\ann.npz;serve;2,5\r\n"
        ";;;;\r\nbob;forehand/bob.npz;drive;0;2,5\r\n",
    ],
)
def test_a_table_as_typed_or_as_a_spreadsheet_saves_it(tmp_path, text):
    (table := fill(tmp_path, "{label}/{player}.npz") / "list.csv").write_bytes(text.encode())
    assert origins(OwnDataset(table)) == [("own/ann", "serve", 5), ("own/bob", "drive", 1)]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("serve/ann.npz,serve,", "line 2: the player is empty"),
        ("serve/ann.npz,serve,ann,3,2", "line 2: start and end"),
        ("serve/ann.npz,serve,ann,0,160", "in seconds"),
        ("serve/ann.npz,serve,ann,soon", "line 2.*soon"),
        ("gone.npz,serve,ann", "gone.npz: no such file"),
        ("", "lists no recording"),
    ],
)
def test_a_wrong_row_is_named(tmp_path, rows, message):
    table = fill(tmp_path, "{label}/{player}.npz") / "list.csv"
    table.write_text(f"file,label,player,start,end\n{rows}\n")
    with pytest.raises(InputError, match=message):
        OwnDataset(table)


def test_spellings_of_one_class_or_player_are_one(tmp_path):
    table = fill(tmp_path, "{label}/{player}.npz") / "list.csv"
    rows = "serve/ann.npz,Serve.,Jos\u00e9\nserve/bob.npz,serve,JOSE\u0301"
    table.write_text(f"file,label,player\n{rows}\n", encoding="utf-8")
    data = OwnDataset(table, classes=["serve"])
    assert (len(data), data.metainfo["players"]) == (4, ["own/jos\u00e9"])


def test_a_new_layout_trains_and_classifies(tmp_path):
    layout, rng = (
        [("seat", None), ("left_oar", "seat"), ("right_oar", "seat")],
        np.random.default_rng(0),
    )

    def rowing(label):
        points = np.array([[0, 0, 0], [-1, 0, 0], [1, 0, 0]]) + rng.normal(0, 0.02, (20, 3, 3))
        points[:, 1:, 1 if label == "lift" else 2] += np.linspace(0, 1, 20)[:, None]
        return Motion(points, ["Seat", "Left_Oar", "Right_Oar"], 30)

    for label in ("lift", "pull"):
        (tmp_path / "data" / label).mkdir(parents=True)
        for number in range(20):
            save_motion(rowing(label), tmp_path / "data" / label / f"p{number % 5}_{number}.npz")
    dataset = dict(root=str(tmp_path / "data"), clip=dict(layout=layout, window=None), shift=0)
    loaders = {
        f"{name}_dataloader": dict(dataset=dataset, batch_size=4) for name in ("train", "val")
    }
    model = dict(backbone=dict(graph_cfg=dict(layout=layout)), cls_head=dict(num_classes=2))
    (config := tmp_path / "rowing.py").write_text(
        '_base_ = [__import__("mmtennis").config_path("own")]\n'
        + "".join(f"{key} = {value}\n" for key, value in {**loaders, "model": model}.items())
    )
    runner(tmp_path, "train_cfg.max_epochs=6", config=config).train()
    loaded = load_model(tmp_path / "best.pth")
    assert [loaded.classify(rowing(label)).label for label in ("lift", "pull")] == ["lift", "pull"]
    with pytest.raises(InputError, match="only names recordings"):
        loaded.analyze(rowing("lift"))


def test_check_finds_missing_joints_duplicates_and_leaks(tmp_path):
    root = fill(tmp_path / "data", "{label}/{player}_1.npz")
    shutil.copy(root / "serve/ann_1.npz", root / "serve/bob_2.npz")
    motion = load_motion(root / "serve/cy_1.npz")
    motion.keypoints[::2, motion.joint_names.index("left_knee")] = np.nan
    save_motion(motion, root / "serve/cy_1.npz")
    options = [f"dataset.root={root}", "test_dataloader.dataset.subset=all"]
    report = check_data(load_config("own", options), tmp_path / "samples.png")
    assert report.missing == ["serve/cy_1.npz: left_knee 50%"]
    assert "serve/ann_1.npz and serve/bob_2.npz are identical" in report.duplicates[0]
    assert report.counts["test", "own/di"] == dict(forehand=2, serve=2)
    assert (tmp_path / "samples.png").stat().st_size > 10_000
    flags = [part for option in options for part in ("--set", option)]
    assert "is in both train and test" in cli("data", "check", "own", *flags, code=1, cwd=tmp_path)


def test_a_stock_model_trains_on_our_data_through_a_pickle(simulated, tmp_path):
    path = tmp_path / "ours.pkl"
    assert to_pickle(load_config(SMALL), path) == 48
    content = pickle.loads(path.read_bytes())
    pipeline = [dict(type="FormatGCNInput", num_person=1), dict(type="PackActionInputs")]
    backbone = dict(
        _delete_=True, type="STGCN", graph_cfg=dict(layout=content["layout"]), base_channels=24
    )
    dataset = dict(_delete_=True, type="PoseDataset", ann_file=str(path), pipeline=pipeline)
    loaders = {f"{s}_dataloader": dict(dataset=dict(dataset, split=s)) for s in ("train", "val")}
    run = runner(tmp_path, model=dict(type="RecognizerGCN", backbone=backbone), **loaders)
    run.train()
    assert len(run.val_evaluator.metrics[0].predictions) == 8
    ours = build_datasets(load_config(SMALL))["val"][0]["inputs"]
    np.testing.assert_array_equal(run.val_dataloader.dataset[0]["inputs"], ours)
    with pytest.raises(InputError, match="already exists"):
        to_pickle(load_config(SMALL), path)


def write_pose_pickle(path, people, joints, dims):
    rng, annotations = np.random.default_rng(0), []
    layout = LAYOUTS["ntu25" if joints == 25 else "coco17"]
    swing = retarget(simulate_rally(["forehand"], fps=30)[0], layout).keypoints[15:45]
    body = np.where(np.isnan(swing), np.nanmean(swing, 1, keepdims=True), swing)[..., -dims:] / 1000
    for n in range(8):
        keypoint = rng.normal(body, 0.005, (people, 30, joints, dims)).astype(np.float16)
        clip = dict(
            frame_dir=f"S001P00{n // 2}A{n}", label=n % 2, total_frames=30, keypoint=keypoint
        )
        scores = dict(keypoint_score=np.ones(keypoint.shape[:3], np.float16)) if dims == 2 else {}
        annotations.append(clip | scores)
    names = [clip["frame_dir"] for clip in annotations]
    split = dict(xsub_train=names[:6], xsub_val=names[6:], xview_train=names)
    path.write_bytes(pickle.dumps(dict(split=split, annotations=annotations), protocol=4))
    return annotations


@pytest.mark.parametrize(
    ("people", "joints", "dims", "layout"), [(2, 25, 3, "ntu25"), (1, 17, 2, "coco17")]
)
def test_a_pose_pickle_becomes_an_own_dataset(tmp_path, people, joints, dims, layout):
    annotations = write_pose_pickle(tmp_path / "theirs.pkl", people, joints, dims)
    assert from_pickle(tmp_path / "theirs.pkl", tmp_path / "out") == 8
    settings = dict(
        clip=dict(layout=layout, dims=dims, window=None), split=dict(val=0, test=["xsub_val"])
    )
    data = OwnDataset(tmp_path / "out/recordings.csv", subset="test", **settings)
    assert origins(data) == [("own/xsub_val", "0", 0), ("own/xsub_val", "1", 0)]
    motion = data.read(data.recordings[3])
    np.testing.assert_array_equal(motion.keypoints, annotations[3]["keypoint"][0])
    from_pickle(tmp_path / "theirs.pkl", tmp_path / "named", player=r"P\d+")
    assert (
        len(
            OwnDataset(tmp_path / "named/recordings.csv", **settings | dict(split=None)).metainfo[
                "players"
            ]
        )
        == 4
    )


def test_ffgcan_trains_on_two_people_from_the_stock_ntu_pipeline(tmp_path):
    write_pose_pickle(tmp_path / "ntu.pkl", 2, 25, 3)
    options = [f"dataset.ann_file={tmp_path / 'ntu.pkl'}", "train_cfg.max_epochs=1"]
    options += [
        "model.backbone.channels=8,8",
        "model.backbone.strides=4,2",
        "model.cls_head.in_channels=8",
    ]
    run = runner(tmp_path, *options, config="ffgcan_ntu60")
    run.train()
    assert run.train_dataloader.dataset[0]["inputs"].shape == (1, 2, 64, 25, 3)
    assert run.val_evaluator.metrics[0].predictions.scores.shape == (2, 60)


def test_a_pickle_that_holds_code_is_refused_unrun(tmp_path):
    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    (tmp_path / "bad.pkl").write_bytes(pickle.dumps(dict(split=Payload())))
    with pytest.raises(InputError, match=r"bad.pkl.*would run"):
        from_pickle(tmp_path / "bad.pkl", tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["bad.pkl"]


def test_the_stroke_in_a_short_2d_clip_is_no_pause(tmp_path):
    motion, (peak,) = simulate_rally(["forehand"], fps=30)
    points = motion.keypoints[round(30 * peak) - 12 :][:30, :, 1:]
    (tmp_path / "drive").mkdir()
    save_motion(Motion(points, motion.joint_names, 30), tmp_path / "drive/a.npz")
    clip = dict(dims=2, window=(0.5, 0.5))
    with pytest.raises(InputError, match=r"'no_stroke' has no sample.*take it out of classes"):
        OwnDataset(tmp_path, player="a", classes=["drive", "no_stroke"], clip=clip)


def rally_table(
    folder, header="start,end", times=lambda peak: f"{peak - 0.6},{peak + 0.4}", skip=()
):
    """A table with a row for each stroke of a rally, but for those to ``skip``."""
    labels = ["forehand", "backhand", "serve", "forehand", "backhand"]
    motion, peaks = simulate_rally(labels, fps=30)
    save_motion(motion, folder / "a.npz")
    rows = [f"a.npz,{labels[n]},ann,{times(peaks[n])}\n" for n in range(5) if n not in skip]
    (folder / "list.csv").write_text(f"file,label,player,{header}\n{''.join(rows)}")
    return folder / "list.csv", peaks


def test_what_lies_between_a_tables_rows_is_no_stroke(tmp_path):
    table, peaks = rally_table(tmp_path, skip=[2])
    data = OwnDataset(table, classes=["forehand", "backhand", "no_stroke"])
    times = [[s["origin"].time for s in data.data_list if s["label"] == n] for n in range(3)]
    assert sorted(times[0] + times[1]) == pytest.approx(np.delete(peaks, 2), abs=0.15)
    assert min(abs(np.array(times[2]) - peaks[2])) < 0.15  # the swing that the table leaves out
    assert np.abs(np.subtract.outer(times[2], np.delete(peaks, 2))).min() > 0.6
    assert set(np.searchsorted(np.delete(peaks, 2), times[2])) == {1, 2, 3}
    # Were a stroke's window cut off at its row, that alone would tell it from the others.
    clip = data.clips(
        [1 + [s["label"] for s in data.data_list[1:]].index(1)], np.random.default_rng(0)
    )[0]
    assert np.abs(np.diff(clip, axis=0)).max(axis=(1, 2)).min() > 0


def test_a_row_of_a_class_that_is_left_out_is_still_no_pause(tmp_path):
    table, peaks = rally_table(tmp_path)
    data = OwnDataset(table, classes=["forehand", "no_stroke"])
    pauses = [s["origin"].time for s in data.data_list if s["label"] == 1]
    assert np.abs(np.subtract.outer(pauses, peaks)).min() > 0.6


@pytest.mark.parametrize(
    ("header", "times"),
    [
        ("start,stop", lambda t: f"{t - 0.6},{t + 0.4}"),
        ("Start Time,End Time (s)", lambda t: f"0:{t - 0.6:07.4f},0:{t + 0.4:07.4f}"),
        ("start_ms,duration", lambda t: f"{1000 * t - 600},1"),
        ("start,peak,end,duration", lambda t: f"{t - 0.6},{t},{t + 0.4},9"),
    ],
)
def test_other_names_for_start_and_end(tmp_path, header, times):
    expected = origins(OwnDataset(rally_table(tmp_path)[0]))
    assert origins(OwnDataset(rally_table(tmp_path, header, times)[0])) == expected


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("start_frame,end_frame", "line 2: the column 'start_frame' looks like a time"),
        ("start,until", "line 2: the column 'until' looks like a time"),
        ("t0,t1", "line 2: the column 't0' looks like a time"),
        ("tmin,tmax", "line 2: the column 'tmin' looks like a time"),
        ("ts,te", "line 2: the column 'ts' looks like a time"),
        ("inicio,fin", "a.npz is both forehand and backhand"),
    ],
)
def test_times_that_are_not_understood_are_not_ignored(tmp_path, header, message):
    with pytest.raises(InputError, match=message):
        OwnDataset(rally_table(tmp_path, header)[0])


def test_real_tables_give_the_same_samples_under_any_names(real):
    good, *others = (
        OwnDataset(real("cases") / f"tables/{n}.csv") for n in ("good", "stop", "start_time")
    )
    assert [label for _, label, _ in origins(good)].count("forehand") in range(19, 24)
    assert all(origins(other) == origins(good) for other in others)


def test_pooled_datasets_split_by_share_or_by_name(simulated, tmp_path):
    parts = [dict(type="mmaction.OwnDataset", root=fill(tmp_path, "{label}/{player}_1.npz"))]
    parts.append(dict(type="mmaction.Tennis3DDataset"))

    def load(**settings):
        return PooledDataset(parts, ["forehand"], repeats=[3, 1], subset="test", **settings)

    assert [p.partition("/")[0] for p in load().metainfo["players"]] == ["3dtennis", "own"]
    named = dict(split=dict(test=["own/bob"], val=0))
    assert load(**named).metainfo["players"] == ["own/bob"]
    assert (len(load(**named)), len(load(test_mode=True, **named))) == (6, 2)


@pytest.mark.parametrize(
    "settings", [dict(), dict(player="("), dict(read=dict(fsp=3)), dict(rot=1)]
)
def test_a_mistyped_setting_is_named(settings):
    with pytest.raises(InputError, match=r"root|player or read|'rot'"):
        OwnDataset(**settings)
