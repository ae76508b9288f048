"""Run on a GPU all that should work on one, against CPU results, and print one table.

The clips are simulated, so nothing is downloaded. With --device cpu this is a rehearsal.
"""

import argparse
import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=("cuda", "cpu"), default="cuda")
    device, start = parser.parse_args().device, time.monotonic()
    if device == "cpu":
        os.environ["CUDA_VISIBLE_DEVICES"] = ""  # MMEngine takes any GPU that it sees

    import torch

    if device == "cuda" and not torch.cuda.is_available():
        sys.exit(
            f"error: torch {torch.__version__} finds no GPU. Install its CUDA build, or rehearse "
            "with make gpu-check DEVICE=cpu."
        )

    from checks import local, ranks
    from checks.common import FAILED, Bench

    from mmtennis.utils.markdown import table

    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder), device)
        os.environ["MMTENNIS_CACHE"] = str(bench.folder / "cache")
        bench.write_data()
        rows = [*local.checks(bench), *ranks.launch(bench), *local.timings(bench)]
    name = torch.cuda.get_device_name() if device == "cuda" else "A rehearsal on the CPU"
    print(f"{name}, torch {torch.__version__}, {time.monotonic() - start:.0f} s\n")
    print(table(["Check", "Outcome", "Detail"], rows))
    sys.exit(any(outcome == FAILED for _, outcome, _ in rows))


if __name__ == "__main__":
    main()
