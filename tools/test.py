"""MMAction2's own test.py, as installed. See --help."""

from mmtennis.experiments.scripts import run_stock_script

if __name__ == "__main__":
    run_stock_script("test")
