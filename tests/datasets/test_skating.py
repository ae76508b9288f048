import csv
import shutil
import sys
from collections import Counter

import numpy as np
import pytest
from support import python, runner, write_fsd

from mmtennis import InputError, load_model, load_motion
from mmtennis.datasets import FSD30Dataset, FSJump3DDataset, LutzDataset
from mmtennis.experiments.configs import load_config
from mmtennis.report.skeletons import plot_explanation

CLIP = dict(layout="body25", dims=2, confidence=True, frames=350, window=None)


def load(root, **settings):
    return FSD30Dataset(root=root, clip=CLIP, test_mode=True, **settings)


def test_the_split_is_85_15_in_each_class(tmp_path):
    write_fsd(tmp_path, clips=200, classes=10)
    train, val = (
        load(tmp_path, subset=name, num_classes=10).data_list for name in ("train", "val")
    )
    assert Counter(sample["label"] for sample in val) == dict.fromkeys(range(10), 3)
    assert sorted(sample["row"] for sample in train + val) == list(range(200))


def test_the_real_clip_ignores_padding_and_survives_a_missing_hip(real, tmp_path):
    clip = np.load(real("skating") / "fsd_sample.npy")
    shown = np.flatnonzero(clip.any((0, 2, 3)))[-1] + 1
    hipless = clip.copy()
    hipless[:, shown // 2 : shown // 2 + 5, 8] = 0
    np.save(tmp_path / "test_A_data.npy", np.stack([clip, hipless]))
    np.save(tmp_path / "test_B_data.npy", clip[None, :, : shown + 1])
    whole, without = (
        item["inputs"][0, 0] for item in load(tmp_path, part="test_A").__getitems__([0, 1])
    )
    assert whole.shape == (350, 25, 3) and whole[-1].abs().sum() > 1
    np.testing.assert_array_equal(load(tmp_path, part="test_B")[0]["inputs"][0, 0], whole)
    assert (whole[:, 8, :2] == 0).all() and without[:, 8, 2].min() == 0
    assert (whole - without)[..., :2].abs().max() < 0.3


@pytest.mark.parametrize(
    ("index", "value", "message"),
    [
        ((3, 0, 2, 4), np.nan, "clip 3: holds NaN"),
        (3, 0, "clip 3: is all zero"),
        ((3, slice(None), slice(1, None)), 0, "clip 3: holds 1 frame"),
    ],
)
def test_a_broken_clip_is_named(tmp_path, index, value, message):
    data = write_fsd(tmp_path)
    data[index] = value
    np.save(tmp_path / "train_data.npy", data)
    with pytest.raises(InputError, match=message):
        load(tmp_path)[3]


@pytest.mark.parametrize("label", [30, -100])
def test_a_label_out_of_range_is_named(tmp_path, label):
    write_fsd(tmp_path, clips=3)
    np.save(tmp_path / "train_label.npy", [0, 1, label])
    with pytest.raises(InputError, match=f"clip 2 has the label {label}"):
        load(tmp_path)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_resident_memory_stays_flat_on_a_file_of_the_real_size(tmp_path):
    data = np.lib.format.open_memmap(
        tmp_path / "test_A_data.npy", "w+", "f4", (2922, 3, 2500, 25, 1)
    )
    data[:, :, :2] = np.random.default_rng(0).uniform(0.1, 0.4, (3, 2, 25, 1))  # sparse on disk
    del data
    script = f"""
import re
from mmtennis.datasets import FSD30Dataset
def resident(): return int(re.findall(r"VmRSS:\\s*(\\d+)", open("/proc/self/status").read())[0])
data = FSD30Dataset(root={str(tmp_path)!r}, part="test_A", clip={CLIP})
data[0]
before = resident()
for index in range(len(data)):
    data[index]
print((resident() - before) // 1024)
"""
    assert (tmp_path / "test_A_data.npy").stat().st_size > 2e9
    assert int(python("-c", script).split()[-1]) < 50
    (tmp_path / "test_A_data.npy").unlink()


def test_an_unlabelled_set_gives_a_predictions_table(tmp_path):
    write_fsd(tmp_path)
    options = [
        f"dataset.root={tmp_path}",
        "dataset.clip.frames=8",
        "test_dataloader.dataset.part=test_A",
    ]
    assert runner(tmp_path, *options, config="stgcn_fsd30").test()["unlabelled"] == 3
    rows = list(csv.DictReader((tmp_path / "test_A_predictions.csv").read_text().splitlines()))
    assert [(row["recording"], row["label"]) for row in rows] == [
        (f"fsd30/test_A/{n}", "") for n in range(3)
    ]
    assert all(0 <= int(row["predicted"]) < 30 for row in rows)


def test_real_lutz_jumps_take_the_tables_labels(real):
    data = LutzDataset(root=real("skating"), clip=dict(window=None))
    table = list(csv.DictReader((real("skating") / "lutz_labels.csv").read_text().splitlines()))
    table = [row for row in table if "success008_B" not in row["path"]]  # it has no positions
    assert (len(data), len(data.metainfo["players"])) == (231, 6)
    assert [sample["label"] for sample in data.data_list] == [int(row["label"]) for row in table]


def test_a_trained_model_classifies_the_real_clip_and_plots_its_attention(real, tmp_path):
    sample = real("skating") / "fsd_sample.npy"
    write_fsd(tmp_path, clips=12, clip=np.load(sample))
    options = [f"dataset.root={tmp_path}", "dataset.indices=2", "dataset.clip.frames=20"]
    options += ["model.backbone.num_frames=20", "train_cfg.max_epochs=1"]
    runner(tmp_path, *options, config="stgcn_tetam_fsd30").train()
    model = load_model(tmp_path / "best.pth", backend="torch")
    motion = load_motion(sample, fps=30, layout="body25", dims=2)
    assert len(model.classify(motion).scores) == 30
    explanation = model.explain(motion)
    assert [len(w) for w in explanation.frame_weights.values()] == [20] * 5 + [10] * 3 + [5] * 2
    plot_explanation(tmp_path / "attention.png", explanation)


def test_fsd_clips_keep_their_angles(real, tmp_path):
    clip = np.load(real("skating") / "fsd_sample.npy")
    np.save(tmp_path / "test_A_data.npy", clip[None])
    settings = load_config("stgcn_fsd30").test_dataloader.dataset.clip
    data = FSD30Dataset(root=tmp_path, part="test_A", clip=settings, test_mode=True)
    first, recorded = data[0]["inputs"][0, 0, 0, :, :2].numpy(), data.source(data.data_list[0])[0]
    scales = np.ptp(first, axis=0) / np.ptp(recorded[0, :, :2], axis=0)
    assert scales[0] == pytest.approx(scales[1], rel=1e-4)


def jumps(root, **settings):
    return FSJump3DDataset(root=root, clip=dict(layout="body14", spin=True), **settings)


def test_fs_jump3d_has_one_sample_for_each_jump_and_splits_by_skater(real):
    split = dict(val=0, test=["Skater_B"])
    train, test = (jumps(real("fs_jump3d"), subset=s, split=split) for s in ("train", "test"))
    assert Counter(sample["label"] for sample in train.data_list) == dict.fromkeys(range(6), 30)
    assert len(test) == 60 and test.metainfo["players"] == ["fs_jump3d/Skater_B"]


def test_each_combination_teaches_a_finder_its_jumps(real):
    data = FSJump3DDataset(root=real("fs_jump3d"), clip=dict(layout="body14", follow=True))
    counts = Counter(len(recording.hits) for recording in data.recordings if recording.hits)
    assert counts.total() == 13 and counts[2] >= 12


def test_skater_as_swapped_folders_are_mended_only_while_they_are_swapped(real, tmp_path):
    def labels(root, **settings):
        found = jumps(root, every_class=False, **settings).recordings
        return {r.path.parent.name: r.labels[0] for r in found if r.player == "Skater_A"}

    skater = next(real("fs_jump3d").rglob("npy/Skater_A"))
    for name, other in (("Salchow", "Toeloop"), ("Toeloop", "Salchow")):
        shutil.copytree(skater / name, tmp_path / "as_is/Skater_A" / name)
        shutil.copytree(skater / name, tmp_path / "righted/Skater_A" / other)
    named = {"Salchow": "salchow", "Toeloop": "toe_loop"}
    assert labels(tmp_path / "as_is") == {"Salchow": "toe_loop", "Toeloop": "salchow"}
    assert labels(tmp_path / "as_is", mend_labels=False) == labels(tmp_path / "righted") == named


def test_fs_jump3d_reads_the_authors_json_and_says_where_to_get_it(real, tmp_path):
    data = jumps(next(real("fs_jump3d").rglob("json")), every_class=False)
    assert [data.classes[sample["label"]] for sample in data.data_list] == ["axel", "lutz"]
    with pytest.raises(InputError, match=r"github\.com/ryota-skating/FS-Jump3D"):
        jumps(tmp_path)
