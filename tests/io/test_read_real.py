import numpy as np
import pytest

from mmtennis import InputError, load_motion
from mmtennis.io import find_recordings
from mmtennis.motion.retarget import retarget

PARTIAL = ("pc_", "dec_", "sgi_", "gait-", "pyomeca_")


def test_every_full_body_has_human_proportions_and_the_rest_say_what_they_lack(real):
    paths = find_recordings(real("formats"))
    assert len(paths) == 20
    for path in paths:
        motion = load_motion(path, fps=30 if path.is_dir() else None)
        if path.name == "gait-raw.c3d":  # names arm markers that it never sees
            assert np.isnan(retarget(motion, "body15").keypoints[:, 3:9]).all()
            continue
        if path.name.startswith(PARTIAL):
            with pytest.raises(InputError, match=r"no marker for .*left_wrist"):
                retarget(motion, "body15")
            continue
        body = retarget(motion, "body15")
        joints = dict(zip(body.joint_names, body.keypoints.swapaxes(0, 1), strict=True))
        for limb in (("shoulder", "elbow", "wrist"), ("hip", "knee", "ankle")):
            chain = np.array([joints[f"left_{part}"] for part in limb])
            upper, lower = np.nanmedian(np.linalg.norm(np.diff(chain, axis=0), axis=-1), axis=1)
            assert 0.7 < upper / lower < 1.6, path.name


@pytest.mark.parametrize(
    ("one", "other", "tolerance"),
    [
        *(
            (f"c3d/{n}.c3d", "c3d/pc_real.c3d", 0.3)
            for n in ("pc_int", "dec_int", "dec_real", "sgi_real")
        ),
        ("text/Sample_Static.csv", "c3d/Sample_Static.c3d", 0.01),
        ("text/Movement_trial.csv", "c3d/Movement_trial.c3d", 0.05),
    ],
)
def test_one_trial_in_two_files(real, one, other, tolerance):
    a, b = (load_motion(real("formats") / name) for name in (one, other))
    if one.startswith("text"):
        a, b = retarget(a, "body14"), retarget(b, "body14")
    np.testing.assert_allclose(a.keypoints, b.keypoints, atol=tolerance)
    assert (a.fps, a.units) == (b.fps, b.units)


def test_thetis_defines_neck_and_torso_as_we_do(real):
    motion = load_motion(find_recordings(real("thetis"))[0])
    body = retarget(motion, "body15")
    theirs = motion.keypoints[:, [motion.joint_names.index(name) for name in body.joint_names]]
    assert np.nanmedian(np.abs(body.keypoints - theirs)[:, 1:3]) < 1


def test_movenet_and_fsd(real):
    motion = retarget(load_motion(find_recordings(real("movenet"))[0], fps=30), "body15")
    assert motion.keypoints.shape == (30, 15, 2)
    assert (motion.keypoints[:, 0, 1] < motion.keypoints[:, -1, 1]).all()  # y points down
    motion = load_motion(real("skating") / "fsd_sample.npy", fps=30, layout="body25", dims=2)
    assert motion.keypoints.shape[1:] == (25, 2)
    assert len(motion.keypoints) < 2500
