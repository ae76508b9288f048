import json

import pytest
import torch
import yaml
from mmengine.config import Config
from safetensors.torch import load_file
from support import ROOT, SMALL, build, cli, runner

from mmtennis import InputError, load_model
from mmtennis.experiments.configs import load_config
from mmtennis.experiments.publish import publish
from mmtennis.simulation import simulate_rally
from mmtennis.utils.files import sha256
from mmtennis.zoo.cards import card, zoo_table
from mmtennis.zoo.index import entries, find
from mmtennis.zoo.info import ModelInfo

SHIPPED = entries()
HELD_OUT = [
    n for n, entry in SHIPPED.items() if "held-out" in entry.record["Results"][0]["Protocol"]
]


def test_the_shipped_zoo_is_whole_small_and_in_the_docs():
    assert {"tennis", "tennis_2d", "ffgcan_tennis_mocap", "ffgcan_thetis"} < SHIPPED.keys()
    files = [entry.file(key) for entry in SHIPPED.values() for key in entry.record["SHA256"]]
    assert sum(file.stat().st_size for file in files) <= 35e6
    table = zoo_table(entry.record for entry in SHIPPED.values())
    assert table in (ROOT / "docs/model-zoo.md").read_text() and cli("zoo", "list") == table


@pytest.mark.parametrize(("name", "noun"), [("tennis", "stroke"), ("skating", "jump")])
def test_a_card_names_its_sports_events(name, noun):
    text = card(SHIPPED[name].record, load_model(name).info, "", "", [])
    (line,) = (line for line in text.splitlines() if f"Accuracy per {noun}" in line)
    assert line in SHIPPED[name].file("README").read_text()


@pytest.mark.parametrize("name", HELD_OUT)
def test_each_card_reproduces_with_named_players(real, name, tmp_path):
    entry = SHIPPED[name]
    (result,) = entry.record["Results"]
    split = Config.fromfile(entry.file("Config")).test_dataloader.dataset.split
    assert all(isinstance(player, str) for player in split.test)
    for config in (entry.file("Config"), name):
        root = f"dataset.root={real(result['Dataset'])}"
        metrics = runner(tmp_path, root, config=config, load_from=f"mmtennis://{name}").test()
        scores = [100 * metrics[f"{level}/top1"] for level in ("stroke", "recording")]
        assert scores == pytest.approx(list(result["Metrics"].values()), abs=0.051)


def test_a_model_is_not_scored_on_those_whom_it_saw(real, tmp_path):
    name = "ffgcan_tennis_mocap"
    options = [f"dataset.root={real('tennis_mocap')}", "test_dataloader.dataset.subset=all"]
    with pytest.raises(InputError, match="mmtennis crossval"):
        runner(tmp_path, *options, config=name, load_from=f"mmtennis://{name}").test()


def test_init_cfg_takes_a_zoo_name():
    start = dict(type="Pretrained", checkpoint="mmtennis://tennis", prefix="backbone")
    backbone = build(
        dict(load_config(find("tennis").file("Config")).model.backbone, init_cfg=start)
    )
    backbone.init_weights()
    stored = load_file(find("tennis").file("Weights"))
    assert all(torch.equal(p, stored[key]) for key, p in backbone.named_parameters("backbone"))


def test_download_gives_files_that_load_and_overwrites_nothing(tmp_path):
    cli("zoo", "download", "tennis", "--dest", tmp_path)
    assert Config.fromfile(tmp_path / "tennis.py").model.backbone.type == "MomentTCN"
    assert load_model(tmp_path / "tennis.safetensors", backend="torch").info == load_model().info
    (tmp_path / "tennis.py").write_text("# mine")
    with pytest.raises(InputError, match="other content"):
        find("tennis").download(tmp_path)


