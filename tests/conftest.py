import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")

ARCHIVES = {
    "tennis_mocap": "Tennis-MoCap.zip",
    "thetis": "thetis-joints.tar.gz",
    "formats": "formats.tar.gz",
    "movenet": "movenet.tar.gz",
    "skating": "skating.tar.gz",
}


@pytest.fixture(scope="session")
def shared_tmp(tmp_path_factory):
    """A folder that all pytest-xdist workers of this run see."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if "PYTEST_XDIST_WORKER" in os.environ else base


@pytest.fixture(scope="session")
def real(shared_tmp):
    """``real(name)`` is the folder of that real dataset, or skips the test without it."""

    def unpack(name):
        archive = Path(os.environ.get("MMTENNIS_TEST_DATA", "")) / ARCHIVES[name]
        if not archive.is_file():
            pytest.skip(f"needs real data: set MMTENNIS_TEST_DATA to a folder with {archive.name}")
        folder = shared_tmp / "real" / name
        with FileLock(shared_tmp / f"{name}.lock"):
            if not folder.exists():
                shutil.unpack_archive(archive, folder)
        return folder / name if (folder / name).is_dir() else folder

    return unpack
