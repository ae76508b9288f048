"""After an editable install, link the configs and tools into site-packages, where ``mim`` looks.

The folder holds no ``__init__.py``, so Python still imports the checkout. Files are linked one by
one: pip would write through a linked folder into the checkout.
"""

import shutil
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def main(site_packages: Path) -> None:
    package = site_packages / "mmtennis"
    if (package / "__init__.py").exists():
        sys.exit(f"error: {package} is an installed copy, which mim finds already.")
    shutil.rmtree(package, ignore_errors=True)
    scripts = [ROOT / "tools/train.py", ROOT / "tools/test.py"]
    for file in [ROOT / "model-index.yml", *scripts, *(ROOT / "configs").rglob("*.py")]:
        link = package / ".mim" / file.relative_to(ROOT)
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(file)


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else sysconfig.get_path("purelib")))
