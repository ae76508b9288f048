"""The default models name real strokes. Only labels are compared, so retraining keeps these true.

The 3D takes are among the training data: this guards the path from file to label, and is no score.
"""

from collections import Counter

import pytest

from mmtennis import load_model, load_motion

SPANISH = dict(Derecha="forehand", Reves="backhand", Servicio="serve", Remate="smash")
SPANISH |= dict(VDerecha="forehand_volley", VReves="backhand_volley")
THETIS = dict(forehandflat="forehand", backhand="backhand", serviceflat="serve")


@pytest.fixture(scope="module")
def model():
    return load_model()


def takes(folder, pattern, count):
    paths = [path for path in sorted(folder.rglob(pattern)) if not path.name.startswith(".")]
    assert len(paths) >= count
    return paths[:: len(paths) // count][:count]


@pytest.mark.parametrize(("name", "label"), SPANISH.items())
def test_marker_takes_are_named_whole_and_stroke_by_stroke(real, model, name, label):
    motions = list(map(load_motion, takes(real("tennis_mocap"), f"*_{name}*.bvh", 4)))
    assert [model.classify(motion).label for motion in motions].count(label) >= 3
    found = Counter(stroke.label for motion in motions for stroke in model.analyze(motion).strokes)
    assert found[label] >= max(0.7 * found.total(), 3 * len(motions))


@pytest.mark.parametrize(("name", "label"), THETIS.items())
def test_kinect_takes_of_experts_are_named(real, model, name, label):
    paths = takes(real("thetis"), f"ONI_EXPERTS/{name}/*.txt", 8)
    assert [model.classify(load_motion(path)).label for path in paths].count(label) >= 5


@pytest.mark.parametrize("label", ["forehand", "backhand"])
def test_keypoints_from_video_are_named_by_the_2d_model(real, model, label):
    paths = takes(real("movenet"), f"{label}_*.csv", 30)
    labels = [model.classify(load_motion(path, fps=30)).label for path in paths]
    assert sum(name.startswith(label) for name in labels) >= 21
