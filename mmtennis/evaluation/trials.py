"""Summaries over several trials, and the paired comparison of two sets of them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mmtennis.evaluation.predictions import FORMAT_VERSION, MEASURES, Predictions
from mmtennis.evaluation.statistics import interval
from mmtennis.utils.errors import InputError


def _spread(values: Sequence[float]) -> dict[str, float]:
    sd = float(np.std(values, ddof=1)) if len(values) > 1 else 0.0
    return dict(mean=float(np.mean(values)), max=max(values), min=min(values), sd=sd)


def _summarise_level(trials: Sequence[Predictions], seeds: int) -> dict[str, Any]:
    pooled, summaries = Predictions.join(trials), [trial.summary() for trial in trials]
    per_class = {
        name: {measure: _spread([row[measure] for row in rows]) for measure in MEASURES}
        for name in pooled.classes
        if (rows := [s["per_class"][name] for s in summaries if name in s["per_class"]])
    }
    players = {player: pooled.correct[pooled.players == player] for player in set(pooled.players)}
    by_seed = [float(hits.mean()) for hits in np.split(pooled.correct, seeds)]
    return dict(
        pooled=pooled.summary(),
        interval=interval(pooled.correct, pooled.players),
        trials=[summary["top1"] for summary in summaries],
        top1=_spread([summary["top1"] for summary in summaries]),
        by_seed=by_seed,
        over_seeds=_spread(by_seed),
        per_class=per_class,
        per_player={
            str(player): dict(top1=float(hits.mean()), count=len(hits))
            for player, hits in sorted(players.items())
        },
    )


def summarise(trials: Sequence[Predictions], seeds: int = 1) -> dict[str, Any]:
    """The paper's tables and the pooled figures, per stroke and per recording.

    ``trials`` holds all splits under the first of the ``seeds``, then all under the next.
    """
    levels = [trial.levels() for trial in trials]
    return dict(
        format_version=FORMAT_VERSION,
        classes=list(trials[0].classes),
        seeds=seeds,
        test_players=[sorted(set(trial.players.tolist())) for trial in trials],
        **{
            level: _summarise_level([parts[level] for parts in levels], seeds)
            for level in levels[0]
        },
    )


def compare(first: Sequence[Predictions], second: Sequence[Predictions]) -> dict[str, Any]:
    """How much higher the second's top-1 is on the same samples, with its 95% interval."""
    result: dict[str, Any] = dict(format_version=FORMAT_VERSION)
    for level in ("stroke", "recording"):
        sides = [[trial.levels()[level] for trial in trials] for trials in (first, second)]
        a, b = map(Predictions.join, sides)
        if not (np.array_equal(a.recordings, b.recordings) and a.classes == b.classes):
            raise InputError("The two configs test different samples, so they cannot be paired.")
        gain = b.correct.astype(float) - a.correct
        result[level] = dict(
            first=float(a.correct.mean()),
            second=float(b.correct.mean()),
            difference=float(gain.mean()),
            interval=interval(gain, a.players),
            trials=[
                float(y.correct.mean() - x.correct.mean()) for x, y in zip(*sides, strict=True)
            ],
        )
    return result
