"""Event F1 of ``analyze`` and of the stream, on each held-out player's takes joined by hard cuts.

The reference events are model-labelled: the peaks that the dataset finds in each take alone,
under that take's label.

usage: events.py CROSSVAL_FOLDER
"""

import sys
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from held_out import held_out_players

from mmtennis.motion.take import RATE
from mmtennis.utils.markdown import table

TOLERANCE = 0.3


def main(folder: Path) -> None:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    delays = []
    for model, takes in held_out_players(folder):
        reference, offset = [], 0.0
        for motion, label in takes:
            reference += [(offset + p / RATE, label) for p in model.find_clips(motion, None)[1]]
            offset += len(motion.keypoints) / motion.fps
        joined = replace(takes[0][0], keypoints=np.concatenate([m.keypoints for m, _ in takes]))
        stream, streamed = model.stream(joined.joint_names, joined.fps, parents=joined.parents), []
        for start in range(0, len(joined.keypoints), 5):
            for stroke in stream.push(joined.keypoints[start : start + 5]):
                streamed.append(stroke)
                delays.append((start + 4) / joined.fps - stroke.end)
        found = dict(analyze=model.analyze(joined).strokes, stream=streamed + stream.flush())
        for name, strokes in found.items():
            # Strokes lie further apart than twice the tolerance, so each has one match at most.
            near = [(s, r) for s in strokes for r in reference if abs(s.peak - r[0]) <= TOLERANCE]
            hits = sum(stroke.label == label for stroke, (_, label) in near)
            totals[name].update(
                reference=len(reference), found=len(strokes), near=len(near), hits=hits
            )
    rows = [
        [name, n["reference"], n["found"], n["near"], n["hits"]]
        + [f"{2 * n[key] / (n['reference'] + n['found']):.3f}" for key in ("hits", "near")]
        for name, n in totals.items()
    ]
    print(table(["", "Reference", "Found", "On time", "And right", "F1", "F1, any label"], rows))
    print(f"Longest delay of the stream after a stroke's end: {max(delays):.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
