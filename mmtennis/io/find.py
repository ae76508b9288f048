"""List the recordings below a folder."""

import os
from pathlib import Path

from mmtennis.io.folders import frame_suffix
from mmtennis.io.load import SUFFIXES
from mmtennis.utils.errors import InputError


def find_recordings(folder: str | os.PathLike[str]) -> list[Path]:
    """The files below ``folder`` that have a known suffix and are not hidden, sorted.

    A folder with one file per frame is listed in place of those files.
    """
    if not Path(folder).is_dir():
        raise InputError(f"{folder}: is not a folder. Check the path.")
    found, visited = [], set()
    for name, folders, files in os.walk(folder, followlinks=True):
        here = Path(name)
        visited.add(here.resolve())  # a link may lead back to a parent
        folders[:] = [
            f for f in sorted(folders) if _is_visible(f) and (here / f).resolve() not in visited
        ]
        suffixes = set(SUFFIXES)
        if suffix := frame_suffix(here):
            found.append(here)
            suffixes.remove(suffix)
        found += [here / f for f in files if _is_visible(f) and Path(f).suffix.lower() in suffixes]
    return sorted(found)


def _is_visible(name: str) -> bool:
    return not name.startswith(".") and name != "__MACOSX"
