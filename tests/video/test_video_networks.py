"""Getting the pose networks, from a server on loopback."""

import hashlib

import pytest

from mmtennis import InputError
from mmtennis.video import networks

CONTENT = b"weights" * 1000
NETWORK = networks.Network("pose.tflite", 7, hashlib.sha256(CONTENT).hexdigest())


@pytest.fixture(autouse=True)
def host(server, monkeypatch, tmp_path):
    (server.folder / NETWORK.name).write_bytes(CONTENT)
    monkeypatch.setattr(networks, "HOST", server.url)
    monkeypatch.setenv("MMTENNIS_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("MMTENNIS_OFFLINE")
    monkeypatch.delenv("MMTENNIS_POSE_MODELS", raising=False)


def test_a_network_downloads_once_and_again_if_it_is_damaged(server):
    assert NETWORK.path().read_bytes() == NETWORK.path().read_bytes() == CONTENT
    assert server.requests == ["/pose.tflite?generation=7"]
    NETWORK.path().write_bytes(b"damaged")
    assert NETWORK.path().read_bytes() == CONTENT


def test_a_wrong_download_is_not_kept(server, tmp_path):
    server.tamper = lambda path, content: content[::-1]
    with pytest.raises(InputError, match=r"checksum.*MMTENNIS_POSE_MODELS"):
        NETWORK.path()
    assert not list((tmp_path / "cache/pose_models").iterdir())


def test_a_failed_download_names_the_address(server):
    (server.folder / NETWORK.name).unlink()
    with pytest.raises(InputError, match=rf"HTTPError.*{server.url}"):
        NETWORK.path()


def test_offline_nothing_is_requested(server, monkeypatch):
    monkeypatch.setenv("MMTENNIS_OFFLINE", "1")
    with pytest.raises(InputError, match="MMTENNIS_OFFLINE"):
        NETWORK.path()
    assert not server.requests


def test_the_users_folder_is_checked_and_never_downloaded_to(server, monkeypatch, tmp_path):
    monkeypatch.setenv("MMTENNIS_POSE_MODELS", str(tmp_path))
    (tmp_path / NETWORK.name).write_bytes(b"another")
    with pytest.raises(InputError, match="checksum"):
        NETWORK.path()
    (tmp_path / NETWORK.name).write_bytes(CONTENT)
    assert NETWORK.path() == tmp_path / NETWORK.name and not server.requests
