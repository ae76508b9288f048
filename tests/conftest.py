import functools
import importlib
import os
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

os.environ["OMP_NUM_THREADS"] = "1"
os.environ["MMTENNIS_OFFLINE"] = "1"  # no test may reach a dataset's real host
os.environ.pop("MMTENNIS_ZOO", None)

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")

ARCHIVES = {
    "tennis_mocap": "Tennis-MoCap.zip",
    "thetis": "thetis-joints.tar.gz thetis-joints-rest.tar.gz",
    "formats": "formats.tar.gz",
    "cases": "cases.tar.gz",
    "poses": "poses.tar.xz",
    "movenet": "movenet.tar.gz",
    "skating": "skating.tar.gz",
    "videos": "videos.tar",
    "fs_jump3d": "fs-jump3d.tar.gz",
    "released_v1": "released-v1.tar.gz",
}


def pytest_configure(config):
    """Import once before the workers start: a first import writes caches, such as yapf's grammar,
    which another process may find half written."""
    if config.getoption("numprocesses", None) and not hasattr(config, "workerinput"):
        importlib.import_module("mmtennis.plugin")


@pytest.fixture(scope="session")
def shared_tmp(tmp_path_factory):
    """A folder that all pytest-xdist workers of this run see."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if "PYTEST_XDIST_WORKER" in os.environ else base


@pytest.fixture(scope="session")
def real(shared_tmp):
    """``real(name)`` is the folder of that real dataset, or skips the test without it."""

    def unpack(name):
        home = Path(os.environ.get("MMTENNIS_TEST_DATA", ""))
        archives = [home / file for file in ARCHIVES[name].split()]
        if not all(archive.is_file() for archive in archives):
            pytest.skip(f"needs real data: set MMTENNIS_TEST_DATA to a folder of {ARCHIVES[name]}")
        folder = shared_tmp / "real" / name
        with FileLock(shared_tmp / f"{name}.lock"):
            if not folder.exists():
                for archive in archives:
                    shutil.unpack_archive(archive, folder)
        return folder / name if (folder / name).is_dir() else folder

    return unpack


@pytest.fixture(scope="session", autouse=True)
def private_folders(shared_tmp):
    os.environ["MMTENNIS_CACHE"] = str(shared_tmp / "cache")
    os.environ["MMTENNIS_DATA"] = str(shared_tmp / "data")


@pytest.fixture(scope="session")
def simulated(shared_tmp):
    """Six simulated players as the default 3DTennisDS: 24 files of two strokes."""
    from mmtennis.simulation import write_dataset

    root = shared_tmp / "data" / "3dtennis"
    with FileLock(shared_tmp / "simulated.lock"):
        if not root.exists():
            write_dataset(root, players=6, trials=1, strokes=2)
    return root


@pytest.fixture(scope="session")
def trained(simulated, shared_tmp):
    """The work directory of a small FFGCAN, trained and tested on the simulated players."""
    from support import ROOT, SMALL, python

    folder = shared_tmp / "trained"
    with FileLock(shared_tmp / "trained.lock"):
        if not folder.exists():
            options = ["train_cfg.max_epochs=10", "train_dataloader.batch_size=8"]
            work = ("--work-dir", folder)
            python(ROOT / "tools/train.py", SMALL, *work, "--seed", 0, "--cfg-options", *options)
            python(ROOT / "tools/test.py", SMALL, folder / "best.pth", *work)
    return folder


@pytest.fixture(scope="session")
def videos(real):
    """The folder of real videos. The pose networks are those that ``make test`` fetches."""
    from support import ROOT

    folder = os.environ.setdefault("MMTENNIS_POSE_MODELS", str(ROOT / ".venv/pose_models"))
    if not Path(folder).is_dir():
        pytest.skip("needs the pose networks: run make test, or set MMTENNIS_POSE_MODELS")
    return real("videos")


@pytest.fixture(scope="session")
def practice_video(videos, shared_tmp):
    """Three real forehands by one player, with a cut between them: 6 s."""
    from filming import film, pictures

    path = shared_tmp / "practice.mp4"
    with FileLock(shared_tmp / "practice.lock"):
        if not path.exists():
            clips = [videos / f"court_clips/forehand/forehand{n}.mp4" for n in (16, 17, 19)]
            film(path, [picture for clip in clips for picture in pictures(clip)[:60]])
    return path


class Handler(SimpleHTTPRequestHandler):
    def copyfile(self, source, target):
        self.server.requests.append(self.path)
        target.write(self.server.tamper(self.path, source.read()))

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serves ``server.folder`` on loopback. Set ``server.tamper`` to damage what is sent."""
    folder = tmp_path / "served"
    folder.mkdir()
    http = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=folder))
    http.folder, http.url = folder, f"http://127.0.0.1:{http.server_port}"
    http.requests, http.tamper = [], lambda path, content: content
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
    yield http
    http.shutdown()
    http.server_close()
