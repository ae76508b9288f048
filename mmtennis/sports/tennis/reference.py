"""Statistics of Tennis-MoCap: what its players measure, and what poorer input does to that.

``tools/studies/technique.py`` writes ``reference.json``. It shares the data's licence, CC BY-SA
3.0, and holds no recording.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any

from mmtennis.sports.measures import Range, Reference

PATH = Path(__file__).with_name("reference.json")


@cache
def _stored() -> dict[str, Any]:
    return json.loads(PATH.read_text(encoding="utf-8"))


def reference() -> Reference:
    """The range of Tennis-MoCap's players, by stroke label and measure."""
    stored = _stored()
    ranges = {
        label: {key: Range(*values) for key, values in measures.items()}
        for label, measures in stored["ranges"].items()
    }
    return Reference("Tennis-MoCap's players", stored["credit"], ranges)


def relative_errors(condition: str, family: str) -> dict[str, float]:
    """Each measure's error from such input, as a share of the spread between players."""
    return _stored()["errors"][condition][family]
