import hashlib
import zipfile

import pytest

from mmtennis import InputError
from mmtennis.datasets import Tennis3DDataset, TennisMoCapDataset, download
from mmtennis.simulation import simulate_rally, write_bvh


@pytest.fixture
def load(server, tmp_path, monkeypatch):
    """Loads a one-file Tennis-MoCap that the loopback server offers."""
    write_bvh(take := tmp_path / "take.bvh", simulate_rally(["serve"])[0])
    with zipfile.ZipFile(server.folder / "all.zip", "w") as archive:
        archive.write(take, "repo-abc/data/ann_Servicio.bvh")
    digest = hashlib.sha256(take.read_bytes()).hexdigest()
    (tmp_path / "tennis_mocap.sha256").write_text(f"{digest}  data/ann_Servicio.bvh\n")
    monkeypatch.setattr(download, "CHECKSUMS", tmp_path)
    monkeypatch.delenv("MMTENNIS_OFFLINE")
    urls = [f"{server.url}/all.zip"]
    return lambda: TennisMoCapDataset(root=tmp_path / "root", urls=urls, classes=["serve"])


def test_a_missing_dataset_is_fetched_once(load, server):
    assert len(load()) == len(load()) == 1
    assert server.requests == ["/all.zip"]


@pytest.mark.parametrize("damage", [lambda c: c[:500], lambda c: c[:900] + b"x" + c[901:]])
def test_a_damaged_download_leaves_nothing_and_the_next_succeeds(load, server, tmp_path, damage):
    server.tamper = lambda _, content: damage(content)
    with pytest.raises(InputError, match=r"Get it from https://github.com/.* below .*root"):
        load()
    assert not list(tmp_path.glob("root/download/**/*.bvh"))
    server.tamper = lambda _, content: content
    assert len(load()) == 1


def test_a_changed_file_fails_its_checksum(load, tmp_path):
    (tmp_path / "tennis_mocap.sha256").write_text(f"{'0' * 64}  data/ann_Servicio.bvh\n")
    with pytest.raises(InputError, match=r"ann_Servicio.bvh.*checksum"):
        load()


@pytest.mark.parametrize("name", ["../out.bvh", "/out.bvh", "a\\..\\..\\out.bvh", "C:/out.bvh"])
def test_an_archive_cannot_leave_its_folder(load, server, name):
    with zipfile.ZipFile(server.folder / "all.zip", "a") as archive:
        archive.writestr(name, "")
    with pytest.raises(InputError, match=r"all.zip: the path .* leaves"):
        load()


def test_3dtennis_skips_archives_that_are_absent_or_broken(
    server, simulated, tmp_path, monkeypatch
):
    monkeypatch.delenv("MMTENNIS_OFFLINE")
    with zipfile.ZipFile(server.folder / "tp1_fhb.zip", "w") as archive:
        archive.write(simulated / "tp1_fhb/s1/tp1_fhb_s1.c3d", "tp1_fhb/s1/tp1_fhb_s1.c3d")
    (server.folder / "tp3_fh.zip").write_text("no zip")
    urls = [f"{server.url}/{name}.zip" for name in ("tp3_fh", "tp9_bh", "tp1_fhb")]
    assert len(Tennis3DDataset(root=tmp_path / "root", urls=urls, classes=["forehand"])) == 2


def test_offline_says_where_to_get_it(server, tmp_path):
    with pytest.raises(InputError, match=r"MMTENNIS_OFFLINE.*tennisdb"):
        Tennis3DDataset(root=tmp_path / "root", urls=[f"{server.url}/any.zip"])


@pytest.mark.parametrize("name", ["tennis_mocap", "thetis"])
def test_the_shipped_checksums_accept_the_real_files_only(real, name, tmp_path):
    download.verify(real(name), download.CHECKSUMS / f"{name}.sha256")
    with pytest.raises(InputError, match="missing"):
        download.verify(tmp_path, download.CHECKSUMS / f"{name}.sha256")
