"""A model's card, and the zoo's table, from records of the index."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from mmtennis.utils.markdown import table
from mmtennis.zoo.info import ModelInfo

MOST_NAMED = 80


def zoo_table(records: Iterable[dict[str, Any]]) -> str:
    """One Markdown row per model."""
    rows = [
        [
            record["Name"],
            record["Metadata"]["Input"],
            len(record["Metadata"]["Labels"]),
            f"{record['Metadata']['Parameters'] / 1e6:.2f} M",
            *(f"{value:.1f}" for value in record["Results"][0]["Metrics"].values()),
            record["Results"][0]["Protocol"],
        ]
        for record in records
    ]
    header = ["Model", "Input", "Classes", "Size", "Per stroke", "Per recording", "Tested on"]
    return table(header, rows)


def _players(players: Sequence[str]) -> str:
    if len(players) <= MOST_NAMED:
        return ", ".join(players)
    counts = Counter(player.partition("/")[0] for player in players)
    sources = ", ".join(f"{count} of {source}" for source, count in counts.items())
    return f"{sources}. The weights' metadata names them"


def card(
    record: dict[str, Any], info: ModelInfo, scoring: str, command: str, limits: Iterable[str]
) -> str:
    metadata, (result,) = record["Metadata"], record["Results"]
    scores = "".join(f"- {name}: {value:.1f}%\n" for name, value in result["Metrics"].items())
    scores = scores.replace("per stroke", f"per {info.task.sport.noun}")
    limits = [*limits, *["The confidence is not calibrated."] * (info.temperature == 1)]
    return f"""# {record["Name"]}

{info.model["backbone"]["type"]} with {metadata["Parameters"]:,} parameters.
Input: {metadata["Input"]}.

Labels: {", ".join(info.labels)}.

## Score

{scores}
{scoring}

## Data and licence

{metadata["Training Data"]}

Licence of the weights: {metadata["Licence"]}.

Trained on {len(info.players)} players: {_players(info.players)}.

## Training

```text
{command}
```

## Limits

{"".join(f"- {limit}{chr(10)}" for limit in limits) or "None stated."}"""
