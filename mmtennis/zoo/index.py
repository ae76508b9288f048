"""The models that ship with the package, and those on the host that ``MMTENNIS_ZOO`` names."""

import hashlib
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from mmtennis.utils.errors import InputError
from mmtennis.utils.files import atomic, cache_dir, fetch, sha256
from mmtennis.utils.paths import RESOURCES

SCHEME = "mmtennis://"
INDEX = "model-index.yml"
FORMAT_VERSION = 1
NAME = re.compile(r"[A-Za-z0-9][\w-]*")
SUFFIXES = dict(Config=".py", Weights=".safetensors", README=".md", Graph=".onnx")
"""The files of a model, by their keys in the index. The graph is optional."""


@dataclass(frozen=True)
class Entry:
    """One model of an index, and the folder or URL that its paths start from."""

    record: dict[str, Any]
    host: str

    @property
    def name(self) -> str:
        return self.record["Name"]

    def file(self, key: str) -> Path:
        """That file of the model, verified, and fetched into the cache if it is remote."""
        relative, digest = self.record[key], self.record["SHA256"][key]
        if _is_url(self.host):
            path = cache_dir() / "zoo" / f"{digest}{SUFFIXES[key]}"
            if not path.exists() or sha256(path) != digest:
                _fetch(f"{self.host}/{relative}", path, digest)
            return path
        path = Path(self.host, relative)
        if not path.is_file() or sha256(path) != digest:
            raise InputError(f"{path}: is missing or fails its checksum. Install or copy it again.")
        return path

    def download(self, folder: Path) -> list[Path]:
        """Copy the config, weights and card into ``folder``."""
        keys = ("Config", "Weights", "README")
        copies = {folder / f"{self.name}{SUFFIXES[key]}": self.file(key) for key in keys}
        for target, source in copies.items():
            if target.exists() and sha256(target) != sha256(source):
                raise InputError(f"{target}: exists with other content. Choose another --dest.")
        for target, source in copies.items():
            with atomic(target) as temporary:
                shutil.copyfile(source, temporary)
        return list(copies)


def _is_url(host: str) -> bool:
    return host.startswith(("http://", "https://"))


def _fetch(url: str, path: Path, digest: str | None = None) -> None:
    """Replace ``path`` by a file with that ``digest`` or, without one, by a sound index."""
    try:
        with atomic(path) as temporary:
            fetch(url, temporary)
            if digest is None:
                read_index(temporary, url)
            elif sha256(temporary) != digest:
                raise InputError(f"{url}: fails its checksum. Try again, or publish it anew.")
    except OSError as error:
        cause = type(error).__name__
        raise InputError(f"{url}: the download failed ({cause}). Check MMTENNIS_ZOO.") from None


def read_index(path: Path, source: str | None = None) -> list[dict[str, Any]]:
    """The records of an index file. Names and digests become file names, so they are checked."""
    try:
        index = yaml.safe_load(path.read_bytes())
        if index["Format Version"] > FORMAT_VERSION:
            raise ValueError("it was written by a newer mmtennis")
        for record in index["Models"]:
            keys = [key for key in SUFFIXES if key in record or key != "Graph"]
            digests = [record[key] and record["SHA256"][key] for key in keys]
            if not all(re.fullmatch("[0-9a-f]{64}", digest) for digest in digests):
                raise ValueError(f"{record['Name']} has a malformed checksum")
            if not NAME.fullmatch(record["Name"]):
                raise ValueError(f"{record['Name']!r} is no plain name")
    except (OSError, ValueError, KeyError, TypeError, yaml.YAMLError) as error:
        raise InputError(f"{source or path}: not an index of models ({error}).") from None
    return index["Models"]


def _records(host: str) -> list[dict[str, Any]]:
    if not _is_url(host):
        return read_index(Path(host, INDEX))
    cached = cache_dir() / "zoo" / f"{hashlib.sha256(host.encode()).hexdigest()}.yml"
    try:
        _fetch(f"{host}/{INDEX}", cached)
    except InputError:
        if not cached.exists():  # offline, the last index serves the models already fetched
            raise
    return read_index(cached)


def _entries_at(host: str) -> dict[str, Entry]:
    return {record["Name"]: Entry(record, host) for record in _records(host)} if host else {}


def entries() -> dict[str, Entry]:
    """All models by name: those on the user's host, and the shipped ones, which come first."""
    return _entries_at(os.environ.get("MMTENNIS_ZOO", "").rstrip("/")) | _entries_at(str(RESOURCES))


def find(name: str) -> Entry:
    """The model called ``name`` or ``mmtennis://name``. A shipped one needs no host."""
    key = name.removeprefix(SCHEME)
    if (entry := _entries_at(str(RESOURCES)).get(key) or (known := entries()).get(key)) is None:
        raise InputError(f"{name}: no such file or zoo model. The zoo has {', '.join(known)}.")
    return entry
