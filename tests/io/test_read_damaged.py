"""Whatever the bytes, a reader returns a motion or raises an InputError that names the file."""

import io
import json
import os
import random
import subprocess
import sys

import numpy as np
import pytest
from layouts import EXAMPLES
from test_read_bvh import skeleton
from test_read_c3d import encode
from test_read_poses import instances, pose, ultralytics
from test_read_tables import TABLES

from mmtennis import InputError, load_motion
from mmtennis.io import SUFFIXES


def saved(save, *arrays, **named):
    save(file := io.BytesIO(), *arrays, **named)
    return file.getvalue()


MOTION = "MOTION\nFrames: 2\nFrame Time: 0.01\n" + "1 2 3 4 5 6 7 8 9\n" * 2
SAMPLES = {
    "a.bvh": f"HIERARCHY\n{skeleton()}{MOTION}".encode(),
    "a.c3d": encode(np.ones((3, 2, 4)), 84, -1),
    "a.txt": (b"FRAME: 0\n" + b"1 2 3\n" * 15) * 2,
    "a.npy": saved(np.save, np.ones((2, 17, 2), np.uint8)),
    "a.npz": saved(np.savez, keypoints=np.ones((2, 1, 3)), joint_names=["a"], fps=30),
    "mmpose.json": json.dumps(instances([[pose(0).round()]] * 2)).encode(),
    "yolo.json": json.dumps([ultralytics([pose(0).round()])] * 2).encode(),
    **{f"{kind}.csv": text.encode() for kind, text in TABLES.items()},
}
for name in (
    "long.csv",
    "tasks.json",
    "coco.json",
    "motive.csv",
    "deeplabcut.csv",
    "qualisys_timed.tsv",
    "qualisys.json",
    "xsens.mvnx",
    "ntu.skeleton",
):
    content = EXAMPLES[name].content
    SAMPLES[name] = (content if isinstance(content, str) else json.dumps(content)).encode()
SPLICES = [b"", b"\n", b"\0", b"\xff\xff", b"inf", b"nan", b"-", b"1e99", b"9" * 30, b"null"]
SPLICES += [bytes([byte]) for byte in b'{}[],;"0']


def check(path, data, **options):
    path.write_bytes(data)
    try:
        load_motion(path, **options)
    except InputError as error:
        assert str(error).startswith(f"{path}: ")


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", SAMPLES)
def test_fuzz(tmp_path, name):
    (path := tmp_path / name).write_bytes(SAMPLES[name])
    load_motion(path, fps=30)
    rng = random.Random(0)
    rounds = int(os.environ.get("MMTENNIS_FUZZ_ROUNDS", 200))
    for _ in range(rounds // 5 if name in EXAMPLES else rounds):
        data = bytearray(SAMPLES[name])
        for _ in range(rng.randint(1, 3)):
            at = rng.choice([at for at, byte in enumerate(data[:2500]) if byte] or [0])
            splice = rng.choice([*SPLICES, rng.randbytes(1)])
            data[at : at + rng.choice([0, 1, len(splice), len(splice), 12, len(data)])] = splice
        check(path, data, fps=rng.choice([None, 30, 30]))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_missing_empty_and_misnamed_files(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    with pytest.raises(InputError, match="no such file"):
        load_motion(path)
    path.touch()
    with pytest.raises(InputError, match="is empty"):
        load_motion(path)
    for data in [*SAMPLES.values(), b"\n", b"[" * 100_000, b"[]", b"{}", b"x" * 200_000]:
        check(path, data, fps=30)


def test_importing_is_light():
    code = "import sys, mmtennis.io; assert not {'torch', 'scipy', 'mmengine'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
