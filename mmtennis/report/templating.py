"""What the pages share: their templates, and a sport's words as their scripts take them."""

import os
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined

from mmtennis.sports import Sport
from mmtennis.sports.measures import REASONS

_MEASURE_FIELDS = ("title", "unit", "sentence", "decimals")


def link(target: Path, folder: Path, **fields: str | None) -> str:
    """The address of ``target`` for a page in ``folder``, which holds if both move together."""
    relative = Path(os.path.relpath(target.resolve(), folder.resolve()))
    fragment = urlencode({key: value for key, value in fields.items() if value is not None})
    return f"./{quote(os.fsencode(relative.as_posix()))}#{fragment}".removesuffix("#")


@cache
def _templates() -> Environment:
    loader = PackageLoader("mmtennis.report")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    templates.policies["json.dumps_kwargs"] = dict(separators=(",", ":"), allow_nan=False)
    return templates


def _reference(sport: Sport, labels: Sequence[str]) -> dict[str, Any] | None:
    """Other athletes' ranges, by the index of a label and of a measure."""
    if not (reference := sport.reference()):
        return None
    by_label = (reference.ranges.get(label, {}) for label in labels)
    ranges = [
        [asdict(own[measure.key]) if measure.key in own else None for measure in sport.measures]
        for own in by_label
    ]
    return dict(title=reference.title, credit=reference.credit, ranges=ranges)


def render(
    template: str, sport: Sport, labels: Sequence[str], data: dict[str, Any], **context: Any
) -> str:
    """A page that loads nothing but, perhaps, a video. Its scripts find ``data`` as ``data``."""
    shared = dict(
        noun=sport.noun,
        sideTitle=sport.side_title,
        labels=labels,
        measures=[{key: getattr(m, key) for key in _MEASURE_FIELDS} for m in sport.measures],
        phases=[asdict(phase) for phase in sport.phases],
        reasons=REASONS,
        reference=_reference(sport, labels),
    )
    page = _templates().get_template(template)
    return page.render(sport=sport, noun=sport.noun, data=shared | data, **context)
