"""The other public functions and commands, on a usual input and on ten times that."""

from dataclasses import replace
from functools import partial

from benchmarks.measure import Setup, process, seconds
from mmtennis import Motion, load_model
from mmtennis.io import save_motion
from mmtennis.simulation import simulate_rally, write_dataset
from mmtennis.sports.tennis.labels import STROKES
from mmtennis.utils.markdown import table


def _measure(setup: Setup, size: int) -> dict[str, float]:
    model, folder = load_model(), setup.folder / f"commands_{size}"
    motion, _ = simulate_rally(STROKES * 2 * size)
    write_dataset(folder / "data", players=6, trials=size)
    save_motion(motion, folder / "rally.npz")

    def stream(motion: Motion) -> None:
        live = model.stream(motion.joint_names, motion.fps)
        for frame in motion.keypoints:
            live.push(frame)

    def command(*arguments: object) -> float:
        return process("-m", "mmtennis", *map(str, arguments))[0]

    data = ("ffgcan_s_3dtennis", "--set", f"dataset.root={folder / 'data'}")
    rally, results, run = folder / "rally.npz", folder / "results", folder / "run"
    brief = ("--set", "train_cfg.max_epochs=2")
    options = ("--work-dir", run, "--cfg-options", "train_cfg.max_epochs=2")
    roots = [f"{key}_dataloader.dataset.root={folder / 'data'}" for key in ("train", "val", "test")]
    dump, site = run / "scores.pkl", folder / "site"
    filmed = replace(motion, keypoints=motion.keypoints[..., 1:])
    return {
        "classify": seconds(partial(model.classify, motion), 0.2),
        "analyze": seconds(partial(model.analyze, motion), 0.2),
        "analyze, 2D": seconds(partial(model.analyze, filmed), 0.2),
        "stream, frame by frame": seconds(partial(stream, motion), 0),
        "mmtennis analyze, a folder": command("analyze", folder / "data", "--out", results),
        "mmtennis classify": command("classify", folder / "data"),
        "mmtennis report": command("report", results),
        "mmtennis compare": command("compare", rally, rally, "--out", folder),
        "mmtennis explain": command("explain", rally, "--out", folder),
        "mmtennis finetune, 2 epochs": command(
            "finetune", results, "--out", run / "a.safetensors", *brief
        ),
        "mmtennis train, 2 epochs": command("train", data[0], *options, *roots),
        "mmtennis test": command(
            "test", data[0], run / "best.pth", "--dump", dump, *options, *roots
        ),
        "mmtennis tool confusion_matrix": command(
            "tool", "confusion_matrix", data[0], dump, "--show-path", run / "matrix.png"
        ),
        "mmtennis zoo publish": command(
            "zoo", "publish", *data, run / "best.pth", "--name", "club", "--dest", site
        ),
        "mmtennis crossval, 2 epochs": command(
            "crossval", *data, *brief, "--folds", 2, "--out", run
        ),
        "mmtennis data check": command("data", "check", *data, "--out", folder),
        "mmtennis data to-pickle": command("data", "to-pickle", *data, folder / "a.pkl"),
        "mmtennis data from-pickle": command(
            "data", "from-pickle", folder / "a.pkl", folder / "back", "--layout", "body15_racket"
        ),
    }


def commands(setup: Setup) -> str:
    """Functions and commands on 38 s of motion or 24 files, and on ten times that: seconds"""
    sizes = (1,) if setup.quick else (1, 10)
    columns = [_measure(setup, size) for size in sizes]
    rows = [[name, *(f"{column[name]:.3g}" for column in columns)] for name in columns[0]]
    return table(["What", *(f"{size}x" for size in sizes)], rows)
