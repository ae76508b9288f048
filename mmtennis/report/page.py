"""An analysis as one HTML file that loads nothing else."""

from base64 import b64encode
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader

from mmtennis.analysis.results import Analysis
from mmtennis.motion.take import RATE
from mmtennis.sports import Event


def _packed(values: np.ndarray) -> str:
    """Values from 0 to 1 as a byte each. An hour's page then stays at a few megabytes."""
    return b64encode(np.rint(np.clip(values, 0, 1) * 255).astype(np.uint8).tobytes()).decode()


def _stroke(stroke: Event) -> dict[str, Any]:
    replay = stroke.replay
    reach = float(np.abs(replay.points).max()) or 1.0
    return dict(
        stroke.to_dict(),
        scores=list(stroke.to_dict()["scores"].items()),
        times=replay.times.round(2).tolist(),
        reach=reach,
        points=_packed(replay.points / (2 * reach) + 0.5),
        importance=_packed(replay.importance),
    )


def render_page(analysis: Analysis) -> str:
    top_speed = max(float(analysis.speed.max()), 1.0)
    data: dict[str, Any] = dict(
        labels=analysis.labels,
        duration=analysis.duration,
        rate=RATE,
        speed=_packed(analysis.speed / top_speed),
        strokes=[_stroke(stroke) for stroke in analysis.strokes],
    )
    if analysis.strokes:
        replay = analysis.strokes[0].replay
        data.update(joints=replay.layout.joints, bones=replay.layout.bones)
        data.update(dims=replay.points.shape[2])
    templates = Environment(loader=PackageLoader("mmtennis.report"), autoescape=True)
    page = templates.get_template("page.html")
    return page.render(name=Path(analysis.source).name, analysis=analysis, data=data)
