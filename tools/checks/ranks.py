"""The checks that need several processes. ``launch`` starts this module once per rank."""

import json
import subprocess
import sys
from pathlib import Path

import torch
from mmengine import dist
from mmengine.model import convert_sync_batchnorm

from checks.common import FAILED, Bench, Row, agreement, attempt, full_float32, require
from checks.local import build_backbone
from mmtennis.engine.loading import read_checkpoint
from mmtennis.evaluation import Predictions

LIMIT = 180
"""Seconds. Ranks that cannot reach one another wait, and do not fail."""
LAUNCHED = ("--launcher", "pytorch")
SYNC_BN = "sync_bn=torch"


def _train(bench: Bench) -> str:
    work = bench.script("train", "ranks", *LAUNCHED, options=(SYNC_BN,))
    dist.barrier()
    require((work / "best.pth").is_file(), "no checkpoint was written")
    return f"{torch.distributed.get_backend()}, {dist.get_world_size()} rank(s)"


def _resume(bench: Bench) -> str:
    def stored(name: str) -> dict:
        return read_checkpoint(bench.folder / "ranks" / name)["meta"]

    first, options = stored("epoch_1.pth"), (SYNC_BN, "train_cfg.max_epochs=2")
    work = bench.script("train", "ranks", *LAUNCHED, "--resume", options=options)
    require((work / "epoch_1.pth").is_file(), "the run began anew")
    require(stored("epoch_2.pth")["iter"] == 2 * first["iter"], "steps were lost or repeated")
    return f"from step {first['iter']}"


def _test(bench: Bench, run: str, *launcher: str) -> None:
    with full_float32():
        bench.script("test", run, bench.folder / "ranks" / "best.pth", *launcher)


def _compare_tests(bench: Bench) -> str:
    _test(bench, "alone")
    together, alone = (
        Predictions.load(bench.folder / run / "test_predictions.npz").scores
        for run in ("together", "alone")
    )
    return f"scores {agreement(together, alone)} of one process's"


def _sync_bn(bench: Bench) -> str:
    """Ranks that each hold a part of a batch must give what one process gives for all of it."""
    backbone, clips = build_backbone("ffgcan_3dtennis")
    on_gpu, own = bench.device != "cpu", slice(dist.get_rank(), None, dist.get_world_size())
    backbone.train(on_gpu)  # PyTorch exchanges statistics between GPUs only
    with torch.no_grad(), full_float32():
        expected = backbone(clips)[own]
        synchronised = convert_sync_batchnorm(backbone, "torch").to(bench.device).train(on_gpu)
        detail = agreement(synchronised(clips[own].to(bench.device)).cpu(), expected)
    exchanged = on_gpu and dist.get_world_size() > 1
    return detail if exchanged else f"{detail}; exchanging statistics needs two GPUs"


def _work(bench: Bench) -> None:
    rows = [attempt("Distributed training", _train, bench)]
    rows.append(attempt("Distributed resume", _resume, bench))
    rows.append(attempt("Synchronised BatchNorm", _sync_bn, bench))
    if dist.is_main_process():
        (bench.folder / "rows.json").write_text(json.dumps(rows))
    _test(bench, "together", *LAUNCHED)


def launch(bench: Bench) -> list[Row]:
    """Two ranks, or one where there is only one GPU."""
    count = min(torch.cuda.device_count(), 2) or 2
    command = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", str(count)]
    command += ["--rdzv-backend", "c10d", "--rdzv-endpoint", "127.0.0.1:0"]  # any free port
    command += ["--local-addr", "127.0.0.1", "-m", __name__, str(bench.folder), bench.device]
    with subprocess.Popen(command, cwd=Path(__file__).parents[1], stdout=sys.stderr) as launcher:
        try:
            launcher.wait(LIMIT)
        except subprocess.TimeoutExpired:
            launcher.terminate()  # unlike a kill, this lets it end its ranks
    if not (written := bench.folder / "rows.json").exists():
        return [("Distributed training", FAILED, f"the ranks failed, or took over {LIMIT} s")]
    return [*json.loads(written.read_text()), attempt("Distributed test", _compare_tests, bench)]


if __name__ == "__main__":
    _work(Bench(Path(sys.argv[1]), sys.argv[2]))
