"""The savings that must leave a pose as it is."""

import av
import cv2
import numpy as np

from mmtennis.video.decode import open_file, read_frames
from mmtennis.video.estimator import Crop
from mmtennis.video.litert import LiteNetwork
from mmtennis.video.networks import LANDMARKS


def first_frame(path):
    with open_file(path) as container:
        return next(read_frames(container))


def test_leaving_out_the_mask_changes_no_other_output(practice_video):
    image = first_frame(practice_video).rgb(Crop(450, 260, 450), 256)
    whole = LiteNetwork(LANDMARKS.path(), outputs=range(5))(image)
    pruned = LiteNetwork(LANDMARKS.path(), outputs=[0, 1, 3, 4])(image)
    for output, expected in zip(pruned, whole[:2] + whole[3:], strict=True):
        np.testing.assert_array_equal(output, expected)


def test_cropping_before_converting_colours_gives_the_same_picture(practice_video):
    with av.open(str(practice_video)) as container:
        converted = next(container.decode(video=0)).to_ndarray(format="rgb24")
    expected = cv2.resize(converted[60:460, 250:650], (256, 256))
    crop = first_frame(practice_video).rgb(Crop(450, 260, 400), 256) * 255
    assert abs(crop - expected).mean() < 3
