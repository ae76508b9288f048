"""Check the measures of FS-Jump3D's jumps against physics, and draw them for a check by eye.

usage: flights.py PICTURE
"""

import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from skating import filmed, recordings

from mmtennis import Motion
from mmtennis.motion.check import check_body
from mmtennis.motion.clean import clean
from mmtennis.motion.take import RATE, prepare
from mmtennis.skeletons import LAYOUTS
from mmtennis.sports import Event
from mmtennis.sports.skating import SKATING, Jump
from mmtennis.sports.skating.flight import Flights
from mmtennis.sports.skating.labels import JUMPS
from mmtennis.sports.skating.rotation import turning_curve

GRAVITY = 9.81
BODY = LAYOUTS["body15"]


def measured(motion: Motion, peak: float, label: str) -> tuple[Jump, Motion]:
    cleaned = clean(check_body(motion), BODY).motion
    (jump,) = SKATING.measure([Event(peak, peak, peak, label, 1, {})], cleaned, 0, None)
    assert isinstance(jump, Jump)
    return jump, cleaned


def spread(values: list[float] | np.ndarray) -> str:
    low, middle, high = np.quantile(values, [0.05, 0.5, 0.95])
    return f"{middle:.3f} (5% to 95%: {low:.3f} to {high:.3f}; {len(values)} jumps)"


def main(picture: str) -> None:
    figure = Figure(figsize=(12, 6), layout="constrained")
    axes = figure.subplots(2, 4).ravel()
    rng, rows, flat = np.random.default_rng(0), [], []
    drawn = set()
    for skater, label, motion in recordings():
        if label not in JUMPS:
            continue
        peak = turning_curve(prepare(motion, BODY), BODY).argmax() / RATE
        jump, cleaned = measured(motion, peak, label)
        if jump.take_off is None or jump.landing is None:
            print(f"{motion.source}: {jump.empty}")
            continue
        flights = Flights(cleaned, np.array([peak]))
        rows.append(dict(jump.measures, skater=skater, gravity=flights.gravity[0] / 1000))
        if seen := measured(filmed(motion, rng), peak, label)[0].measures["air_time"]:
            flat.append(seen - (jump.landing - jump.take_off))
        if label not in drawn and skater[-1] == "ABCDAB"[JUMPS.index(label)]:
            drawn.add(label)
            plot, windows = axes[JUMPS.index(label)], flights.windows
            times = windows.anchors[0] + windows.times
            plot.plot(times, flights.level[0] / 1000, "k", label="centre of mass")
            for side in ("left", "right"):
                plot.plot(
                    times, windows.joint(f"{side}_ankle")[0, :, 1] / 1000, label=f"{side} ankle"
                )
            plot.axvspan(jump.take_off, jump.landing, color="0.88", label="flight")
            plot.set(title=f"{label}, {skater}", xlabel="s", ylabel="m", ylim=(0, 1.6))
    axes[2].legend(fontsize=8, loc="upper right")

    column = {key: np.array([row[key] for row in rows]) for key in rows[0]}
    for skater in sorted(set(column["skater"])):
        own = {key: values[column["skater"] == skater] for key, values in column.items()}
        axes[6].plot(own["air_time"], own["height"], ".", label=skater)
        axes[7].plot(own["air_time"], own["turns"], ".")
        print(skater, {m.key: round(float(np.median(own[m.key])), 2) for m in SKATING.measures})
    seconds = np.linspace(column["air_time"].min(), column["air_time"].max())
    axes[6].plot(seconds, GRAVITY * seconds**2 / 8, "k", label="g t² / 8")
    axes[6].set(xlabel="time in the air, s", ylabel="height, m")
    axes[6].legend(fontsize=8)
    axes[7].set(xlabel="time in the air, s", ylabel="turns in the air")
    figure.savefig(Path(picture), dpi=80)
    ballistic = GRAVITY * column["air_time"] ** 2 / 8
    print("Height less g t² / 8, m:", spread(column["height"] - ballistic))
    print("Their correlation:", np.corrcoef(column["height"], ballistic)[0, 1].round(3))
    print("Acceleration in flight, m/s²:", spread(column["gravity"]))
    print("Time in the air through a camera, less that in 3D, s:", spread(flat))


if __name__ == "__main__":
    main(*sys.argv[1:])
