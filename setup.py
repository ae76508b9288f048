"""Adds what pyproject.toml cannot say: the wheel's ``mmtennis/.mim`` folder."""

import shutil
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithResources(build_py):
    """Copies the configs, tools and zoo to where ``mim`` and ``mmtennis.utils.paths`` look."""

    def run(self) -> None:
        if self.editable_mode:
            return
        shutil.rmtree(Path(self.build_lib, "mmtennis"), ignore_errors=True)  # no stale files
        super().run()
        target = Path(self.build_lib, "mmtennis", ".mim")
        for folder in ("configs", "tools", "zoo"):
            shutil.copytree(folder, target / folder, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy("model-index.yml", target)


setup(cmdclass={"build_py": BuildWithResources})
