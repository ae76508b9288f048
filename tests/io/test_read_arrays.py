import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from mmtennis import InputError, Motion, load_motion
from mmtennis.io import save_motion
from mmtennis.skeletons import LAYOUTS


def load(folder, array, **options):
    np.save(folder / "a.npy", array)
    return load_motion(folder / "a.npy", **{"fps": 30, **options})


def random(*shape):
    return np.random.default_rng(0).uniform(0.3, 1, shape).astype(np.float32)


@given(
    points=arrays(
        np.float32,
        st.tuples(st.integers(2, 4), st.just(2), st.integers(2, 3)),
        elements=st.floats(1, 1e6, width=32),
    ),
    units=st.sampled_from([None, "cm"]),
    scored=st.booleans(),
)
def test_round_trip(tmp_path_factory, points, units, scored):
    points[0, 1] = np.nan
    scores = random(len(points), 2) if scored else None
    path = tmp_path_factory.mktemp("npz") / "a.npz"
    save_motion(Motion(points, ["é", "b"], 29.97, units, confidence=scores, parents=[-1, 0]), path)
    motion = load_motion(path)
    np.testing.assert_array_equal(motion.keypoints, points)
    np.testing.assert_array_equal(motion.confidence, scores)
    assert (motion.joint_names, motion.fps, motion.units) == (("é", "b"), 29.97, units)
    assert motion.parents == [-1, 0]


def test_a_third_channel_is_not_guessed_where_no_body_tells(tmp_path):
    array = random(4, 17, 3)
    array[1, 2, 2] = 0.1
    with pytest.raises(InputError, match="--dims 2 or --dims 3"):
        load(tmp_path, array)
    np.testing.assert_array_equal(load(tmp_path, array, dims=3, layout="coco17").keypoints, array)
    flat = load(tmp_path, array, dims=2)
    assert flat.joint_names == LAYOUTS["coco17"].joints
    assert np.argwhere(np.isnan(flat.keypoints)).tolist() == [[1, 2, 0], [1, 2, 1]]
    assert not np.isnan(load(tmp_path, array, dims=2, min_confidence=0.05).keypoints).any()


def test_channels_first_with_padding(tmp_path):
    array = random(3, 9, 25, 1)
    array[:, 6:] = 0
    motion = load(tmp_path, array, dims=2, layout="body25")
    np.testing.assert_array_equal(motion.keypoints, array[:2, :6, :, 0].transpose(1, 2, 0))


def test_the_origin_is_missing_unless_the_data_is_centred_on_that_joint(tmp_path):
    array = random(4, 17, 2)
    array[:, 0] = array[1, 5] = array[2] = 0
    missing = np.isnan(load(tmp_path, array).keypoints[..., 0])
    assert missing.sum(axis=1).tolist() == [0, 1, 17, 0]


def test_several_people(tmp_path):
    points, scores, path = random(3, 4, 2, 2), random(3, 4, 2), tmp_path / "a.npz"
    points[0] = 0
    np.savez(path, keypoints=points, confidence=scores, joint_names=["a", "b"], fps=25)
    with pytest.raises(InputError, match=r"--person: 1 .*; 2 "):
        load_motion(path)
    motion = load_motion(path, person=2, fps=50, units="m", up="z")
    np.testing.assert_array_equal(motion.keypoints, points[2])
    np.testing.assert_array_equal(motion.confidence, scores[2])
    assert (motion.fps, motion.units, motion.up) == (50, "m", "z")


@pytest.mark.parametrize(
    ("array", "options", "cause"),
    [
        (random(4, 21, 2), {}, "--layout"),
        (np.ones((4, 17, 3)) * 9, {}, "no single known order"),
        (random(4, 25, 2), {"layout": "body15"}, "15 joint names for 25"),
        (random(4, 17, 2), {"fps": None}, "--fps"),
        (random(4, 17, 2), {"dims": 3}, "holds 2D"),
        (random(4, 35), {}, "is shaped"),
        (random(3, 4, 17, 2), {}, "may be three people"),
        (np.zeros((4, 17, 2)), {}, "nobody"),
        (np.array([{}], object), {}, "Python objects"),
        (np.array(["a"]), {}, "as numbers"),
    ],
)
def test_bad_arrays(tmp_path, array, options, cause):
    with pytest.raises(InputError, match=f"a.npy: .*{cause}"):
        load(tmp_path, array, **options)


def test_a_header_that_claims_a_billion_frames(tmp_path):
    with (tmp_path / "a.npy").open("wb") as file:
        header = {"descr": "<f4", "fortran_order": False, "shape": (10**9, 17, 2)}
        np.lib.format.write_array_header_1_0(file, header)
    with pytest.raises(InputError, match="cut off"):
        load_motion(tmp_path / "a.npy")
