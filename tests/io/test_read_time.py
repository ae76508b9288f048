import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from layouts import table

from mmtennis import InputError, load_motion
from mmtennis.simulation import simulate_rally

EVEN = np.arange(90) / 30


def circle(seconds):
    """A point that circles once a second, so that its place tells the time."""
    angle = 2 * np.pi * np.asarray(seconds)
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1) + 5


def load(folder, seconds, stamps=None, title="time", frames=None, **options):
    stamps = np.round(seconds, 6) if stamps is None else stamps
    columns = {title: stamps, **dict(zip(("a_x", "a_y"), circle(seconds).T, strict=True))}
    columns |= {} if frames is None else {"frame": frames}
    (folder / "a.csv").write_text(table([columns], zip(*columns.values(), strict=True)))
    return load_motion(folder / "a.csv", **options)


def error(motion):
    """How far each frame lies from where the point was at that time."""
    truth = circle(np.arange(len(motion.keypoints)) / motion.fps)
    return np.linalg.norm(motion.keypoints[:, 0] - truth, axis=1)


@given(
    stretches=st.lists(
        st.tuples(
            st.sampled_from([20, 24, 29.97, 30, 50, 60, 120]),
            st.integers(20, 80),
            st.sampled_from([0, 0, 1.013, 60]),
        ),
        min_size=1,
        max_size=4,
    ),
    jitter=st.sampled_from([0, 0.3]),
    origin=st.sampled_from([0, 12.5, 1.7e9]),
    per_second=st.sampled_from([1, 1000]),
    numbered=st.booleans(),
)
def test_points_are_where_they_were_however_uneven_the_time(
    tmp_path_factory, stretches, jitter, origin, per_second, numbered
):
    rng = np.random.default_rng(0)
    steps = np.concatenate(
        [
            [*rng.uniform(1 - jitter, 1 + jitter, count) / rate, 1 / rate + pause]
            for rate, count, pause in stretches
        ]
    )
    seconds = np.cumsum([0, *steps[:-1]])
    stamps, frames = (origin + seconds) * per_second, range(len(seconds)) if numbered else None
    motion = load(tmp_path_factory.mktemp("time"), seconds, stamps, frames=frames)
    assert motion.duration == pytest.approx(seconds[-1], abs=1.1 / motion.fps)

    times = np.arange(len(motion.keypoints)) / motion.fps
    from_a_row = np.abs(times[:, None] - seconds).min(axis=1)
    errors = error(motion)
    assert np.isnan(errors[from_a_row > 0.1]).all()  # a pause is not bridged
    assert np.isfinite(errors[from_a_row < 0.02]).mean() > 0.9
    # After a pause, even frames keep their values and so move by up to half a frame.
    is_moved = "fps" not in motion.inferred and steps[:-1].max() > 1
    assert np.nanmax(errors) < (0.02 + np.pi / motion.fps if is_moved else 0.02)


@pytest.mark.parametrize("rates", [(60, 30), (30, 60), (30, 20), (100, 25)])
def test_speed_survives_a_change_of_rate(tmp_path, rates):
    seconds = np.concatenate([np.arange(0, 2, 1 / rates[0]), np.arange(2, 4, 1 / rates[1])])
    motion = load(tmp_path, seconds, np.round(seconds, 4))
    speed = np.linalg.norm(np.diff(motion.keypoints[:, 0], axis=0), axis=1) * motion.fps
    assert (motion.fps, motion.inferred) == (max(rates), ("fps",))
    assert speed[:-2] == pytest.approx(2 * np.pi, rel=0.02)
    same = load(tmp_path, seconds, np.round(seconds, 4), fps=rates[1])
    np.testing.assert_array_equal(same.keypoints, motion.keypoints)


@pytest.mark.parametrize(
    ("title", "stamps"),
    [
        ("time", EVEN.round(2)),
        ("timestamp", (EVEN * 1e3).astype(int)),
        ("timestamp", (EVEN * 1e6).round() + 1.7e15),
        ("timestamp", (EVEN * 1e9).round()),
        ("Time (Seconds)", EVEN),
        ("timestamp_us", EVEN * 1e6),
        ("capture_time", EVEN + 1.7e9),
        ("SampleTime (ms)", EVEN * 1e3),
        ("wall clock", [f"10:00:{t:06.3f}" for t in EVEN]),
        ("time", [f"0:00:{t:06.3f}" for t in EVEN]),
        ("time", [f"2024-05-01 10:00:{t:09.6f}" for t in EVEN]),
        ("time", [*EVEN[:-3], 0, 0, 0]),
    ],
)
def test_even_stamps_however_written_leave_the_rows_as_they_are(tmp_path, title, stamps):
    motion = load(tmp_path, EVEN, stamps, title)
    assert motion.fps == pytest.approx(30, abs=0.04)
    np.testing.assert_allclose(motion.keypoints[:, 0], circle(EVEN), rtol=1e-6)


