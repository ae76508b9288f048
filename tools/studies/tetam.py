"""What TE-TAM adds to three backbones on FS-Jump3D, and where in a jump its attention falls.

FOLDER gets a cross-validation of each config in configs/jumps, unless it has one.

usage: tetam.py FOLDER PICTURE
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from matplotlib.figure import Figure
from scipy.stats import t as student

from mmtennis.datasets import FSJump3DDataset
from mmtennis.engine.folder import BEST
from mmtennis.experiments.configs import load_config
from mmtennis.experiments.crossval import Protocol, cross_validate, trial_folders, trial_predictions
from mmtennis.models import TETAM
from mmtennis.runtime.network import Network
from mmtennis.utils.markdown import table

BACKBONES = {"stgcn": "ST-GCN", "agcn": "AGCN", "ctrgcn": "CTR-GCN"}
SKATERS, SEEDS = 4, 3
START = 0.5
"""Every frame's weight before training."""


def scores(folder: Path) -> np.ndarray:
    """Top-1 in %, by seed and skater."""
    if not (folder / "summary.json").exists():
        config = load_config(f"jumps/{folder.name}")
        cross_validate(config, folder, Protocol(folds=SKATERS, seeds=SEEDS))
    top1 = [100 * trial.correct.mean() for trial in trial_predictions(folder)]
    return np.reshape(top1, (SEEDS, SKATERS))


def effect(gains: np.ndarray) -> str:
    """By Student's t over the skaters. A bootstrap of four would be too sure."""
    by_skater = gains.mean(0)
    reach = student.ppf(0.975, SKATERS - 1) * by_skater.std(ddof=1) / np.sqrt(SKATERS)
    return f"{gains.mean():+.1f} ({gains.mean() - reach:+.1f} to {gains.mean() + reach:+.1f})"


@torch.no_grad()
def attention(folder: Path) -> tuple[np.ndarray, list[np.ndarray]]:
    """The clip's times, and by block the weights (runs, jumps, frames) on held-out skaters."""
    networks = [Network.load(trial / BEST) for trial in trial_folders(folder)]
    spec = networks[0].info.clip
    data = FSJump3DDataset(clip=spec.to_dict(), test_mode=True)
    clips = data.clips(range(len(data)), np.random.default_rng(0))
    players = np.array([sample["origin"].player for sample in data.data_list])
    weights: dict[int, list[np.ndarray]] = defaultdict(list)
    for network in networks:
        for block, module in enumerate(m for m in network.modules() if isinstance(m, TETAM)):
            module.activation.register_forward_hook(
                lambda _, __, out, to=weights[block]: to.append(out.numpy())
            )
        network(torch.from_numpy(clips[~np.isin(players, network.info.players)]))
    before, after = spec.window or (0, 0)
    return np.linspace(-before, after, spec.frames), [np.array(w) for w in weights.values()]


def main(folder: str, picture: str) -> None:
    figure = Figure(figsize=(11, 3.2), layout="constrained")
    rows, gains, moved = [], [], []
    for (key, title), plot in zip(
        BACKBONES.items(), figure.subplots(1, 3, sharey=True), strict=True
    ):
        plain, attentive = scores(Path(folder, key)), scores(Path(folder, f"{key}_tetam"))
        gains.append(attentive - plain)
        means = (f"{s.mean():.1f} ± {s.mean(1).std(ddof=1):.1f}" for s in (plain, attentive))
        rows.append([title, *means, effect(gains[-1])])
        times, blocks = attention(Path(folder, f"{key}_tetam"))
        for block, weights in enumerate(blocks):
            own, runs = times[:: len(times) // weights.shape[2]], weights.mean(1)
            plot.plot(own, runs.mean(0), label=f"block {block}")
            plot.fill_between(own, *np.quantile(runs, [0.25, 0.75], axis=0), alpha=0.15)
        plot.axhline(START, color="0.5", linestyle=":", label="before training")
        plot.set(title=title, xlabel="seconds from the middle of the flight")
        spreads = [(np.abs(w - START).mean(), w.std(2).mean(), w.std(1).mean()) for w in blocks]
        moved.append([title, *(f"{value:.2f}" for value in np.mean(spreads, axis=0))])
    figure.axes[0].set(ylabel="frame weight", ylim=(0, 1))
    figure.axes[0].legend(fontsize=8, ncols=2)
    figure.savefig(Path(picture), dpi=80)
    rows.append(["All three", "", "", effect(np.concatenate(gains))])
    print(table(["Backbone", "Without", "With TE-TAM", "Difference (95% interval)"], rows))
    print(table(["Backbone", "Moved from 0.5", "SD over frames", "SD over jumps"], moved))


if __name__ == "__main__":
    main(*sys.argv[1:])
