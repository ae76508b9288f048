"""Write simulated strokes as Vicon would: Plug-in Gait markers and a racket, in C3D."""

from pathlib import Path

import numpy as np

from mmtennis.motion import Motion
from mmtennis.simulation.strokes import simulate_rally

CODES = dict(fhb="forehand", bhb="backhand", fhvb="forehand_volley", bhvb="backhand_volley")
_ON_JOINT = dict(SHO="shoulder", ELB="elbow", KNE="knee", ANK="ankle")
_AROUND_JOINT = dict(wrist=("WRA", "WRB"), hip=("ASI", "PSI"), head=("FHD", "BHD"))
_SPREAD = np.array([30.0, 0, 0])
_RACKET_MM = dict(RH1=700, RH2=620, RH3=620, RH4=480, RH5=480, RH6=380, RH7=80)


def to_markers(motion: Motion) -> dict[str, np.ndarray]:
    """Tracks (T, 3) by marker name. The racket extends the right forearm."""
    joints = dict(zip(motion.joint_names, motion.keypoints.transpose(1, 0, 2), strict=True))
    markers: dict[str, np.ndarray] = {}
    for letter, side in dict(L="left", R="right").items():
        markers |= {letter + name: joints[f"{side}_{part}"] for name, part in _ON_JOINT.items()}
        for part, (front, back) in _AROUND_JOINT.items():
            centre = joints[part if part == "head" else f"{side}_{part}"]
            markers |= {letter + front: centre + _SPREAD, letter + back: centre - _SPREAD}
    forearm = joints["right_wrist"] - joints["right_elbow"]
    forearm /= np.linalg.norm(forearm, axis=1, keepdims=True)
    return markers | {n: joints["right_wrist"] + mm * forearm for n, mm in _RACKET_MM.items()}


def write_c3d(path: Path, motion: Motion) -> None:
    """Needs the ``demo`` extra."""
    import ezc3d

    markers, file = to_markers(motion), ezc3d.c3d()
    file["parameters"]["POINT"]["RATE"]["value"] = [motion.fps]
    file["parameters"]["POINT"]["UNITS"]["value"] = ["mm"]
    file["parameters"]["POINT"]["LABELS"]["value"] = [f"simulated:{name}" for name in markers]
    file["data"]["points"] = np.stack(list(markers.values())).transpose(2, 0, 1).astype(float)
    path.parent.mkdir(parents=True, exist_ok=True)
    file.write(str(path))


def write_dataset(root: Path, players: int = 10, trials: int = 2, strokes: int = 4) -> None:
    """Fill ``root`` in 3DTennisDS's layout, with ``trials`` files per player and stroke type."""
    for player in range(1, players + 1):
        for index, (code, label) in enumerate(CODES.items()):
            for trial in range(1, trials + 1):
                motion, _ = simulate_rally([label] * strokes, player, seed=100 * index + trial)
                name = f"tp{player}_{code}"
                write_c3d(root / name / f"s{trial}" / f"{name}_s{trial}.c3d", motion)
