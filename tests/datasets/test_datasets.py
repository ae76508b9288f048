import os
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from support import SMALL

from mmtennis import InputError, load_motion
from mmtennis.datasets import Tennis3DDataset, TennisMoCapDataset, THETISDataset, cache
from mmtennis.datasets.splits import Split
from mmtennis.experiments.configs import build_datasets, load_config
from mmtennis.motion.take import prepare
from mmtennis.simulation.markers import to_markers
from mmtennis.simulation.strokes import simulate_rally
from mmtennis.sports.tennis.labels import PAPER_STROKES, STROKES


def recordings(data):
    return {sample["origin"].recording.split("/", 1)[1] for sample in data.data_list}


@pytest.fixture
def root(simulated, tmp_path):
    return shutil.copytree(simulated, tmp_path / "copy")


@given(st.integers(5, 60), st.integers(0, 99))
def test_folds_test_each_player_once(count, seed):
    players = [f"d/p{n}" for n in range(count)]
    folds = [Split(folds=4, fold=n, seed=seed).assign(players) for n in range(4)]
    assert Counter(p for fold in folds for p in fold if fold[p] == "test") == Counter(players)


def test_the_default_split_is_70_15_15_whatever_the_order():
    players = [f"d/p{n}" for n in range(20)]
    assert Counter(Split().assign(players).values()) == dict(train=14, val=3, test=3)
    assert Split().assign(players) == Split().assign(players[::-1]) != Split(seed=1).assign(players)


def test_named_players_stay_put_when_more_arrive():
    assigned = Split(val=["p1"], test=["d/p2"]).assign(f"d/p{n}" for n in range(40))
    assert {p: s for p, s in assigned.items() if s != "train"} == {"d/p1": "val", "d/p2": "test"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (dict(test=["nobody"]), "no player 'nobody'"),
        (dict(test=["a"], val=["a"]), "both"),
        (dict(test=["a"], val=["b"], seed=3), "seed does nothing"),
        (dict(folds=4), "3 players"),
        (dict(test=15), "share"),
        (dict(tset=0.1), "tset"),
    ],
)
def test_a_wrong_split_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        Split.from_dict(settings).assign(["d/a", "d/b", "d/c"])


def test_3dtennis_has_a_racket_and_disjoint_players(simulated):
    data = build_datasets(load_config(SMALL))
    assert [len(part) for part in data.values()] == [32, 8, 8]
    assert len({p for part in data.values() for p in part.metainfo["players"]}) == 6
    clip = data["test"][0]["inputs"][0, 0].numpy()
    assert clip.shape == (16, 16, 3)
    assert np.linalg.norm(clip[:, 15] - clip[:, 8], axis=1) == pytest.approx(0.43, abs=0.08)


def test_3dtennis_reads_vicon_csv_unless_the_c3d_is_there(root):
    markers = to_markers(simulate_rally(["backhand"], 9)[0])
    header = ["Trajectories", "100", ",," + "".join(f"tp9:{name},,," for name in markers)]
    header += ["Frame,Sub Frame" + ",X,Y,Z" * len(markers), "," + ",mm" * 3 * len(markers)]
    rows = np.hstack(list(markers.values()))
    rows = np.c_[np.arange(len(rows)) + 1, np.zeros(len(rows)), rows]
    for name in ("tp9_bh_s1.csv", "tp1_fhb_s1.csv"):
        np.savetxt(root / name, rows, "%g", ",", header="\n".join(header), comments="")
    data = Tennis3DDataset(root=root, classes=PAPER_STROKES, clip=dict(layout="body15_racket"))
    assert {name for name in recordings(data) if name.endswith(".csv")} == {"tp9_bh_s1.csv"}


def test_3dtennis_reads_real_plug_in_gait_and_misses_its_racket(real, tmp_path):
    shutil.copy(real("formats") / "c3d/Movement_trial.c3d", tmp_path / "tp1_fh_s1.c3d")
    assert Tennis3DDataset(root=tmp_path, classes=["forehand"])[0]["inputs"].isfinite().all()
    with pytest.raises(InputError, match=r"tp1_fh_s1.c3d.*racket"):
        Tennis3DDataset(root=tmp_path, classes=["forehand"], clip=dict(layout="body15_racket"))