@pytest.mark.parametrize("cells", [0.02 + EVEN % 0.07, ["noon"] * 90, [0.5] * 90])
def test_a_column_that_is_only_named_like_a_time_is_none(tmp_path, cells):
    assert load(tmp_path, EVEN, cells, "inference_time", default_fps=50).fps == 50


def test_stamps_of_another_name_count_in_json(tmp_path):
    pose = simulate_rally(["forehand"])[0]
    frames = [
        dict(
            inference_time=0.02 + n % 3 / 100,
            capture_time=n / 20,
            keypoints=dict(zip(pose.joint_names, points.tolist(), strict=True)),
        )
        for n, points in enumerate(pose.keypoints)
    ]
    (tmp_path / "a.json").write_text(json.dumps(frames))
    assert load_motion(tmp_path / "a.json", default_fps=30).fps == 20
    (tmp_path / "a.json").write_text(json.dumps(dict(fps=60, frames=frames)))
    assert load_motion(tmp_path / "a.json").fps == 60


def test_a_stated_rate_outranks_a_column_that_may_only_time_the_processing(tmp_path):
    header = [["fps", 60], ["processed_time", "a_x", "a_y"]]
    (tmp_path / "a.csv").write_text(table(header, ([stamp, 1, 2] for stamp in EVEN)))
    assert load_motion(tmp_path / "a.csv").fps == 60


@pytest.mark.parametrize("filmed_evenly", [True, False])
@pytest.mark.parametrize("jitter", [0.012, 0.025])
def test_speed_survives_late_stamps_and_late_frames(tmp_path, jitter, filmed_evenly):
    late = EVEN + np.random.default_rng(0).uniform(0, jitter, len(EVEN))
    motion = load(tmp_path, EVEN if filmed_evenly else late, late.round(4))
    speed = np.linalg.norm(np.diff(motion.keypoints[:, 0], axis=0), axis=1) * motion.fps
    assert speed[1:-1] == pytest.approx(2 * np.pi, rel=0.02)


def test_fps_overrides_a_rate_and_default_fps_only_fills_in(tmp_path):
    assert load(tmp_path, EVEN, default_fps=50).fps == 30
    assert load(tmp_path, EVEN, fps=120, default_fps=50).fps == 120
    assert load(tmp_path, EVEN, title="note", default_fps=50).fps == 50
    for counting in (np.arange(90), np.zeros(90)):  # neither is a time
        assert load(tmp_path, EVEN, counting, default_fps=50).fps == 50
        with pytest.raises(InputError, match="--fps"):
            load(tmp_path, EVEN, counting)


def test_every_second_frame_is_half_the_rate(tmp_path):
    for options in (dict(), dict(fps=60), dict(title="note", fps=60)):
        motion = load(tmp_path, EVEN, frames=range(0, 180, 2), **options)
        assert motion.fps == 30 and error(motion).max() < 1e-5


@pytest.mark.parametrize(
    ("stated", "stamps", "fps", "inferred"),
    [
        (60, EVEN, 30, ("fps",)),
        (30, EVEN.round(2), 30, ()),
        (240, (np.arange(90) / 240).round(2), 240, ()),
        (30, np.zeros(90), 30, ()),
    ],
)
def test_stamps_overrule_a_header_unless_they_are_only_rounded(
    tmp_path, stated, stamps, fps, inferred
):
    header = [["DataRate", "Units"], [stated, "m"], ["Frame#", "Time", "a", "", ""]]
    rows = ([n, stamp, 1, 2, 3] for n, stamp in enumerate(stamps))
    (tmp_path / "a.trc").write_text(table(header, rows, "\t"))
    motion = load_motion(tmp_path / "a.trc")
    assert (motion.fps, motion.inferred, len(motion.keypoints)) == (fps, inferred, 90)


def test_two_people_under_one_time_are_not_mixed_even_with_fps(tmp_path):
    with pytest.raises(InputError, match="Add a person column"):
        load(tmp_path, np.repeat(EVEN, 2), fps=30)


def test_a_clock_that_starts_again_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"the time 0 s follows 1.46+7 s"):
        load(tmp_path, EVEN % 1.5)
