"""Kill each long job at a random moment: the next run finishes with the unbroken run's result.

``MMTENNIS_TEST_KILLS`` sets how often. A job is a fork of this process, so no time is spent on
imports and every kill lands in the work itself.
"""

import multiprocessing
import os
import random
import shutil
import time

import numpy as np
import pytest
import torch
from support import SMALL, runner

from mmtennis.datasets import Tennis3DDataset
from mmtennis.experiments.configs import load_config
from mmtennis.experiments.crossval import Protocol, cross_validate
from mmtennis.sports.tennis.labels import PAPER_STROKES
from mmtennis.utils.files import sha256
from mmtennis.utils.paths import RESOURCES
from mmtennis.zoo.index import find

KILLS = int(os.environ.get("MMTENNIS_TEST_KILLS", 1))
EACH_EPOCH = ["default_hooks.checkpoint.interval=1", "train_cfg.val_interval=1"]


def training(folder, url):
    runner(folder, *EACH_EPOCH, "default_hooks.checkpoint.select=stroke/top1", resume=True).train()
    assert all(torch.load(path) for path in folder.glob("[!.]*.pth"))
    weights = torch.load(folder / "best.pth")["state_dict"]["cls_head.fc.weight"]
    return (
        weights.tolist(),
        (folder / "curves.json").read_text(),
        (folder / "val_metrics.json").read_text(),
    )


def cross_validation(folder, url):
    cross_validate(
        load_config(SMALL, ["train_cfg.max_epochs=3", *EACH_EPOCH]), folder, Protocol(folds=2)
    )
    return [path.read_text() for path in sorted(folder.glob("trial_*/test_predictions.csv"))]


def cache_building(folder, url):
    os.environ["MMTENNIS_CACHE"] = str(folder)
    return np.concatenate(
        [take.points for take in Tennis3DDataset(classes=PAPER_STROKES).takes]
    ).tobytes()


def dataset_download(folder, url):
    del os.environ["MMTENNIS_OFFLINE"]
    urls = [f"{url}/tp{n}.zip" for n in range(1, 7)]
    return [
        sha256(r.path)
        for r in Tennis3DDataset(root=folder, urls=urls, classes=PAPER_STROKES).recordings
    ]


def zoo_download(folder, url):
    os.environ.update(MMTENNIS_ZOO=url, MMTENNIS_CACHE=str(folder))
    return [sha256(path) for path in find("hosted").download(folder / "dest")]


def start(job, folder, url):
    context = multiprocessing.get_context("fork")
    process = context.Process(
        target=lambda: folder.with_suffix(".out").write_text(repr(job(folder, url)))
    )
    process.start()
    return process


def finish(job, folder, url):
    (process := start(job, folder, url)).join()
    assert process.exitcode == 0
    return folder.with_suffix(".out").read_text()


@pytest.mark.parametrize(
    "job", [training, cross_validation, cache_building, dataset_download, zoo_download]
)
def test_a_killed_job_continues(job, simulated, server, tmp_path):
    for n in range(1, 7):
        for folder in simulated.glob(f"tp{n}_*"):
            shutil.copytree(folder, tmp_path / f"tp{n}" / folder.name)
        shutil.make_archive(server.folder / f"tp{n}", "zip", tmp_path / f"tp{n}")
    (server.folder / "zoo").symlink_to(RESOURCES / "zoo")
    index = (RESOURCES / "model-index.yml").read_text()
    (server.folder / "model-index.yml").write_text(
        index.replace("Name: ffgcan_thetis", "Name: hosted")
    )
    began = time.monotonic()
    expected = finish(job, tmp_path / "unbroken", server.url)
    duration, rng = time.monotonic() - began, random.Random(0)
    for number in range(KILLS):
        process = start(job, tmp_path / f"run{number}", server.url)
        process.join(rng.uniform(0.05, 0.9) * duration)
        process.kill()
        process.join()
        assert finish(job, tmp_path / f"run{number}", server.url) == expected
