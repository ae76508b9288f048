"""From real videos to reports, poses, clips and live strokes."""

import json
import shutil

import av
import cv2
import numpy as np
import pytest
from filming import film, pictures
from support import cli, python
from typer.testing import CliRunner

from mmtennis import InputError, load_model, load_motion, load_people
from mmtennis.cli import app
from mmtennis.datasets import OwnDataset
from mmtennis.video import feeds


def test_a_video_becomes_a_report_and_clips_without_torch(practice_video, tmp_path):
    script = (
        "import sys; from mmtennis.cli import app; app(sys.argv[1:], standalone_mode=False);"
        "assert 'torch' not in sys.modules"
    )
    python("-c", script, "analyze", practice_video, "--clips", "--out", tmp_path)
    result = json.loads((tmp_path / "practice.json").read_text())
    assert [stroke["label"].split("_")[0] for stroke in result["strokes"]] == ["forehand"] * 3
    assert (result["video"]["width"], result["video"]["overlay"]) == (852, True)
    assert (tmp_path / "practice.html").is_file()

    clips = sorted((tmp_path / "practice.clips").iterdir())
    assert len(clips) == 3 and clips[0].name.startswith("001_forehand")
    content = clips[0].read_bytes()
    assert content.index(b"moov") < content.index(b"mdat")
    with av.open(str(clips[0])) as container:
        stream = container.streams.video[0]
        assert (stream.codec_context.name, stream.format.name) == ("h264", "yuv420p")
        assert 1 < container.duration / av.time_base < 4
    plain = pictures(clips[0])[15]
    assert (plain.min(axis=-1) > 200).sum() > 500  # the skeleton and the caption


def test_saved_poses_read_as_the_video_does(videos, tmp_path):
    video = videos / "broadcast/rally2.mp4"
    (tmp_path / "bad.mp4").write_text("no video")
    output = cli("poses", tmp_path / "bad.mp4", video, video, "--out", tmp_path, code=1)
    assert [path.name for path in tmp_path.glob("*.npz")] == ["rally2.npz"]
    assert "bad.mp4: is cut off" in output and "2 player(s)" in output
    for saved, read in zip(load_people(tmp_path / "rally2.npz"), load_people(video), strict=True):
        np.testing.assert_array_equal(saved.keypoints, read.keypoints)
        assert (saved.fps, saved.joint_names) == (read.fps, read.joint_names)


def test_a_folder_of_videos_is_a_dataset(videos, tmp_path):
    for label, clips in dict(f_volley=[47], b_volley=[24, 48], serve=[36]).items():
        for number in clips:
            (folder := tmp_path / label / f"player{number}").mkdir(parents=True)
            source = videos / f"court_clips/{label}/{label}{number}.mp4"
            shutil.copy(source, folder)
    dataset = OwnDataset(tmp_path, player=r"player\d+")
    assert set(dataset.classes) == {"f_volley", "b_volley", "serve"} and len(dataset) >= 4


def test_live_prints_the_strokes_that_analyze_finds(practice_video, monkeypatch):
    monkeypatch.setattr(feeds, "BACKLOG", 1000)  # a busy machine would drop frames
    expected = load_model().analyze(load_motion(practice_video)).strokes
    output = CliRunner().invoke(app, ["live", str(practice_video)], catch_exceptions=False)
    rows = [line.split() for line in output.stdout.splitlines()]
    assert [row[4].split("_")[0] for row in rows] == ["forehand"] * 3
    np.testing.assert_allclose([float(r[0]) for r in rows], [s.peak for s in expected], atol=0.25)


def grey(count):
    return [np.full((48, 64, 3), 20 + 10 * number, np.uint8) for number in range(count)]


def test_a_stream_is_read_at_its_own_pace(server, monkeypatch):
    waits = []
    monkeypatch.setattr(feeds.time, "sleep", waits.append)
    monkeypatch.setattr(feeds.time, "monotonic", lambda: 100.0)
    film(server.folder / "court.mts", grey(10))
    times = [frame.time for frame in feeds.live_frames(f"{server.url}/court.mts")]
    np.testing.assert_allclose([times, waits], [np.arange(10) / 30] * 2, atol=1e-3)
    with pytest.raises(InputError, match=r"stream cannot be read.*404"):
        list(feeds.live_frames(f"{server.url}/missing.mts"))


def test_a_camera_is_read_until_it_fails(monkeypatch, tmp_path):
    stand_in = cv2.VideoCapture(str(film(tmp_path / "a.avi", grey(5), codec="mpeg4")))
    monkeypatch.setattr(cv2, "VideoCapture", lambda number: stand_in)
    frames = []
    with pytest.raises(InputError, match="no more frames"):
        frames.extend(feeds.live_frames("0"))
    brightness = [frame.picture((8, 8)).mean() for frame in frames]
    np.testing.assert_allclose(brightness, [20, 30, 40, 50, 60], atol=4)
    with pytest.raises(InputError, match="no camera"):
        list(feeds.live_frames("0"))
