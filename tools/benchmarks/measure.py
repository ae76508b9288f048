"""Clocks and memory gauges."""

import ctypes
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch

STATUS = Path("/proc/self/status")


@dataclass(frozen=True)
class Setup:
    folder: Path
    device: str
    quick: bool
    videos: tuple[Path, ...] = ()


def seconds(work: Callable[[], object], budget: float = 1.0) -> float:
    """The median time of ``work`` after one call to warm up, over at least three calls."""
    times: list[float] = []
    while len(times) < 4 or sum(times[1:]) < budget:
        start = time.perf_counter()
        work()
        if torch.cuda.is_initialized():
            torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def _status_mb(key: str) -> float:
    return int(re.findall(rf"{key}:\s*(\d+)", STATUS.read_text())[0]) / 1024


def added_memory(work: Callable[[], object]) -> str:
    """By how many MB one call raises the resident memory at its peak. Linux only."""
    if not STATUS.exists():
        return "n/a"
    ctypes.CDLL(None).malloc_trim(0)
    STATUS.with_name("clear_refs").write_text("5")
    before = _status_mb("VmRSS")
    work()
    return f"{_status_mb('VmHWM') - before:.0f}"


def process(*arguments: str | Path) -> tuple[float, float]:
    """The seconds and peak MB of ``python ARGUMENTS``."""
    # A child starts with its parent's peak as its own, so a small go-between starts it.
    script = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", script, sys.executable, *map(str, arguments)]
    elapsed, peak = map(float, subprocess.check_output(command).split())
    return elapsed, peak / (2**20 if sys.platform == "darwin" else 1024)


def versus(value: float, peer: float, scale: float = 1e3) -> str:
    """A time, with how many times faster it is than the peer's."""
    return (
        f"{value * scale:.3g} ({peer / value:.1f}x)"
        if value * scale < 1000
        else (f"{value * scale:.0f} ({peer / value:.1f}x)")
    )
