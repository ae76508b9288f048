from itertools import permutations

import numpy as np
import pybvh
import pytest

from mmtennis import InputError, load_motion


def skeleton(order="ZXY", name="Hips", moves=""):
    turns = " ".join(f"{axis}rotation" for axis in order)
    return (
        f"ROOT {name}\n{{\nOFFSET 0 0 0\nCHANNELS 6 Xposition Yposition Zposition {turns}\n"
        f"JOINT Chest\n{{\nOFFSET 1 2 3\nCHANNELS {3 + len(moves.split())} {moves} {turns}\n"
        "End Site\n{\nOFFSET 0 5 1\n}\n}\n}\n"
    )


def write(folder, hierarchy, values, declared=None):
    rows = "".join(" ".join(map(str, row)) + "\n" for row in values)
    path = folder / "take.bvh"
    path.write_text(
        f"HIERARCHY\n{hierarchy}MOTION\nFrames: {declared or len(values)}\n"
        f"Frame Time: 0.008333\n{rows}"
    )
    return path


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("order", list(permutations("XYZ")))
def test_agrees_with_pybvh(tmp_path, order):
    path = write(tmp_path, skeleton(order), np.random.default_rng(0).uniform(-180, 180, (5, 9)))
    motion = load_motion(path)
    expected = pybvh.read_bvh_file(path, world_up="+y").node_positions()
    np.testing.assert_allclose(motion.keypoints, expected, atol=1e-3)
    assert (motion.fps, motion.units, motion.up, motion.parents) == (120, None, None, [-1, 0, 1])


def test_position_channels_below_the_root_and_an_extra_frame(tmp_path):
    row = [10, 0, 0, 90, 0, 0, 7, 0, 0, 0]
    motion = load_motion(write(tmp_path, skeleton(moves="Yposition"), [row] * 3, declared=2))
    np.testing.assert_allclose(motion.keypoints[2], [[10, 0, 0], [3, 1, 3], [-2, 1, 4]], atol=1e-5)


def test_several_roots_are_several_people(tmp_path):
    limbs = "".join(
        f"JOINT {name} {{\nOFFSET 0 1 0\n}}\n"
        for name in ("LeftArm", "RightArm", "LeftLeg", "RightLeg")
    )
    body = f"ROOT Hips\n{{\nOFFSET 0 0 0\nCHANNELS 1 Xposition\n{limbs}}}\n"
    path = write(tmp_path, body * 2, [[1, 2]] * 2)
    with pytest.raises(InputError, match=r"holds 2 people.*--person"):
        load_motion(path)
    motion = load_motion(path, person=1)
    assert motion.keypoints[0, :, 0].tolist() == [2] * 5
    assert motion.parents == [-1, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("hierarchy", "values", "declared", "cause"),
    [
        (skeleton(), [[0] * 9] * 2, 10**9, "declares 1,000,000,000 frames but holds 2"),
        (skeleton(), [[0] * 9, [0] * 4], 2, "line 20 holds 4 values, not 9"),
        (skeleton(), [[0] * 9, [0] * 8 + ["inf"]], 2, "line 20 holds an infinite"),
        (skeleton(), [[0] * 9], 1, "at least two"),
        (skeleton()[:-2], [[0] * 9] * 2, 2, "does not fit"),
        ("ROOT a\n{\n" + "JOINT a\n{\n" * 5000, [[0]], 1, "limit of 1000 joints"),
    ],
    ids=["billion", "cut", "inf", "one frame", "unclosed", "deep"],
)
def test_bad_files(tmp_path, hierarchy, values, declared, cause):
    with pytest.raises(InputError, match=f"take.bvh: .*{cause}"):
        load_motion(write(tmp_path, hierarchy, values, declared))
