"""MMAction2's inference functions agree with ``classify``."""

import numpy as np
import pytest
from mmengine.config import Config
from support import SMALL, runner

import mmtennis.plugin  # noqa: F401  (before mmaction.apis)
from mmtennis import InputError, Motion, load_model, load_motion
from mmtennis.io import save_motion
from mmtennis.motion.take import prepare
from mmtennis.simulation import simulate_rally
from mmtennis.skeletons import LAYOUTS
from mmtennis.zoo.index import entries, find

MOTION, _ = simulate_rally(["backhand"] * 2, fps=30)


@pytest.fixture(scope="module")
def apis():
    import mmaction.apis

    return mmaction.apis


def filmed():
    """MOTION as a pose estimator gives it: COCO's joints in whole pixels, which float16 holds."""
    body = LAYOUTS["body15"]
    order = [body.joints.index(j if j in body.joints else "head") for j in LAYOUTS["coco17"].joints]
    points = prepare(MOTION, body).points[:, order, :2] * [1, -1]
    points = (100 + 500 * (points - points.min((0, 1))) / np.ptp(points[..., 1])).round()
    return Motion(points, LAYOUTS["coco17"].joints, 30, confidence=np.ones(points.shape[:2]))


def assert_agrees(scores, model, motion):
    expected = load_model(model, backend="torch").classify(motion).scores
    np.testing.assert_allclose(scores, list(expected.values()), atol=1e-4)


@pytest.mark.parametrize("name", entries())
def test_each_zoo_model_answers_as_classify_does(apis, name, tmp_path):
    config, weights = str(find(name).file("Config")), f"mmtennis://{name}"
    model = apis.init_recognizer(config, weights, device="cpu")
    motion = MOTION if load_model(name, backend="torch").clip.dims == 3 else filmed()
    save_motion(motion, path := str(tmp_path / "take.npz"))
    assert_agrees(apis.inference_recognizer(model, path).pred_score, name, motion)

    annotation = dict(keypoint=motion.keypoints[None], joint_names=motion.joint_names)
    inferencer = apis.MMAction2Inferencer(config, weights, device="cpu", input_format="dict")
    for prediction in inferencer([annotation, motion, path])["predictions"]:
        assert_agrees(prediction["rec_scores"][0], name, motion)


def test_inference_skeleton_takes_a_pose_estimators_output(apis):
    model = apis.init_recognizer(find("tennis_2d").file("Config"), "mmtennis://tennis_2d", "cpu")
    motion = filmed()
    poses = []
    for frame, player in enumerate(motion.keypoints):  # with someone far off, who is often first
        people = np.stack([player, motion.keypoints[0] / 4 + [1500, 0]])[:: 1 if frame % 3 else -1]
        poses.append(dict(keypoints=people, keypoint_scores=np.ones((2, 17))))
    result = apis.inference_skeleton(model, poses, (720, 1280))
    assert_agrees(result.pred_score, "tennis_2d", motion)
    assert result.classes[result.pred_label] == load_model("tennis_2d").classify(motion).label

    model = apis.init_recognizer(find("tennis").file("Config"), "mmtennis://tennis", "cpu")
    with pytest.raises(InputError, match=r"keypoint: is 2D.*tennis_2d"):
        apis.inference_skeleton(model, poses, (720, 1280))
    with pytest.raises(InputError, match=r"^keypoint: .*layout"):
        apis.inference_recognizer(model, dict(keypoint=np.ones((1, 30, 7, 3))))


def test_a_users_checkpoint_loads_by_path_and_its_config_still_tests(
    apis, simulated, trained, tmp_path
):
    cfg, weights = Config.fromfile(SMALL), str(trained / "best.pth")
    model = apis.init_recognizer(cfg, weights, device="cpu")
    motion = load_motion(next(simulated.rglob("*.c3d")))
    for info in (model.stored_info, None):  # a loader may keep the tensors only
        model.stored_info = info
        result = apis.inference_recognizer(model, dict(motion=motion))
        assert_agrees(result.pred_score, weights, motion)
    cfg.dump(tmp_path / "used.py")
    used, fresh = (
        runner(tmp_path, config=c, load_from=weights) for c in (tmp_path / "used.py", SMALL)
    )
    assert used.test() == fresh.test()
