"""Who plays, from made-up sightings."""

import numpy as np

from mmtennis.video.blazepose import JOINTS
from mmtennis.video.estimator import CROP_PER_HEIGHT, Crop
from mmtennis.video.people import find_players, outline
from mmtennis.video.players import poses_of
from mmtennis.video.sightings import Sighting, table

RED, WHITE, BLUE = (0.8, 0.1, 0.1), (0.9, 0.9, 0.9), (0.1, 0.1, 0.7)
WRIST = JOINTS.index("right_wrist")


def swings(time):
    return 0.4 * np.sin(4 * time), -0.2


def walks(time):
    return 0.18 * np.sin(6 * time), 0.05


def stands(time):
    return 0.1, -0.2


def track(number, hand, height=200, start=0, end=10, shirt=RED, small=False):
    rows = []
    for time in np.arange(start * 30, end * 30) / 30:
        points = np.full((len(JOINTS), 2), 500.0)
        points[WRIST] += height * np.array(hand(time))
        crop, clothes = Crop(500, 500, CROP_PER_HEIGHT * height), np.array([shirt, shirt])
        seen = (points, np.ones(len(JOINTS)), np.zeros((len(JOINTS), 3)))
        rows.append(Sighting(number, time, True, small, 1.0, crop, clothes, *seen))
    return table(rows, len(JOINTS))


def who(*tracks):
    people, small = find_players(outline(np.concatenate(tracks), JOINTS))
    return [sorted(s.track for s in person) for person in people], [s.track for s in small]


def test_the_player_is_the_one_who_swings_however_near_the_others_are():
    others = track(0, walks, 700, shirt=BLUE), track(1, stands, 800, shirt=WHITE)
    assert who(*others, track(2, swings)) == ([[2]], [])


def test_of_two_players_the_nearer_comes_first():
    assert who(track(0, swings, 110, shirt=WHITE), track(1, swings)) == ([[1], [0]], [])


def test_only_a_small_person_who_plays_is_reported():
    small = [track(n, hand, 70, small=True) for n, hand in enumerate([swings, stands, walks], 1)]
    assert who(track(0, swings), *small) == ([[0]], [1])


def test_players_are_known_by_their_clothes_after_they_change_ends():
    first = track(0, swings), track(1, swings, 110, shirt=WHITE)
    second = track(2, swings, 110, 20, 25), track(3, swings, 200, 20, 25, WHITE)
    assert who(*first, *second)[0] == [[0, 2], [1, 3]]


def test_two_who_dress_alike_stay_two():
    assert who(track(0, swings), track(1, swings, 150))[0] == [[0], [1]]


def test_skipped_frames_are_filled_in_and_lost_ones_are_not():
    rows = track(0, lambda time: (time, 0), end=1)[[0, 4, 8]]
    rows["joined"][2] = False
    (player,) = poses_of([{0}], [rows], np.arange(10) / 30, len(JOINTS))
    expected = 500 + 200 * np.array([0, 1, 2, 3, 4, *[np.nan] * 3, 8, np.nan]) / 30
    np.testing.assert_allclose(player.points[:, WRIST, 0], expected, atol=1e-3)
    assert (player.confidence[5:8] == 0).all()
