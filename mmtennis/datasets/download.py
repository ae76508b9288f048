"""Fetch a public dataset on first use."""

import os
import shutil
import time
import zipfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from logging import WARNING
from pathlib import Path, PureWindowsPath

import requests
from filelock import FileLock
from mmengine.logging import print_log

from mmtennis.utils.errors import InputError
from mmtennis.utils.files import atomic, fetch, sha256
from mmtennis.utils.progress import progress

MAX_UNPACKED_BYTES = 50 * 2**30
CHECKSUMS = Path(__file__).with_name("checksums")
PAUSES = (1, 4, 15)
"""Seconds before each new try. The last is long enough for a host's rate limit to ease."""
CONNECTIONS = 4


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


def _read_checksums(path: Path) -> dict[str, str]:
    """Each file's digest, from lines of ``digest  end/of/path``."""
    lines = (line.split(maxsplit=1) for line in path.read_text().splitlines())
    return {name: digest for digest, name in lines}


def verify(folder: Path, checksums: Path) -> None:
    """Check the files below ``folder``, since GitHub's archives of them are not stable."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    for name, digest in _read_checksums(checksums).items():
        if not any(f.as_posix().endswith(f"/{name}") and sha256(f) == digest for f in files):
            raise InputError(f"{name} is missing from the download or fails its checksum.")


def _is_absent(error: Exception) -> bool:
    return getattr(getattr(error, "response", None), "status_code", None) == 404


def _get(url: str, path: Path, digest: str | None = None) -> None:
    """Download to ``path`` unless it is there, trying again after a failure that may pass."""
    if path.exists():
        return
    for pause in (*PAUSES, None):
        try:
            with atomic(path) as temporary:
                fetch(url, temporary)
                if digest and sha256(temporary) != digest:
                    raise InputError(f"{url} fails its checksum.")
            return
        except (requests.RequestException, InputError) as error:
            if pause is None or _is_absent(error):
                raise
            time.sleep(pause)


def _fetch_files(base_url: str, checksums: Path, folder: Path) -> bool:
    """Fetch the files that ``checksums`` lists. False if the host does not offer them singly."""
    digests = _read_checksums(checksums)
    print_log(f"Downloading {len(digests)} files from {base_url}", "current")
    pool = ThreadPoolExecutor(CONNECTIONS)
    try:
        jobs = [pool.submit(_get, f"{base_url}/{n}", folder / n, d) for n, d in digests.items()]
        for job in progress(jobs, f"Downloading {checksums.stem}"):
            job.result()
    except requests.HTTPError as error:
        if not _is_absent(error):
            raise
        print_log(f"{error}. Fetching the whole archive instead.", "current", WARNING)
        return False
    finally:
        pool.shutdown(cancel_futures=True)
    return True


def _fetch_archives(urls: Sequence[str], checksums: Path, folder: Path, optional: bool) -> None:
    archives = folder.with_name("archives")
    shutil.rmtree(folder, ignore_errors=True)
    try:
        for url in progress(urls, f"Downloading {checksums.stem}"):
            archive = archives / url.rpartition("/")[2]
            print_log(f"Downloading {url}", "current")
            try:
                _get(url, archive)
                unpack(archive, folder)
            except (requests.HTTPError, zipfile.BadZipFile) as error:
                archive.unlink(missing_ok=True)
                if not (optional and (isinstance(error, zipfile.BadZipFile) or _is_absent(error))):
                    raise
                print_log(f"Skipping {archive.name}: {error}", "current", WARNING)
        if checksums.exists():
            verify(folder, checksums)
    except InputError:
        shutil.rmtree(folder.parent)
        raise


def download(
    name: str,
    urls: Sequence[str],
    root: Path,
    page: str,
    optional: bool = False,
    files_url: str | None = None,
) -> None:
    """Put a dataset in ``root/download``, whole and verified or not at all.

    What a failed attempt had fetched is kept for the next.

    Args:
        urls: Zip archives of it.
        optional: Skip an archive that does not exist or does not open.
        files_url: Where its files lie one by one. That is tried first.
    """
    target, staging = root / "download", root / ".partial"
    checksums, folder = CHECKSUMS / f"{name}.sha256", staging / "single"
    try:
        if os.environ.get("MMTENNIS_OFFLINE"):
            raise InputError("MMTENNIS_OFFLINE is set")
        root.mkdir(parents=True, exist_ok=True)
        with FileLock(root / ".lock"):
            if target.exists():
                return
            if not (files_url and _fetch_files(files_url, checksums, folder)):
                folder = staging / "unpacked"
                _fetch_archives(urls, checksums, folder, optional)
            folder.rename(target)
            shutil.rmtree(staging)
    except (OSError, InputError, zipfile.BadZipFile) as error:
        cause = str(error).rstrip(".") if isinstance(error, InputError) else type(error).__name__
        raise InputError(
            f"{name} is not in {root}, and downloading it failed ({cause}). "
            f"Get it from {page} and unpack it anywhere below {root}."
        ) from None
