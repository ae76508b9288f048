"""The body check: axes, depth, units and build."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from mmtennis import InputError, Motion
from mmtennis.motion.anatomy import BODY, HUMAN, humanness
from mmtennis.motion.check import check_body
from mmtennis.motion.clips import ClipSpec
from mmtennis.motion.motion import METRES_PER_UNIT
from mmtennis.motion.take import prepare
from mmtennis.simulation import simulate_rally
from mmtennis.skeletons.orders import ORDERS

RALLY, PEAKS = simulate_rally(["forehand", "serve", "backhand"], fps=30)
METRES = RALLY.keypoints[..., [1, 2, 0]] / 1000  # y up
SIZE = prepare(RALLY, BODY).size / 1000
AXIS_TURNS = Rotation.create_group("O").as_matrix().round()
LEGS = BODY.pair("knee") + BODY.pair("ankle")


def motion(points, **options):
    return Motion(points, BODY.joints, 30, source="take.csv", **options)


def clips(recording):
    return ClipSpec(BODY).cut(prepare(recording, BODY), np.multiply(PEAKS, 30), False)


@given(
    turn=st.sampled_from(range(24)),
    heading=st.floats(0, 360),
    reflected=st.booleans(),
    scale=st.floats(1e-3, 1e4),
    legs=st.booleans(),
)
def test_clips_ignore_reflection_and_scale(turn, heading, reflected, scale, legs):
    points = METRES.copy()
    points[:, [] if legs else LEGS] = np.nan
    axes = Rotation.from_euler("y", heading, degrees=True).as_matrix() @ AXIS_TURNS[turn]
    changed = motion(points @ axes * (-scale if reflected else scale))
    assert ("left_handed_axes" in check_body(changed).inferred) == reflected
    np.testing.assert_allclose(clips(changed), clips(motion(points)), atol=1e-3)


def test_a_left_hander_is_not_a_reflection():
    left_hander = motion(METRES[:, BODY.mirror] * [-1, 1, 1])
    assert "left_handed_axes" not in check_body(left_hander).inferred


def test_checking_twice_changes_nothing():
    once = check_body(motion(METRES * [1, 1, -1]))
    twice = check_body(once)
    assert once.inferred == twice.inferred == ("units", "up", "left_handed_axes")
    np.testing.assert_array_equal(once.keypoints, twice.keypoints)


def test_knees_that_bend_both_ways_stop_it_until_the_axes_are_given():
    both = np.concatenate([METRES, METRES * [1, 1, -1]])
    with pytest.raises(InputError, match=r"take\.csv.*knees.*--axes"):
        check_body(motion(both))
    np.testing.assert_allclose(check_body(motion(both, axes="right")).keypoints, both)
    np.testing.assert_allclose(check_body(motion(both, axes="left")).keypoints, both * [-1, 1, 1])
    with pytest.raises(InputError, match="axes must be"):
        motion(both, axes="up")


def depths():
    rng, z = np.random.default_rng(0), METRES[..., 2]
    from_hips = z - z[:, BODY.pair("hip")].mean(1, keepdims=True)
    return {
        "zero": 0 * z,
        "one plane": 0 * z + 4,
        "constant for each joint": 0 * z + rng.uniform(-0.25, 0.25, 15),
        "constant but for turns": np.sign(np.sin(np.c_[: len(z)] / 40 + 1))
        * rng.normal(0, 0.2, 15),
        "in another unit": from_hips / 500,
        "a confidence": rng.uniform(0.2, 1, z.shape),
        "exaggerated": 5 * z,
        "guessed from the hips": 2 * from_hips,
    }


@pytest.mark.parametrize("kind", depths())
def test_false_depth_is_dropped_with_its_unit(kind):
    checked = check_body(motion(np.dstack([METRES[..., :2], depths()[kind]]), units="m"))
    assert (checked.dims, checked.units, checked.up) == (2, None, "y")
    assert "dims" in checked.inferred
    np.testing.assert_allclose(checked.keypoints, METRES[..., :2])


def test_any_axis_may_be_the_flat_one():
    checked = check_body(motion(METRES[..., [0, 2, 1]] * [1, 0, 1], up="z"))
    assert (checked.dims, checked.up) == (2, "y")


def test_real_depth_is_kept_under_noise_and_when_centred_on_the_hips():
    noisy = METRES + np.random.default_rng(0).normal(0, 0.02, METRES.shape)
    centred = noisy - noisy[:, BODY.pair("hip")].mean(1, keepdims=True)
    assert check_body(motion(noisy)).dims == check_body(motion(centred)).dims == 3


@given(
    st.sampled_from(["mm", "cm", "m"]), st.sampled_from(list(METRES_PER_UNIT)), st.floats(1, 1.6)
)
def test_a_unit_that_gives_no_human_is_replaced_by_the_one_that_does(true, stated, size):
    checked = check_body(motion(METRES * size / SIZE / METRES_PER_UNIT[true], units=stated))
    assert checked.units == true and ("units" in checked.inferred) == (stated != true)


def test_a_child_has_its_stated_unit_and_is_never_an_adult_in_inches():
    child = METRES / SIZE * 63
    assert check_body(motion(child, units="cm")).units == "cm"
    assert check_body(motion(child)).units is None
    assert check_body(motion(child * 1.4)).units == "cm"
    with pytest.raises(InputError, match=r"take\.csv: in m, .* 63\.?\d? m .*--units: cm or in"):
        check_body(motion(child, units="m"))


@pytest.mark.parametrize("dims", [2, 3])
def test_one_tools_order_under_anothers_names_is_put_right(dims):
    stand_ins = dict(pelvis="left_hip", spine="torso", nose="head")
    joints = [BODY.joints.index(stand_ins.get(name, name)) for name in ORDERS["h36m17"]]
    checked = check_body(Motion(METRES[:, joints, :dims], ORDERS["coco17"], 30))
    assert checked.joint_names == ORDERS["h36m17"] and "layout" in checked.inferred


@pytest.mark.parametrize("dims", [2, 3])
def test_what_is_no_body_is_refused_with_the_cause_and_the_option(dims):
    shuffled = METRES[:, [11, 1, 2, 0, 14, 13, 9, 3, 6, 12, 5, 4, 8, 7, 10], :dims]
    assert humanness(shuffled, BODY.joints) < HUMAN < humanness(METRES[..., :dims], BODY.joints)
    with pytest.raises(InputError, match=r"take\.csv: is no human body.*long.*--layout"):
        check_body(motion(shuffled))
    assert prepare(motion(shuffled), BODY, refuse=False).tracked.all()


@pytest.mark.parametrize("mark", [0, -1])
def test_a_placeholder_is_missing_unless_the_recording_is_centred_there(mark):
    image, ankle, torso = METRES[..., :2] * 300 + 400, BODY.pair("ankle")[0], BODY.root
    image[:, ankle] = image[5:9, torso] = mark
    lost = np.isnan(check_body(motion(image)).keypoints[..., 0])
    np.testing.assert_array_equal(lost, (image == mark).all(2))
    centred = replace(RALLY, keypoints=RALLY.keypoints - RALLY.keypoints[:, [torso]])
    assert not np.isnan(check_body(centred).keypoints).any()
