"""The commands and snippets of the docs run as they are written.

A ``python`` block that starts with ``# name.py`` is saved under that name. Other ``python``
blocks and all ``bash`` blocks are run, in order, in one folder. ``text`` blocks are not: they
hold installs, hours of training, or other people's tools.
"""

import os
import re
import sys
from pathlib import Path

import pytest
from support import ROOT, python, run

from mmtennis.io import save_motion
from mmtennis.simulation import simulate_rally, write_bvh

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(bash|python)\n(.*?)^```", page.read_text(), re.M | re.S)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name
)
def test_a_page_runs(page, simulated, tmp_path, request):
    if "practice.mp4" in str(blocks(page)):
        (tmp_path / "practice.mp4").symlink_to(request.getfixturevalue("practice_video"))
    write_bvh(tmp_path / "rally.bvh", simulate_rally(["serve", "forehand", "backhand"])[0])
    for number, player in enumerate(["ann", "bob", "cy", "di"]):
        for folder, label in dict(
            drive="forehand", volley="forehand_volley", serve="serve"
        ).items():
            (tmp_path / "my_strokes" / folder).mkdir(parents=True, exist_ok=True)
            motion, _ = simulate_rally([label] * 2, number)
            save_motion(motion, tmp_path / "my_strokes" / folder / f"{player}_1.npz")
    for name in ("tools", "configs"):
        (tmp_path / name).symlink_to(ROOT / name)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = dict(cwd=tmp_path, env={**os.environ, "PATH": path})
    script = ""
    for language, code in blocks(page):
        if language == "bash":
            run("bash", "-euc", code, **options)
        elif name := re.match(r"# (\S+\.py)\n", code):
            (tmp_path / name[1]).write_text(code)
        else:
            script += code
    python("-c", script, **options)
    if page.name == "own-data.md":
        assert "1 serve" in run(
            "mmtennis", "analyze", "rally.bvh", "--model", "work_dirs/mine/best.pth", **options
        )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_named_files_exist(page):
    text = page.read_text()
    for target in re.findall(r"]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    for name in re.findall(r"\b(?:tools|configs)/[\w/]+\.(?:py|sh)", text):
        assert (ROOT / name).exists(), name
