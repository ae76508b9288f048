"""Write an analysis as JSON, CSV and HTML, over nothing but its own earlier results."""

import hashlib
import json
from pathlib import Path

from mmtennis.analysis.results import Analysis
from mmtennis.report.page import render_page
from mmtennis.utils.files import free_paths, write_text
from mmtennis.utils.spreadsheet import write_csv

SUFFIXES = (".json", ".csv", ".html")
COLUMNS = ("start", "peak", "end", "label", "confidence", "hand", "wrist_speed")
_OPENING = '{\n "mmtennis_input": "'


def _owner(json_path: Path) -> str | None:
    """Which input a result file belongs to, or ``None`` for any other file."""
    if not json_path.is_file():
        return None
    with json_path.open(encoding="utf-8", errors="replace") as file:
        return file.read(16) if file.read(len(_OPENING)) == _OPENING else None


def is_result(path: Path) -> bool:
    """Whether ``path`` is one of the files that :func:`write_analysis` writes."""
    return path.suffix in SUFFIXES and _owner(path.with_suffix(".json")) is not None


def write_analysis(analysis: Analysis, folder: Path, person: str | None = None) -> Path:
    """Write ``folder/<stem>.*`` and return the page. A taken name becomes ``<stem>-2``."""
    source = Path(analysis.source).resolve()
    owner = hashlib.sha256(repr((source, person)).encode()).hexdigest()[:16]
    paths = free_paths(folder, source.stem, SUFFIXES, lambda path: _owner(path) == owner)
    result = {"mmtennis_input": owner, **analysis.to_dict()}
    write_text(paths[0], json.dumps(result, indent=1))
    write_csv(paths[1], COLUMNS, ([row[key] for key in COLUMNS] for row in result["strokes"]))
    write_text(paths[2], render_page(analysis))
    return paths[2]