def test_training_sees_the_clips_that_inference_cuts(simulated):
    data = Tennis3DDataset(classes=PAPER_STROKES, test_mode=True)
    take = prepare(load_motion(data.recordings[0].path), data.spec.layout)
    anchors = data.task.anchors(take, data.spec)
    expected = data.spec.cut(take, anchors, data.task.is_mirrored(take, data.spec.layout, anchors))
    np.testing.assert_allclose(
        np.stack([data[n]["inputs"][0, 0] for n in (0, 1)]), expected, atol=1e-6
    )


def test_test_clips_are_fixed_and_leave_global_randomness_alone(simulated):
    settings = dict(
        classes=PAPER_STROKES, clip=dict(dims=2), pipeline=[dict(type="mmaction.RandomCamera")]
    )
    data = Tennis3DDataset(test_mode=True, **settings)
    before = np.random.get_state()[1:3], torch.get_rng_state()  # noqa: NPY002
    assert torch.equal(data[3]["inputs"], data.__getitems__([0, 3])[1]["inputs"])
    np.testing.assert_equal(np.random.get_state()[1:3], before[0])  # noqa: NPY002
    assert torch.equal(torch.get_rng_state(), before[1])
    data.test_mode = False
    assert not torch.equal(data[3]["inputs"], data[3]["inputs"])


def test_identical_files_are_found_by_content(root):
    shutil.copy(root / "tp1_fhb/s1/tp1_fhb_s1.c3d", root / "tp2_fhb_s7.c3d")
    shutil.copy(root / "tp3_fhb/s1/tp3_fhb_s1.c3d", root / "tp3_bhb_s7.c3d")
    kept = recordings(Tennis3DDataset(root=root, classes=PAPER_STROKES))
    assert "tp1_fhb_s1.c3d" in kept
    assert not kept & {"tp2_fhb_s7.c3d", "tp3_fhb_s1.c3d", "tp3_bhb_s7.c3d"}


def test_the_cache_is_built_once_and_follows_sources_and_settings(root, monkeypatch):
    calls = []
    monkeypatch.setattr(cache, "prepare", lambda *given: calls.append(1) or prepare(*given))

    def load(**settings):
        return Tennis3DDataset(root=root, classes=PAPER_STROKES, **settings)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: load(), range(3)))
    assert len(calls) == 24
    load(clip=dict(layout="body14"))
    assert len(calls) == 48
    os.utime(root / "tp1_fhb/s1/tp1_fhb_s1.c3d", (0, 0))
    load()
    assert len(calls) == 72


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (dict(classes=["forehand", "lob"]), "'lob'"),
        (dict(subset="val", split=dict(val=0)), "val subset is empty"),
        (dict(clip=dict(dims=2)), r"tp1_bhb_s1.c3d at .*clip\.dims"),
        (dict(clip=dict(frame=3)), "'frame'"),
    ],
)
def test_wrong_settings_are_named(simulated, settings, message):
    with pytest.raises(InputError, match=message):
        Tennis3DDataset(**{"classes": PAPER_STROKES, **settings})[0]


def test_real_tennis_mocap(real):
    data = TennisMoCapDataset(root=real("tennis_mocap"))
    counts = Counter(STROKES[sample["label"]] for sample in data.data_list)
    assert (sum(counts[name] for name in PAPER_STROKES), len(data)) == (650, 917)
    assert len(data.metainfo["players"]) == 16
    odd = {"jsgiraldo_VReves.bvh", "jdescobar_Reves 20 seg.bvh", "lvargas_Derecha_4seg.bvh"}
    assert odd < recordings(data) and len(recordings(data)) == 99
    left = {sample["origin"].recording for sample in data.data_list if sample["mirrored"]}
    assert len(left) <= 2  # all play right-handed, most of them with two hands on the backhand


def test_real_thetis(real):
    data = THETISDataset(root=real("thetis"))
    assert (len(data.classes), len(recordings(data)), len(data.metainfo["players"])) == (
        12,
        621,
        58,
    )
    assert 2 < len(data) / 621 < 3
    assert all(np.isfinite(take.points).all() for take in data.takes)
