"""Importing the plugin makes mmaction import, and leaves everyone else's code as it was."""

import json
import os

import pytest
from support import ROOT, python

FAKE_VINDLU = """
import sys, types
from mmaction.registry import MODELS
class Finder:
    def find_spec(self, name, *_):
        if name == "mmaction.models.multimodal.vindlu":
            return __import__("importlib.util").util.spec_from_loader(name, self)
    def create_module(self, spec): pass
    def exec_module(self, module):
        MODELS.register_module("VindLUVQA", module=type("Real", (), {{}}))
        {then}
sys.meta_path.insert(0, Finder())
import mmtennis.plugin, mmaction.models as m
print(m.backbones.STGCN.__name__, MODELS.get("VindLUVQA").__name__)
"""


@pytest.mark.parametrize(
    ("then", "found"), [("pass", "Real"), ("from transformers import gone", "ask_install")]
)
def test_multimodal_models_are_left_out_only_where_they_do_not_import(tmp_path, then, found):
    (tmp_path / "transformers.py").write_text("")
    (tmp_path / "transformers-5.0.dist-info").mkdir()
    (tmp_path / "transformers-5.0.dist-info/METADATA").write_text(
        "Name: transformers\nVersion: 5.0\n"
    )
    assert python("-c", FAKE_VINDLU.format(then=then), cwd=tmp_path).split() == ["STGCN", found]


def test_a_missing_libgl_gets_its_fix(tmp_path):
    (tmp_path / "cv2.py").write_text("raise ImportError('libGL.so.1: cannot open')")
    assert "opencv-contrib-python-headless" in python(
        "-c", "import mmtennis.plugin", cwd=tmp_path, code=1
    )


def test_a_stock_run_is_the_same_before_and_after_the_plugin_is_imported(tmp_path):
    env = {**os.environ, "TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD": "1"}  # what stock needs to resume
    python(ROOT / "tests/upstream/stock_run.py", cwd=tmp_path, env=env)
    seen = json.loads((tmp_path / "seen.json").read_text())
    assert seen["without"]["resumed_at"] == 3 and seen["without"]["config_dict"] == {"a": 1}
    assert seen["with"] == seen["without"]
    assert seen["replaced"] == [] and seen["new_schemes"] == ["mmtennis://"]
