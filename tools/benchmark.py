"""Time mmtennis beside MMAction2's ST-GCN and ST-GCN++, in one run, and print Markdown tables.

The clips are simulated and the networks untrained, which does not change their speed.
"""

import argparse
import os
import platform
from pathlib import Path
from tempfile import TemporaryDirectory

PARTS = (
    "default",
    "networks",
    "tetam",
    "pipeline",
    "epoch",
    "files",
    "analyze",
    "measures",
    "commands",
    "startup",
    "video",
    "video_commands",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--device", default="cpu", help="for the networks and TE-TAM")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--quick", action="store_true", help="the smallest size only")
    parser.add_argument("--video", nargs="+", type=Path, default=(), help="footage to time")
    arguments = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = str(arguments.threads)

    import torch
    from benchmarks import commands, default, files, networks, training, video
    from benchmarks.measure import Setup

    parts = dict(
        default=default.default,
        networks=networks.networks,
        tetam=networks.tetam,
        pipeline=training.pipeline,
        epoch=training.epoch,
        files=files.reading,
        analyze=files.analyzing,
        measures=files.measuring,
        commands=commands.commands,
        startup=files.startup,
        video=video.video,
        video_commands=video.video_commands,
    )
    print(f"{platform.machine()}, {arguments.device}, {arguments.threads} thread(s), ", end="")
    print(f"torch {torch.__version__}, Python {platform.python_version()}\n")
    with TemporaryDirectory() as folder:
        os.environ["MMTENNIS_CACHE"] = str(Path(folder, "cache"))
        setup = Setup(Path(folder), arguments.device, arguments.quick, tuple(arguments.video))
        for name in arguments.only:
            print(f"### {parts[name].__doc__}\n\n{parts[name](setup)}", flush=True)


if __name__ == "__main__":
    main()
