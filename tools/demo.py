"""Train and test a small FFGCAN on simulated strokes, then analyze a simulated rally."""

import os
import subprocess
import sys
from pathlib import Path

from mmtennis import config_path
from mmtennis.simulation import simulate_rally, write_c3d, write_dataset
from mmtennis.sports.tennis.labels import STROKES

TOOLS = Path(__file__).parent


def run(*arguments: str | Path, data: Path) -> None:
    print("\n$ python", *arguments, flush=True)
    environment = {**os.environ, "MMTENNIS_DATA": str(data)}
    subprocess.run([sys.executable, *arguments], env=environment, check=True)


def main(folder: Path) -> None:
    data, rally = folder / "simulated", folder / "simulated_rally.c3d"
    write_dataset(data / "3dtennis")
    config, work = config_path("ffgcan_s_3dtennis"), ("--work-dir", folder)
    short = ("--seed", "0", "--cfg-options", "train_cfg.max_epochs=15")
    run(TOOLS / "train.py", config, *work, *short, data=data)
    run(TOOLS / "test.py", config, folder / "best.pth", *work, data=data)
    order = [4, 0, 1, 0, 1, 2, 3, 5, 4, 1, 0, 2]
    write_c3d(rally, simulate_rally([STROKES[n] for n in order], player=11)[0])
    run("-m", "mmtennis", "analyze", rally, "--out", folder, data=data)
    print("All of these strokes are simulated, so the scores say nothing about real players.")
    print(f"Open {rally.with_suffix('.html')} in a browser.")


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "work_dirs/demo"))
