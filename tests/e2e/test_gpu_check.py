"""``make gpu-check``, rehearsed with the CPU as the device."""

import os
import re

from support import ROOT, python

TOOL = ROOT / "tools/gpu_check.py"


def test_the_rehearsal_passes_every_check():
    output = python(TOOL, "--device", "cpu")
    rows = dict(re.findall(r"^\| (.+?) \| (passed|timed|FAILED) \|", output, re.M))
    assert list(rows.values()) == ["passed"] * 16 + ["timed"] * 4
    assert "A rehearsal on the CPU" in output and "gloo, 2 rank(s)" in output


def test_a_wrong_result_or_an_error_is_a_failed_row(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")
    from checks.common import agreement, attempt

    assert attempt("same", agreement, [1, 2], [1, 2.001])[1] == "passed"
    for wrong in ([1, 2.1], [1, float("nan")], [1, 2, 3]):
        assert attempt("other", agreement, wrong, [1, 2])[1] == "FAILED"


def test_without_a_gpu_it_says_so_and_passes_nothing():
    output = python(TOOL, env={**os.environ, "CUDA_VISIBLE_DEVICES": ""}, code=1)
    assert "finds no GPU" in output and "passed" not in output
