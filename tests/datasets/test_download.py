import hashlib
import shutil
import zipfile

import pytest

from mmtennis import InputError
from mmtennis.datasets import Tennis3DDataset, TennisMoCapDataset, THETISDataset, download
from mmtennis.simulation import simulate_rally, write_bvh


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(download, "PAUSES", (0, 0))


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
    lines = (download.CHECKSUMS / f"{name}.sha256").read_text().splitlines()
    assert len(lines) == dict(tennis_mocap=100, thetis=621)[name]
    with pytest.raises(InputError, match="missing"):
        download.verify(tmp_path, download.CHECKSUMS / f"{name}.sha256")


@pytest.fixture
def thetis(server, tmp_path, monkeypatch):
    """Downloads a THETIS of six files, which the loopback server offers singly and zipped."""
    folder = server.folder / "raw/normal_oniFiles/ONI_EXPERTS/smash"
    folder.mkdir(parents=True)
    lines = []
    for player in range(6):
        (path := folder / f"p{player}.txt").write_text(f"player {player}")
        name = path.relative_to(server.folder / "raw").as_posix()
        lines.append(f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {name}\n")
    (tmp_path / "thetis.sha256").write_text("".join(lines))
    shutil.make_archive(server.folder / "all", "zip", server.folder, "raw")
    monkeypatch.setattr(download, "CHECKSUMS", tmp_path)
    monkeypatch.setattr(THETISDataset, "URLS", [f"{server.url}/all.zip"])
    monkeypatch.setattr(THETISDataset, "FILES_URL", f"{server.url}/raw")
    monkeypatch.setattr(THETISDataset, "load_data_list", only_find)
    monkeypatch.delenv("MMTENNIS_OFFLINE")

    def fetch(**settings):
        with pytest.raises(Found) as found:
            THETISDataset(root=tmp_path / "root", **settings)
        return [recording.path.read_text() for recording in found.value.args]

    return fetch


class Found(Exception):
    pass


def only_find(dataset):
    raise Found(*dataset.find_recordings())


SIX = [f"player {n}" for n in range(6)]


def test_thetis_fetches_its_files_and_not_the_archive(thetis, server):
    assert thetis() == thetis() == SIX
    assert len(server.requests) == 6 and "/all.zip" not in server.requests


@pytest.mark.parametrize("damage", [lambda c: c[:3], bytes.upper], ids=["cut", "changed"])
def test_a_file_that_arrives_damaged_is_fetched_again(thetis, server, damage):
    server.tamper = lambda path, c: damage(c) if server.requests.count(path) < 3 else c
    assert thetis() == SIX and len(server.requests) == 18


def test_a_failed_download_shows_no_file_and_the_next_fetches_only_the_rest(
    thetis, server, tmp_path
):
    server.tamper = lambda path, content: content.upper() if "p5" in path else content
    with pytest.raises(InputError, match=r"p5.txt fails its checksum.*Get it from"):
        thetis()
    assert not (tmp_path / "root/download").exists()
    server.requests, server.tamper = [], lambda _, content: content
    assert thetis() == SIX and len(server.requests) == 1


def test_the_archive_serves_when_single_files_are_absent(thetis, server):
    shutil.rmtree(server.folder / "raw")
    assert thetis() == SIX and server.requests == ["/all.zip"]


def test_given_urls_replace_all_of_the_authors_addresses(thetis, server):
    assert thetis(urls=[f"{server.url}/all.zip"]) == SIX and server.requests == ["/all.zip"]
