"""Write simulated strokes as BVH."""

from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from mmtennis.motion import Motion
from mmtennis.simulation.strokes import LAYOUT

_TURNS = "Zrotation Yrotation Xrotation"


def write_bvh(path: Path, motion: Motion) -> None:
    """Write a ``body15`` motion as a rig with one rigid link per bone, at its median length."""
    points = motion.keypoints.astype(float)
    columns = [points[:, LAYOUT.root], np.zeros((len(points), 3))]

    def node(name: str, offset: float, body: str) -> str:
        return f"JOINT {name}\n{{\nOFFSET {offset:.4f} 0 0\nCHANNELS 3 {_TURNS}\n{body}}}\n"

    def below(joint: int, turn: Rotation) -> str:
        """Each child hangs on a link that turns +X towards it."""
        text = ""
        for child in (child for child, parent in LAYOUT.bones if parent == joint):
            x, y, z = (points[:, child] - points[:, joint]).T
            aim = Rotation.from_euler("ZY", np.c_[np.arctan2(y, x), -np.arctan2(z, np.hypot(x, y))])
            columns.extend([(turn.inv() * aim).as_euler("ZYX", degrees=True), columns[1]])
            length = float(np.median(np.sqrt(x**2 + y**2 + z**2)))
            text += node(f"link{child}", 0, node(LAYOUT.joints[child], length, below(child, aim)))
        return text or "End Site\n{\nOFFSET 0 0 0\n}\n"

    header = (
        f"HIERARCHY\nROOT {LAYOUT.joints[LAYOUT.root]}\n{{\nOFFSET 0 0 0\n"
        f"CHANNELS 6 Xposition Yposition Zposition {_TURNS}\n"
        f"{below(LAYOUT.root, Rotation.identity())}}}\n"
        f"MOTION\nFrames: {len(points)}\nFrame Time: {1 / motion.fps:.8f}"
    )
    np.savetxt(path, np.hstack(columns), "%.3f", header=header, comments="")
