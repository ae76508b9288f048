"""The zoo's skating models on real recordings. Their scores come from tools/studies/skating.py."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from support import cli

from mmtennis import Motion, load_model, load_motion
from mmtennis.simulation import simulate_rally


@pytest.fixture(scope="module")
def model():
    return load_model("skating")


@pytest.fixture(scope="module")
def read(real):
    return lambda name: load_motion(next(real("fs_jump3d").rglob(f"npy/{name}.npy")), fps=60)


@pytest.fixture(scope="module")
def programme(read):
    """Three recordings, joined."""
    parts = [read(f"Skater_B/{name}/{name}_2") for name in ("Axel", "Lutz", "Loop")]
    return replace(parts[0], keypoints=np.concatenate([part.keypoints for part in parts]))


def labels(jumps):
    return [jump.label for jump in jumps]


def test_the_other_direction_gives_the_same_jumps(model, programme):
    other = dict(left="right", right="left")
    names = ["_".join(other.get(w, w) for w in name.split("_")) for name in programme.joint_names]
    mirrored = replace(programme, keypoints=programme.keypoints * [-1, 1, 1], joint_names=names)
    usual, reverse = model.analyze(programme), model.analyze(mirrored)
    assert labels(usual.events) == labels(reverse.events) == ["axel", "lutz", "loop"]
    assert (usual.side, reverse.side) == ("anticlockwise", "clockwise")
    for first, second in zip(usual.events, reverse.events, strict=True):
        assert first.scores == pytest.approx(second.scores, abs=0.01)
        assert first.measures == pytest.approx(second.measures, abs=0.002)


def test_a_combination_gives_its_jumps_one_by_one(model, read):
    first, second = model.analyze(read("Skater_A/Comb/Comb_1")).events
    assert first.take_off < first.peak < first.landing < second.take_off < second.landing


def test_a_stream_gives_the_same_jumps(model, programme):
    stream = model.stream(programme.joint_names, programme.fps)
    live = stream.push(programme.keypoints) + stream.flush()
    whole = model.analyze(programme).events
    assert labels(live) == labels(whole)
    assert [j.take_off for j in live] == pytest.approx([j.take_off for j in whole], abs=0.02)


def test_2d_goes_to_the_2d_model_which_leaves_depth_out(model, read):
    motion = read("Skater_B/Axel/Axel_2")
    analysis = model.analyze(
        Motion(motion.keypoints[..., 1:] * [0.2, -0.2], motion.joint_names, 60)
    )
    (jump,) = analysis.events
    assert (analysis.model, jump.label) == ("skating_2d", "axel")
    solid = model.analyze(motion).events[0].measures
    assert jump.measures["air_time"] == pytest.approx(solid["air_time"], abs=0.08)
    assert jump.empty == dict.fromkeys(("height", "turns", "turning_speed"), "flat")


def test_tennis_holds_no_jump(model):
    assert model.analyze(simulate_rally(["serve", "forehand", "backhand"])[0]).events == []


def test_the_command_writes_jumps_in_the_sports_own_words(real, tmp_path):
    path = next(real("fs_jump3d").rglob("json/*/Lutz/Lutz_1.json"))
    options = ("--model", "skating", "--direction", "anticlockwise", "--out", tmp_path)
    printed = cli("analyze", path, *options).replace(str(path), "")
    assert "1 lutz" in printed and "stroke" not in printed and "hand" not in printed
    (jump,) = json.loads((tmp_path / "Lutz_1.json").read_text())["jumps"]
    lines = (tmp_path / "Lutz_1.csv").read_text("utf-8-sig").splitlines()
    (row,) = csv.DictReader(line for line in lines if not line.startswith("# "))
    assert float(row["take_off"]) == jump["take_off"] and "contact" not in row
    assert float(row["height"]) == jump["measures"]["height"]


def test_the_tetam_model_names_a_jump_by_the_rule(read):
    (jump,) = load_model("skating_tetam").analyze(read("Skater_C/Loop/Loop_2")).events
    assert jump.label == "loop" and jump.take_off < jump.peak < jump.landing