@pytest.fixture(scope="module")
def published(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("zoo")
    cli(
        "zoo",
        "publish",
        SMALL,
        trained / "epoch_10.pth",
        "--name",
        "mine",
        "--dest",
        folder,
        "--limit",
        "Simulated.",
    )
    return folder


@pytest.fixture
def hosted(published, server, monkeypatch, tmp_path):
    (server.folder / "models").symlink_to(published)
    monkeypatch.setenv("MMTENNIS_ZOO", f"{server.url}/models/")
    monkeypatch.setenv("MMTENNIS_CACHE", str(tmp_path / "cache"))
    return server


def test_publishing_scores_strips_and_hashes(published, trained):
    (record,) = yaml.safe_load((published / "model-index.yml").read_text())["Models"]
    top1 = json.loads((trained / "test_metrics.json").read_text())["stroke"]["top1"]
    assert record["Results"][0]["Metrics"]["Top 1 Accuracy per stroke"] == round(100 * top1, 1)
    assert record["SHA256"]["Weights"] == sha256(published / record["Weights"])
    assert (published / record["Weights"]).stat().st_size < (
        trained / "epoch_10.pth"
    ).stat().st_size / 2
    assert "Trained on 4 players" in (text := (published / record["README"]).read_text())
    assert "- Simulated." in text
    with pytest.raises(InputError, match="already has mine"):
        publish(load_config(SMALL), trained / "best.pth", "mine", published)


def test_a_hosted_model_is_fetched_once_and_then_works_offline(hosted):
    assert load_model("mmtennis://mine").clip.layout.joints[-1] == "racket"
    hosted.tamper = lambda path, content: content[:10]
    assert load_model("mine").labels[0] == "forehand"
    assert hosted.requests.count("/models/zoo/mine/weights.safetensors") == 1


@pytest.mark.parametrize(
    ("damage", "message"), [(lambda c: c[:99], "download failed"), (lambda c: c[::-1], "checksum")]
)
def test_a_cut_off_or_corrupted_download_is_not_kept(hosted, tmp_path, damage, message):
    hosted.tamper = lambda path, content: damage(content) if "weights" in path else content
    with pytest.raises(InputError, match=f"weights.safetensors: .*{message}"):
        load_model("mine")
    assert not list(tmp_path.glob("cache/zoo/*.safetensors"))
    hosted.tamper = lambda path, content: content
    assert load_model("mine").labels


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Name: mine", "Name: ../mine"),
        ("Name: mine", "Name: !!python/name:os.mkdir"),
        ("Version: 1", "Version: 2"),
    ],
)
def test_an_index_that_cannot_be_trusted_is_refused(published, tmp_path, monkeypatch, old, new):
    (tmp_path / "model-index.yml").write_text(
        (published / "model-index.yml").read_text().replace(old, new)
    )
    monkeypatch.setenv("MMTENNIS_ZOO", str(tmp_path))
    with pytest.raises(InputError, match="not an index of models"):
        entries()


def test_a_newer_format_and_an_unknown_name_are_explained():
    with pytest.raises(InputError, match="newer mmtennis"):
        ModelInfo.read(dict(mmtennis=dict(format_version=99)), "future.pth")
    with pytest.raises(InputError, match=r"no such file or zoo model. The zoo has .*tennis"):
        load_model("tenis")


@pytest.mark.parametrize("name", ["cut.pth", "cut.onnx", "cut.safetensors"])
def test_a_damaged_model_file_is_named(tmp_path, name):
    (tmp_path / name).write_bytes(b"PK\x03\x04 and no more")
    with pytest.raises(InputError, match=name):
        load_model(tmp_path / name)


def test_the_papers_model_classifies_through_load_model():
    result = load_model("ffgcan_tennis_mocap").classify(simulate_rally(["backhand"] * 3)[0])
    assert result.label == "backhand" and sum(result.scores.values()) == pytest.approx(1)


def test_a_shipped_model_needs_no_host(monkeypatch, tmp_path):
    monkeypatch.setenv("MMTENNIS_ZOO", str(tmp_path / "gone"))
    assert load_model().labels[0] == "forehand"
