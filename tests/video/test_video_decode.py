"""Containers, codecs, rotations, rates and broken files, on a test card."""

from fractions import Fraction

import numpy as np
import pytest
from filming import add_silence, film, record_sound

from mmtennis import InputError, load_people
from mmtennis.video.decode import checked_duration, open_file, read_frames, recording_date
from mmtennis.video.estimator import Crop

COLOURS = np.array([[(220, 40, 40), (40, 200, 60)], [(50, 60, 230), (128, 128, 128)]], np.uint8)


def cards(count, noise=0):
    """Four colours, 96 wide and 64 high. The grey one tells the frame's number."""
    rng, result = np.random.default_rng(0), []
    for number in range(count):
        colours = COLOURS.copy()
        colours[1, 1] = 20 + 3 * number
        card = colours.repeat(32, axis=0).repeat(48, axis=1)
        result.append(card + rng.integers(0, noise + 1, card.shape, np.uint8))
    return result


def read(path, start=0.0):
    with open_file(path) as container:
        return list(read_frames(container, start))


def corners(frame):
    crops = [[Crop(x, y, 8) for x in (24, 72)] for y in (16, 48)]
    return np.array([[frame.rgb(crop, 4).mean(axis=(0, 1)) * 255 for crop in row] for row in crops])


def number_of(frame):
    return round((corners(frame)[1, 1].mean() - 20) / 3)


@pytest.mark.parametrize(
    ("suffix", "codec", "pixels"),
    [
        *((suffix, "libx264", "yuv420p") for suffix in ("mp4", "mov", "mkv", "avi", "mts")),
        ("mp4", "libx264", "yuv420p10le"),
        ("mp4", "libx264", "yuv444p"),
        ("mp4", "libx265", "yuv420p"),
        ("mov", "libx265", "yuv420p10le"),
        ("mkv", "libx265", "yuv420p12le"),
        ("webm", "libvpx-vp9", "yuv420p"),
        ("avi", "mpeg4", "yuv420p"),
        ("avi", "mjpeg", "yuvj420p"),
        ("avi", "mjpeg", "yuvj422p"),
        ("mov", "png", "rgb24"),
    ],
)
def test_every_frame_comes_with_its_time_and_colours(suffix, codec, pixels, tmp_path):
    path = film(tmp_path / f"a.{suffix}", cards(70), codec=codec, pixels=pixels)
    frames = read(path)
    assert checked_duration(path) == pytest.approx(70 / 30, abs=0.1)
    times = np.array([frame.time for frame in frames])
    np.testing.assert_allclose(times, np.arange(70) / 30, atol=0.002)
    np.testing.assert_allclose([number_of(frame) for frame in frames], range(70), atol=1)
    for frame in (frames[0], frames[0].compact()):
        np.testing.assert_allclose(
            corners(frame).reshape(4, 3)[:3], COLOURS.reshape(4, 3)[:3], atol=8
        )
    later = read(path, start=times[50] - 0.001)
    assert [(f.time, number_of(f)) for f in later] == [(f.time, number_of(f)) for f in frames[50:]]


@pytest.mark.parametrize("mirror", [False, True])
@pytest.mark.parametrize("quarters", range(4))
def test_the_rotation_tag_is_obeyed(quarters, mirror, tmp_path):
    # The tag turns the stored picture anticlockwise, and then mirrors it.
    stored = [np.rot90(card[:, ::-1] if mirror else card, -quarters) for card in cards(2)]
    path = film(
        tmp_path / "a.mov", stored, prepare=lambda s: s.set_display_rotation(90 * quarters, mirror)
    )
    frame = read(path)[0]
    assert frame.size == (96, 64)
    np.testing.assert_allclose(corners(frame)[0], COLOURS[0], atol=8)
    assert abs(frame.picture((96, 64)).astype(int) - cards(1)[0]).mean() < 5


def test_wide_pixels_are_stretched(tmp_path):
    def prepare(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(2)

    frame = read(film(tmp_path / "a.mp4", [c[:, ::2] for c in cards(2)], prepare=prepare))[0]
    assert frame.size == (96, 64)
    np.testing.assert_allclose(corners(frame)[0], COLOURS[0], atol=8)


def test_a_crop_is_turned_and_black_outside(tmp_path):
    frame = read(film(tmp_path / "a.mp4", cards(2)))[0]
    turned = frame.rgb(Crop(48, 32, 40, np.pi / 2), 8) * 255
    np.testing.assert_allclose(turned[0, 0], COLOURS[0, 1], atol=8)
    assert frame.rgb(Crop(-20, 0, 10), 4).max() < 0.01


@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
def test_an_uneven_rate_keeps_each_frames_own_time(suffix, tmp_path):
    times = np.cumsum([0, *[1 / 60] * 20, *[1 / 24] * 20, 0.5, *[1 / 30] * 9])
    path = film(tmp_path / f"a.{suffix}", cards(len(times)), times=times)
    checked_duration(path)
    np.testing.assert_allclose([frame.time for frame in read(path)], times, atol=0.002)


def test_the_date_is_the_one_that_the_camera_noted(tmp_path):
    def prepare(stream):
        stream.container.metadata["creation_time"] = "2024-05-06T07:08:09Z"

    with open_file(film(tmp_path / "a.mp4", cards(2), prepare=prepare)) as container:
        assert recording_date(container) == "2024-05-06T07:08:09+00:00"


def refusal(path):
    with pytest.raises(InputError) as error:
        load_people(path)
    assert str(error.value).startswith(str(path)) and "\n" not in str(error.value)
    return str(error.value)


@pytest.mark.parametrize("share", [0.01, 0.5, 0.85])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", {}),
        ("a.mp4", {"movflags": "faststart"}),
        ("a.mkv", {}),
        ("a.avi", {}),
        ("a.webm", {"codec": "libvpx-vp9"}),
    ],
)
def test_a_cut_off_file_is_refused(name, options, share, tmp_path, capfd):
    path = film(tmp_path / name, cards(70, noise=20), **options)
    content = path.read_bytes()
    path.write_bytes(content[: int(share * len(content))])
    assert "cut off" in refusal(path)
    assert not capfd.readouterr().err


def test_what_is_no_video_is_refused(tmp_path, server):
    assert "sound only" in refusal(record_sound(tmp_path / "sound.mp4"))
    (playlist := tmp_path / "list.mp4").write_text(
        f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{server.url}/a.mts\n#EXT-X-ENDLIST\n"
    )
    film(server.folder / "a.mts", cards(2))
    assert "no video" in refusal(playlist) and not server.requests


def test_a_video_of_nobody_is_refused(videos, tmp_path):
    assert "nobody" in refusal(film(tmp_path / "a.mp4", cards(20)))
    assert "single picture" in refusal(film(tmp_path / "b.mp4", cards(1)))


@pytest.mark.parametrize("suffix", ["mov", "mkv"])
def test_sound_that_outlasts_the_picture_and_a_timecode_are_no_fault(suffix, tmp_path):
    def prepare(stream):
        stream.container.metadata["timecode"] = "01:00:00:00"
        add_silence(stream.container)

    path = film(tmp_path / f"10:30 100%d é.{suffix}", cards(10), prepare=prepare)
    assert checked_duration(path) > 0.9 and len(read(path)) == 10
