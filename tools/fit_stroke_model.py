"""Fit the simulator's stroke model to Tennis-MoCap: a mean and four components per class."""

from typing import Any

import numpy as np

from mmtennis.datasets import TennisMoCapDataset
from mmtennis.simulation.strokes import MODEL, WINDOW

COMPONENTS = 4


def main() -> None:
    data = TennisMoCapDataset(clip=dict(frames=48, window=WINDOW), test_mode=True)
    arrays: dict[str, Any] = {}
    for label, name in enumerate(data.classes):
        samples = enumerate(data.data_list)
        chosen = [i for i, s in samples if s["label"] == label and not s["mirrored"]]
        clips = data.clips(chosen, np.random.default_rng(0))
        mean = clips.mean(0)
        _, sizes, axes = np.linalg.svd((clips - mean).reshape(len(clips), -1), full_matrices=False)
        components = axes[:COMPONENTS] * sizes[:COMPONENTS, None] / np.sqrt(len(clips))
        arrays |= {f"{name}_mean": mean, f"{name}_components": components.reshape(-1, *mean.shape)}
    np.savez_compressed(MODEL, **arrays)


if __name__ == "__main__":
    main()
