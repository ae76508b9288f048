"""Reading files, analyzing them from the command line, and starting up."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import ezc3d
import numpy as np
import pybvh

from benchmarks.measure import Setup, process, seconds, versus
from mmtennis import Motion, load_model, load_motion
from mmtennis.io import save_motion
from mmtennis.io.thetis import JOINTS as THETIS_JOINTS
from mmtennis.motion.retarget import retarget
from mmtennis.simulation import simulate_rally, write_bvh, write_c3d
from mmtennis.sports.tennis.labels import STROKES
from mmtennis.utils.markdown import table

FPS = 100


@cache
def _rally(duration: int) -> Motion:
    motion, _ = simulate_rally(STROKES * (duration // 17 + 1), fps=FPS)
    return replace(motion, keypoints=motion.keypoints[: duration * FPS])


def _write_rows(path: Path, motion: Motion, header: list[str], bar: str, lead: list[Any]) -> None:
    rows = np.column_stack([*lead, motion.keypoints.reshape(len(motion.keypoints), -1)])
    np.savetxt(path, rows, "%.8g", bar, header="\n".join(header), comments="")


def _write_trc(path: Path, motion: Motion) -> None:
    count, names = len(motion.keypoints), motion.joint_names
    header = [
        f"PathFileType\t4\t(X/Y/Z)\t{path.name}",
        "DataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits",
        f"{FPS}\t{FPS}\t{count}\t{len(names)}\tmm",
        "Frame#\tTime\t" + "".join(f"{name}\t\t\t" for name in names),
        "\t\t" + "\t".join(f"{axis}{n + 1}" for n in range(len(names)) for axis in "XYZ"),
    ]
    _write_rows(path, motion, header, "\t", [np.arange(count) + 1, np.arange(count) / FPS])


def _write_vicon(path: Path, motion: Motion) -> None:
    count, names = len(motion.keypoints), motion.joint_names
    header = ["Trajectories", str(FPS), ",," + "".join(f"{name},,," for name in names)]
    header += ["Frame,Sub Frame" + ",X,Y,Z" * len(names), "," + ",mm" * 3 * len(names)]
    _write_rows(path, motion, header, ",", [np.arange(count) + 1, np.zeros(count)])


def _write_table(path: Path, motion: Motion) -> None:
    columns = ["time", *(f"{name}_{axis}" for name in motion.joint_names for axis in "xyz")]
    _write_rows(path, motion, [",".join(columns)], ",", [np.arange(len(motion.keypoints)) / FPS])


def _write_thetis(path: Path, motion: Motion) -> None:
    order = [motion.joint_names.index(name) for name in THETIS_JOINTS]
    frame = "FRAME: %d\n" + "%.3f %.3f %.3f\n" * len(order)
    poses = enumerate(motion.keypoints[:, order])
    path.write_text("".join(frame % (n, *pose.ravel().tolist()) for n, pose in poses))


def _write_mmpose(path: Path, motion: Motion) -> None:
    poses = np.nan_to_num(retarget(motion, "coco17").keypoints[..., 1:], nan=1).round().tolist()
    people = ([dict(keypoints=pose, keypoint_scores=[0.9] * 17)] for pose in poses)
    path.write_text(json.dumps([dict(frame_id=n, instances=p) for n, p in enumerate(people)]))


WRITERS: dict[str, Callable[[Path, Motion], None]] = {
    "rig.bvh": write_bvh,
    "markers.c3d": write_c3d,
    "markers.trc": _write_trc,
    "vicon.csv": _write_vicon,
    "table.csv": _write_table,
    "thetis.txt": _write_thetis,
    "mmpose.json": _write_mmpose,
    "array.npz": lambda path, motion: save_motion(motion, path),
}


def _file(setup: Setup, name: str, duration: int) -> Path:
    if not (path := setup.folder / f"{duration}_{name}").exists():
        WRITERS[name](path, _rally(duration))
    return path


def reading(setup: Setup) -> str:
    """load_motion at 100 Hz: milliseconds (and times faster than a peer)"""
    peers: dict[str, tuple[str, Callable[[Path], object]]] = {
        "rig.bvh": ("pybvh", lambda path: pybvh.read_bvh_file(path, "+z").node_positions()),
        "markers.c3d": ("ezc3d", lambda path: ezc3d.c3d(str(path))["data"]["points"]),
    }
    durations, rows = (30,) if setup.quick else (30, 300), []
    for name in WRITERS:
        peer, read = peers.get(name, ("", None))
        cells = []
        for path in (_file(setup, name, duration) for duration in durations):
            ours = seconds(partial(load_motion, path, fps=FPS), 0.3)
            cells.append(
                versus(ours, seconds(partial(read, path), 0.3)) if read else f"{1e3 * ours:.0f}"
            )
        rows.append([name, peer, *cells])
    return table(["File", "Peer", *(f"{duration} s" for duration in durations)], rows)


def analyzing(setup: Setup) -> str:
    """mmtennis analyze on a 100 Hz BVH, from a cold start"""
    rows = []
    for duration in (30,) if setup.quick else (30, 360, 3600):
        path, out = _file(setup, "rig.bvh", duration), setup.folder / "results"
        elapsed, peak = process("-m", "mmtennis", "analyze", path, "--out", out)
        strokes = json.loads((out / f"{path.stem}.json").read_text())["strokes"]
        page = (out / f"{path.stem}.html").stat().st_size / 2**20
        rows.append([f"{duration} s", len(strokes), f"{elapsed:.1f}", f"{peak:.0f}", f"{page:.1f}"])
    return table(["Recording", "Strokes", "Seconds", "Peak MB", "Page MB"], rows)


def measuring(setup: Setup) -> str:
    """Contact, phases and measures at 100 Hz: milliseconds"""
    model, rows = load_model(), []
    for duration in (30,) if setup.quick else (30, 3600):
        analysis = model.analyze(_rally(duration), hand="right")
        events = analysis.events
        measure = partial(analysis.sport.measure, events, analysis.players[0].motion, 0, "right")
        rows.append([f"{duration} s", len(events), f"{1e3 * seconds(measure, 0.3):.0f}"])
    return table(["Recording", "Strokes", "Milliseconds"], rows)


def startup(setup: Setup) -> str:
    """Start-up: seconds"""
    exported, models = str(setup.folder / "tennis.onnx"), str(setup.folder / "models")
    commands = {
        "import mmtennis": ("-c", "import mmtennis"),
        "mmtennis --help": ("-m", "mmtennis", "--help"),
        "load_model()": ("-c", "import mmtennis; mmtennis.load_model()"),
        "mmtennis zoo download": ("-m", "mmtennis", "zoo", "download", "tennis", "--dest", models),
        "mmtennis export tennis": ("-m", "mmtennis", "export", "tennis", "--out", exported),
        "import mmtennis.plugin": ("-c", "import mmtennis.plugin"),
    }
    rows = [[name, f"{min(process(*a)[0] for _ in range(2)):.2f}"] for name, a in commands.items()]
    return table(["What", "Seconds"], rows)
