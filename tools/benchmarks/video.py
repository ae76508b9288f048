"""Poses from real video, beside MediaPipe's own pipeline on the same file. Linux only.

``make mediapipe`` builds the peer's environment. Each figure is from a new process with an empty
cache, and leaves out the imports.
"""

import os
import subprocess
import sys
from fractions import Fraction
from itertools import takewhile
from pathlib import Path
from tempfile import mkdtemp

import av

from benchmarks.measure import Setup, process
from mmtennis.utils.markdown import table
from mmtennis.utils.paths import RESOURCES

SECONDS = 10
BITS_PER_PIXEL = 0.13  # 8 Mbit/s at 1080p30, about what a phone writes
PEER = Path(os.environ.get("MMTENNIS_MEDIAPIPE", RESOURCES / ".venv/mediapipe/bin/python"))

# Each script defines follow(path), which returns for each frame whether it has a pose.
_OURS = """
import numpy as np, mmtennis.io, mmtennis.video.follow, mmtennis.video.decode, mmtennis.video.litert
def follow(path):
    return np.isfinite(mmtennis.io.load_motion(path).keypoints).any(axis=(1, 2))
"""
_MEDIAPIPE = """
import cv2, mediapipe
def follow(path):
    video, found = cv2.VideoCapture(path), []
    with mediapipe.solutions.pose.Pose(model_complexity=1) as pose:
        while (read := video.read())[0]:
            rgb = cv2.cvtColor(read[1], cv2.COLOR_BGR2RGB)
            found.append(pose.process(rgb).pose_landmarks is not None)
    return found
"""
_TIMING = """
import sys, time
wall, cpu = time.perf_counter(), time.process_time()
found = follow(sys.argv[1])
wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
print(len(found) / cpu, len(found) / wall, sum(found) / len(found))
"""


def _run(python: str | Path, script: str, video: Path, cores: int, folder: Path) -> list[float]:
    """Frames per second of CPU time and of the wall clock, and the share that have a pose."""
    allowed = sorted(os.sched_getaffinity(0))[-cores:]
    output = subprocess.run(
        [python, "-c", script + _TIMING, video],
        env=os.environ | {"MMTENNIS_CACHE": mkdtemp(dir=folder)},
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        capture_output=True,
        check=True,
    )
    return list(map(float, output.stdout.split()))


def _scaled(source: Path, height: int, seconds: float, folder: Path) -> tuple[Path, float]:
    """The start of ``source`` in a 16:9 picture of that height, and its frame rate."""
    path, width = folder / f"{source.stem}-{height}.mp4", height * 16 // 9
    with av.open(str(source)) as reader, av.open(str(path), "w") as writer:
        rate = reader.streams.video[0].guessed_rate or Fraction(30)
        graph = av.filter.Graph()
        graph.link_nodes(
            graph.add_buffer(template=reader.streams.video[0]),
            graph.add("scale", f"{width}:{height}:force_original_aspect_ratio=decrease"),
            graph.add("pad", f"{width}:{height}:-1:-1"),
            graph.add("buffersink"),
        ).configure()
        stream = writer.add_stream("libx264", rate=rate, options={"preset": "superfast"})
        stream.width, stream.height = width, height
        stream.bit_rate = round(BITS_PER_PIXEL * width * height * rate)
        for frame in takewhile(lambda frame: frame.time < seconds, reader.decode(video=0)):
            graph.vpush(frame)
            scaled = graph.vpull()
            scaled.pict_type = av.video.frame.PictureType.NONE
            writer.mux(stream.encode(scaled))
        writer.mux(stream.encode())
    return path, float(rate)


def video(setup: Setup) -> str:
    """Video to poses: frames per second of CPU time on one core, and times real time on two"""
    if not setup.videos:
        return "Name footage with --video. The first is also timed at 4K.\n"
    cases = [(source, 1080, SECONDS) for source in setup.videos] + [(setup.videos[0], 2160, 4)]
    rows = []
    for source, height, seconds in cases[: 1 if setup.quick else None]:
        path, fps = _scaled(source, height, seconds, setup.folder)
        ours, _, found = _run(sys.executable, _OURS, path, 1, setup.folder)
        _, on_two, _ = _run(sys.executable, _OURS, path, 2, setup.folder)
        row = [f"{source.name}, {height}p{fps:.0f}", f"{ours:.0f}", found, f"{on_two / fps:.1f}x"]
        if PEER.exists():
            theirs, _, found = _run(PEER, _MEDIAPIPE, path, 1, setup.folder)
            rows.append([*row, f"{theirs:.0f}", found, f"{ours / theirs:.2f}x"])
        else:
            rows.append([*row, "run make mediapipe", "", ""])
    ours_header = ["mmtennis", "% with a pose", "Real time, two cores"]
    return table(["Video", *ours_header, "MediaPipe", "% with a pose", "Speed-up"], rows)


def video_commands(setup: Setup) -> str:
    """Commands on 6 s of 720p video and on ten times that, from a cold start: seconds"""
    if not setup.videos:
        return "Name footage with --video. The longest should last a minute.\n"
    source, columns = max(setup.videos, key=lambda path: path.stat().st_size), []
    for seconds in (6,) if setup.quick else (6, 60):
        path, _ = _scaled(source, 720, seconds, Path(mkdtemp(dir=setup.folder)))
        # analyze comes second, and so finds the poses in the cache.
        commands = (("poses", path), ("analyze", path))
        columns.append([process("-m", "mmtennis", *c, "--out", path.parent)[0] for c in commands])
    names = ("mmtennis poses", "mmtennis analyze, after that")
    rows = [[name, *(f"{column[n]:.3g}" for column in columns)] for n, name in enumerate(names)]
    return table(["What", *["1x", "10x"][: len(columns)]], rows)
