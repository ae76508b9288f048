"""Fetch a public dataset on first use."""

import os
import shutil
import zipfile
from collections.abc import Sequence
from logging import WARNING
from pathlib import Path, PureWindowsPath

import requests
from filelock import FileLock
from mmengine.logging import print_log

from mmtennis.utils.errors import InputError
from mmtennis.utils.files import atomic, fetch, sha256

MAX_UNPACKED_BYTES = 50 * 2**30
CHECKSUMS = Path(__file__).with_name("checksums")


def unpack(archive: Path, folder: Path) -> None:
    """Unpack a zip file, unless a path leaves ``folder`` or the content is past the limit."""
    with zipfile.ZipFile(archive) as zipped:
        for name in zipped.namelist():
            path = PureWindowsPath(name)  # splits at both kinds of slash
            if path.anchor or ".." in path.parts:
                raise InputError(f"{archive.name}: the path {name} leaves the archive's folder.")
        if sum(member.file_size for member in zipped.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"{archive.name}: unpacks to over {MAX_UNPACKED_BYTES >> 30} GiB.")
        zipped.extractall(folder)


def verify(folder: Path, checksums: Path) -> None:
    """Check files against lines of ``digest  end/of/path``. GitHub's archives are not stable."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    for line in checksums.read_text().splitlines():
        digest, name = line.split(maxsplit=1)
        if not any(f.as_posix().endswith(f"/{name}") and sha256(f) == digest for f in files):
            raise InputError(f"{name} is missing from the download or fails its checksum.")


def _fetch(urls: Sequence[str], staging: Path, optional: bool) -> None:
    for url in urls:
        name = url.rpartition("/")[2]
        archive = staging / "archives" / name
        try:
            if not archive.exists():
                print_log(f"Downloading {url}", "current")
                with atomic(archive) as temporary:
                    fetch(url, temporary)
            unpack(archive, staging / "files")
        except (requests.HTTPError, zipfile.BadZipFile) as error:
            archive.unlink(missing_ok=True)
            absent = getattr(getattr(error, "response", None), "status_code", 404) == 404
            if not (optional and absent):
                raise
            print_log(f"Skipping {name}: {error}", "current", WARNING)


def download(name: str, urls: Sequence[str], root: Path, page: str, optional: bool = False) -> None:
    """Put the content of ``urls`` in ``root/download``, whole and verified or not at all.

    With ``optional``, an archive that does not exist or does not open is skipped.
    """
    target, staging = root / "download", root / ".partial"
    try:
        if os.environ.get("MMTENNIS_OFFLINE"):
            raise InputError("MMTENNIS_OFFLINE is set")
        root.mkdir(parents=True, exist_ok=True)
        with FileLock(root / ".lock"):
            if target.exists():
                return
            shutil.rmtree(staging / "files", ignore_errors=True)
            try:
                _fetch(urls, staging, optional)
                if (checksums := CHECKSUMS / f"{name}.sha256").exists():
                    verify(staging / "files", checksums)
            except InputError:
                shutil.rmtree(staging)
                raise
            (staging / "files").rename(target)
            shutil.rmtree(staging)
    except (OSError, InputError, zipfile.BadZipFile) as error:
        cause = str(error).rstrip(".") if isinstance(error, InputError) else type(error).__name__
        raise InputError(
            f"{name} is not in {root}, and downloading it failed ({cause}). "
            f"Get it from {page} and unpack it anywhere below {root}."
        ) from None
