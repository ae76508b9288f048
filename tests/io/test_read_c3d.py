import struct

import ezc3d
import numpy as np
import pytest

from mmtennis import InputError, load_motion


def write(path, points, names):
    file = ezc3d.c3d()
    file["parameters"]["POINT"]["RATE"]["value"] = [100]
    file["parameters"]["POINT"]["UNITS"]["value"] = ["mm"]
    file["parameters"]["POINT"]["LABELS"]["value"] = names
    file["data"]["points"] = np.concatenate([points, np.ones_like(points[..., :1])], -1).T
    file.write(str(path))
    return path


def encode(samples, processor, scale, last=None, parameters=()):
    """A C3D file of (T, V, 4) samples, with one analog value after each frame."""
    order = ">" if processor == 86 else "<"

    def floats(values):
        if processor == 85:
            return (
                (np.array(values, "<f4").ravel() * 4).view("<u2").reshape(-1, 2)[:, ::-1].tobytes()
            )
        return np.array(values, order + "f4").tobytes()

    def record(group, name, body):
        return (
            struct.pack("bb", len(name), group)
            + name
            + struct.pack(order + "H", len(body) + 2)
            + body
        )

    frames, markers, _ = samples.shape
    header = b"\2P" + struct.pack(order + "5H", markers, 1, 1, last or frames, 0) + floats([scale])
    header += struct.pack(order + "2H", 3, 1) + floats([50])
    section = (
        bytes([1, 80, 1, processor]) + record(-1, b"POINT", b"\0") + record(-2, b"TRIAL", b"\0")
    )
    section += record(1, b"LABELS", b"\xff\2\2\2A B \0") + b"".join(record(*p) for p in parameters)
    rows = np.column_stack([samples.reshape(frames, -1), np.full(frames, 9)])
    data = floats(rows) if scale < 0 else rows.astype(order + "i2").tobytes()
    return header.ljust(512, b"\0") + section.ljust(512, b"\0") + data


@pytest.mark.parametrize(("frames", "markers"), [(7, 3), (3, 300), (65_600, 1)])
def test_reads_what_ezc3d_writes(tmp_path, frames, markers):
    points = np.random.default_rng(0).normal(size=(frames, markers, 3)).astype(np.float32)
    points[1, 0] = np.nan
    names = [f"M{index}" for index in range(markers)]
    motion = load_motion(write(tmp_path / "a.c3d", points.astype(float), names))
    np.testing.assert_array_equal(motion.keypoints, points)
    assert (list(motion.joint_names), motion.fps, motion.units) == (names, 100, "mm")


@pytest.mark.parametrize("scale", [0.5, -1])
@pytest.mark.parametrize("processor", [84, 85, 86])
def test_encodings_and_missing_markers(tmp_path, processor, scale):
    samples = np.array([[[2, -4, 6, 0], [0, 0, 0, 0]], [[1, 1, 1, -1], [8, 0, 2, 5]]])
    (path := tmp_path / "a.c3d").write_bytes(encode(samples, processor, scale))
    motion = load_motion(path)
    expected = np.array([[[2, -4, 6], [np.nan] * 3], [[np.nan] * 3, [8, 0, 2]]]) * abs(scale)
    np.testing.assert_array_equal(motion.keypoints, expected)
    assert (motion.joint_names, motion.fps) == (("A", "B"), 50)


@pytest.mark.parametrize(
    "parameter",
    [
        (2, b"ACTUAL_END_FIELD", b"\2\1\2" + struct.pack("<I", 70_000) + b"\0"),
        (1, b"LONG_FRAMES", b"\4\0" + struct.pack("<f", 70_000) + b"\0"),
    ],
)
def test_long_files_state_their_length_in_a_parameter(tmp_path, parameter):
    data = encode(np.ones((70_000, 1, 4)), 84, 1, 70_000 % 65_536, [parameter])
    (path := tmp_path / "a.c3d").write_bytes(data)
    assert len(load_motion(path).keypoints) == 70_000
    path.write_bytes(data[:5000])
    with pytest.raises(InputError, match=r"declares 70,000 frames.*cut off"):
        load_motion(path)


def test_subjects_are_chosen_and_props_stay(tmp_path):
    names = [f"{who}:{m}" for who in ("Ann", "Bo") for m in ("LSHO", "RSHO", "LKNE", "RKNE")]
    names.append("Racket:RH1")
    path = write(tmp_path / "a.c3d", np.ones((2, 9, 3)) * np.arange(1, 10)[:, None], names)
    with pytest.raises(InputError, match=r"holds 2 people. Pick one with --person: Ann .*; Bo"):
        load_motion(path)
    with pytest.raises(InputError, match="no person 'Racket'"):
        load_motion(path, person="Racket")
    for person in ("bo", 1, "1"):
        motion = load_motion(path, person=person)
        assert list(motion.joint_names) == names[4:]
        assert motion.keypoints[0, :, 0].tolist() == [5, 6, 7, 8, 9]
