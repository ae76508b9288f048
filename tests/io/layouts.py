"""One simulated stroke, written as each tool writes it."""

import json
from dataclasses import dataclass, field

import numpy as np

from mmtennis.simulation import simulate_rally

STROKE, _ = simulate_rally(["forehand"], fps=30)
FRAMES = range(len(STROKE.keypoints))
WIDTH, HEIGHT = 1280, 720
LIMBS = ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")


def both(*parts):
    return [f"{side}_{part}" for part in parts for side in ("left", "right")]


def side(name, *parts):
    return [f"{name}_{part}" for part in parts]


COCO = ["nose", *both("eye", "ear", *LIMBS)]
FACE = [
    *side("left", "eye_inner", "eye", "eye_outer"),
    *side("right", "eye_inner", "eye", "eye_outer"),
]
MEDIAPIPE = ["nose", *FACE, *both("ear", "mouth", *LIMBS[:3], "pinky", "index", "thumb")]
MEDIAPIPE += both(*LIMBS[3:], "heel", "foot_index")
H36M = ["pelvis", *side("right", *LIMBS[3:]), *side("left", *LIMBS[3:]), "torso", "neck", "nose"]
H36M += ["head", *side("left", *LIMBS[:3]), *side("right", *LIMBS[:3])]
SMPL = ["pelvis", *both("hip"), "torso", *both("knee"), "torso", *both("ankle"), "torso"]
SMPL += [*both("foot"), "neck", "neck", "neck", "head", *both(*LIMBS[:3])]
NTU = ["pelvis", "torso", "neck", "head"]
NTU += [j for s in ("left", "right") for j in side(s, *LIMBS[:3], "hand")]
NTU += [j for s in ("left", "right") for j in side(s, *LIMBS[3:], "foot")]
NTU += ["neck", "left_hand", "left_thumb", "right_hand", "right_thumb"]
BODY = both(*LIMBS)
MARKERS = [s + m for m in ("SHO", "ELB", "WRA", "ASI", "KNE", "ANK") for s in "LR"]


def metres(names):
    """Those joints (T, V, 3), with z up. One that the stroke lacks lies on its neighbour."""
    known = dict(zip(STROKE.joint_names, STROKE.keypoints.swapaxes(0, 1) / 1000, strict=True))
    known["pelvis"] = (known["left_hip"] + known["right_hip"]) / 2

    def find(name):
        side, _, part = name.partition("_")
        if part in ("pinky", "index", "thumb", "hand"):
            name = f"{side}_wrist"
        elif part in ("heel", "foot", "foot_index"):
            name = f"{side}_ankle"
        return known.get(name, known["head"])

    return np.stack([find(name) for name in names], axis=1).astype(float).round(4)


def pixels(names, shift=0, scale=1):
    points = metres(names)[..., 1:] - metres(["pelvis"])[0, 0, 1:]
    return (points * [250 * scale, -250 * scale] + [600 + shift, 350]).round(2)


def shares(names):
    return (pixels(names) / [WIDTH, HEIGHT]).round(6)


def landmarks():
    """MediaPipe's x, y, z and visibility."""
    depth = (metres(MEDIAPIPE) - metres(["pelvis"]))[..., :1] * 250 / WIDTH
    return scored(np.concatenate([shares(MEDIAPIPE), depth.round(5)], axis=2))


def scored(points, score=0.9):
    return np.concatenate([points, np.full((*points.shape[:2], 1), score)], axis=2)


def table(header, rows, bar=","):
    return "".join(bar.join(map(str, row)) + "\n" for row in [*header, *rows])


def flat(points, lead=lambda n: []):
    return [[*lead(n), *pose.ravel().tolist()] for n, pose in enumerate(points)]


def points_of(pose, keys=("x", "y", "z", "visibility")):
    return [dict(zip(keys, point, strict=True)) for point in pose.tolist()]


def summary(pose, **more):
    keypoints = dict(zip(("x", "y", "visible"), pose.T.tolist(), strict=True))
    return dict(name="person", box=dict(x1=1, y1=1, x2=9, y2=9), keypoints=keypoints, **more)


@dataclass
class Example:
    """A file's ``content``: text, JSON, an array, or a folder of those by name."""

    name: str
    content: object
    positions: object  # gives what must be read for some joints
    units: str | None = None
    stores_rate: bool = False
    inferred: tuple = ()
    folder: dict = field(default_factory=dict)

    def write(self, folder):
        path = folder / self.name
        if self.folder:
            path.mkdir()
            for name, content in self.folder.items():
                Example(name, content, None).write(path)
        elif isinstance(self.content, np.ndarray):
            np.save(path, self.content)
        else:
            text = self.content if isinstance(self.content, str) else json.dumps(self.content)
            path.write_text(text, encoding="utf-8")
        return path


def millimetres(names):
    return (metres(names) * 1000).round(1)


def _mediapipe():
    marks, named = landmarks(), ("layout", "dims")
    axes = ("x", "y", "z", "visibility")
    world = scored((metres(MEDIAPIPE) - metres(["pelvis"])).round(4))
    header = ["class", *(f"{axis}{n + 1}" for n in range(33) for axis in "xyzv")]
    yield Example(
        "from_one.csv", table([header], flat(marks, lambda n: ["a"])), shares, inferred=named
    )
    header = ["timestamp", *(f"lm_{n}_{axis}" for n in range(33) for axis in axes)]
    stamps = flat(marks, lambda n: [1_700_000_000_000 + round(n / 0.03)])
    yield Example("epoch_ms.csv", table([header], stamps), shares, None, True, named)
    header = [f"{n}_{axis}" for n in range(11, 29) for axis in "xy"]
    yield Example(
        "some.csv", table([header], flat(marks[:, 11:29, :2])), shares, inferred=("layout",)
    )
    header = [
        f"{p}{name.upper()}.{axis}" for p in ("", "world_") for name in MEDIAPIPE for axis in axes
    ]
    yield Example(
        "two_sets.csv", table([header], flat(np.hstack([marks, world]))), shares, inferred=("dims",)
    )
    header = ["time_sec", "landmark", *axes, "image_width", "image_height"]
    rows = [
        [round(n / 30, 4), f"PoseLandmark.{name.upper()}", *point, WIDTH, HEIGHT]
        for n in FRAMES
        for name, point in zip(MEDIAPIPE, marks[n].tolist(), strict=True)
    ]
    yield Example("long.csv", table([header], rows), pixels, None, True, ("dims",))
    yield Example("no_header.csv", table([], flat(marks)), shares, inferred=named)
    text = table([["", *range(132)]], flat(marks, lambda n: [n]))
    yield Example("pandas.csv", text, shares, inferred=named)
    yield Example("rows.npy", marks.reshape(-1, 132), shares, inferred=named)
    yield Example("bare.json", [points_of(pose) for pose in marks], shares, inferred=named)
    yield Example("lists.json", {str(n): marks[n].tolist() for n in FRAMES}, shares, inferred=named)
    frames = [
        dict(timestamp_ms=round(n / 0.03), pose_landmarks=[points_of(marks[n])]) for n in FRAMES
    ]
    content = dict(frames=frames, video=dict(width=WIDTH, height=HEIGHT))
    yield Example("tasks.json", content, pixels, None, True, named)
    frames = [dict(frame=n, world_landmarks=dict(landmark=points_of(world[n]))) for n in FRAMES]
    yield Example("world.json", dict(fps=30, frames=frames), centred, None, True, ("layout",))
    frames = [dict(zip(MEDIAPIPE, points_of(pose), strict=True)) for pose in marks]
    yield Example("named.jsonl", "\n".join(map(json.dumps, frames)), shares, inferred=("dims",))
    files = {f"frame_{n}.json": points_of(marks[n]) for n in FRAMES}
    yield Example("landmarks", None, shares, inferred=named, folder=files)


def centred(names):
    return metres(names) - metres(["pelvis"])


def _estimators():
    poses = scored(pixels(COCO))
    found = [
        dict(image_id=f"{n}.jpg", keypoints=poses[n].ravel().tolist(), box=[1, 2, 3, 4], idx=0.0)
        for n in FRAMES
    ]
    yield Example("alphapose.json", sorted(found, key=lambda item: item["image_id"]), pixels)
    frames = {
        f"{n}.jpg": dict(people=[dict(pose_keypoints_2d=poses[n].ravel().tolist())]) for n in FRAMES
    }
    yield Example("alphapose_open.json", frames, pixels)
    visible = scored(pixels(BODY[::-1] + COCO[:5]), 2)
    coco = dict(
        annotations=[
            dict(id=n, image_id=99 - n, keypoints=visible[n].ravel().tolist()) for n in FRAMES
        ],
        images=[dict(id=99 - n, file_name=f"v2_{n:04}.png") for n in FRAMES],
        categories=[dict(id=1, keypoints=BODY[::-1] + COCO[:5])],
    )
    yield Example("coco.json", coco, pixels)
    yield Example("to_json.json", [json.dumps([summary(pose)], indent=2) for pose in poses], pixels)
    movenet = [
        [
            dict(
                keypoints=[
                    dict(name=j, **p)
                    for j, p in zip(COCO, points_of(pose, ("x", "y", "score")), strict=True)
                ]
            )
        ]
        for pose in poses
    ]
    yield Example("movenet.json", movenet, pixels)
    rows = flat(shares(COCO), lambda n: [0, 0.5, 0.5, 0.1, 0.4])
    files = {f"rally_{n + 1}.txt": table([], [[*rows[n], 0.93]], " ") for n in FRAMES}
    yield Example("labels", None, shares, folder=files)
    lifted = [
        dict(
            frame_id=n,
            instances=[dict(keypoints=metres(H36M)[n].tolist(), keypoint_scores=[1] * 17)],
        )
        for n in FRAMES
    ]
    yield Example("lifted.json", lifted, metres, inferred=("layout",))
    yield Example("h36m.npy", centred(H36M)[None], centred, inferred=("dims", "layout"))
    yield Example("h36m_2d.npy", scored(pixels(H36M)), pixels, inferred=("dims", "layout"))
    yield Example("coco_3d.npy", metres(COCO), metres, inferred=("dims", "layout"))
    yield Example("coco_shares.npy", scored(shares(COCO)), shares, inferred=("dims",))
    yield Example("smpl.npy", metres([*SMPL, *both("hand")]), metres, inferred=("dims", "layout"))
    yield Example("stacked.npy", poses[:, None], pixels, inferred=("dims", "people_axis"))
    yield Example(
        "ntu.npy",
        metres(NTU).transpose(2, 0, 1)[..., None] * [1, 0],
        metres,
        inferred=("dims", "layout"),
    )
    header = [
        ["scorer", *["DLC"] * 51],
        ["individuals", *["ann"] * 51],
        ["bodyparts", *np.repeat(COCO, 3)],
        ["coords", *["x", "y", "likelihood"] * 17],
    ]
    yield Example("deeplabcut.csv", table(header, flat(poses, lambda n: [n])), pixels)


def _labs():
    def lead(n):
        return [n + 1, f"{n / 30:.5f}"]

    points = millimetres(BODY)
    top = [
        ["NO_OF_FRAMES", len(points)],
        ["FREQUENCY", 30],
        ["ANALOG_FREQUENCY", 1200],
        ["EVENT", "hit", 9, 0.3],
    ]
    top += [["MARKER_NAMES", *MARKERS], ["TRAJECTORY_TYPES", *["Measured"] * 12]]
    titles = ["Frame", "Time", *(f"{name} {axis}" for name in MARKERS for axis in "XYZ"), ""]
    for name, header, rows in [
        ("qualisys.tsv", top, flat(points)),
        ("qualisys_timed.tsv", top, flat(points, lead)),
        ("qualisys_titled.tsv", [*top, titles], flat(points, lead)),
    ]:
        yield Example(name, table(header, rows, "\t"), millimetres, "mm", True)
    span = dict(Start=11, End=10 + len(points))
    markers = [
        dict(Name=name, Parts=[dict(Range=span, Values=scored(points)[:, i].tolist())])
        for i, name in enumerate(MARKERS)
    ]
    content = dict(Timebase=dict(Frequency=30, Range=span), Markers=markers)
    yield Example("qualisys.json", content, millimetres, "mm", True)

    header = ["Time", *(f'"{name}[:,{axis}]"' for name in MARKERS for axis in range(4))]
    rows = flat(scored(metres(BODY), 1), lambda n: [n / 30])
    yield Example("kinetics.csv", table([header], rows), metres, None, True)

    bones = [
        f"Ann:{s}{b}"
        for b in ("UArm", "FArm", "Hand", "Thigh", "Shin", "Foot", "Shoulder")
        for s in "LR"
    ]
    values = np.concatenate([points, millimetres(["neck"] * 2)], axis=1)
    values = np.concatenate([np.ones_like(values), values], axis=2).reshape(len(points), -1)
    header = [
        [
            "Format Version",
            1.25,
            "Capture Frame Rate",
            120,
            "Export Frame Rate",
            30,
            "Length Units",
            "Millimeters",
            "Coordinate Space",
            "Global",
        ],
        ["", "Type", *["Bone"] * 84, *["Marker"] * 3],
        ["", "Name", *np.repeat(bones, 6), *["Ann:LElbowOut"] * 3],
        ["", "Parent", *["Ann:Hip"] * 84],
        ["", "", *(["Rotation"] * 3 + ["Position"] * 3) * 14, *["Position"] * 3],
        ["Frame", "Time (Seconds)", *"XYZ" * 29],
    ]
    rows = flat(np.hstack([values, values[:, :3]]), lead)
    yield Example("motive.csv", table(header, rows), millimetres, "mm", True)

    names = [f"{s}{m}" for m in ("ShoulderTop", "ElbowOut", "WristOut") for s in "LR"]
    names += [
        "WaistLFront",
        "WaistRFront",
        *(f"{s}{m}Out" for m in ("Knee", "Ankle") for s in "LR"),
    ]
    header[1:] = [
        ["", "Type", *["Bone Marker"] * 36, *["Marker"] * 36],
        ["", "Name", *np.repeat([f"Ann:{name}" for name in names * 2], 3)],
        ["", "", *["Position"] * 72],
        ["Frame", "Time (Seconds)", *"XYZ" * 24],
    ]
    rows = flat(np.hstack([points + 9, points]), lead)
    yield Example("motive_markers.csv", table(header, rows), millimetres, "mm", True)

    header = [
        ["", *["take.c3d"] * 36],
        ["", *np.repeat(MARKERS, 3)],
        ["", *["TARGET"] * 36],
        ["ITEM", *"XYZ" * 12],
    ]
    yield Example("visual3d.txt", table(header, flat(points, lambda n: [n + 1]), "\t"), millimetres)

    header = [
        ["Devices"],
        [300],
        ["", "", "Imu"],
        ["Frame", "Sub Frame", "AccX", "AccY", "AccZ"],
        [1, 0, 1, 1, 1],
        [],
        ["Trajectories"],
        [30],
    ]
    header += [["", "", *(c for name in MARKERS for c in [name, *[""] * 5])]]
    header += [
        ["Frame", "Sub Frame", *["X", "Y", "Z", "X''", "Y''", "Z''"] * 12],
        ["", "", *(["mm"] * 3 + ["mm/s\N{SUPERSCRIPT TWO}"] * 3) * 12],
    ]
    rows = flat(np.concatenate([points, points * 0 + 1], axis=2), lambda n: [n + 1, 0])
    yield Example("vicon.csv", table(header, rows), millimetres, "mm", True)

    segments = [
        s + b
        for b in ("UpperArm", "ForeArm", "Hand", "UpperLeg", "LowerLeg", "Foot")
        for s in ("Left", "Right")
    ]
    frames = [
        f'<frame time="{round(n / 0.03)}" index="{n}" type="normal"><orientation>1</orientation>'
        f"<position>{' '.join(map(str, row))}</position></frame>"
        for n, row in enumerate(flat(metres(BODY)))
    ]
    text = (
        '<mvnx xmlns="http://www.xsens.com/mvn/mvnx"><subject label="Ann" frameRate="30"><segments>'
        + "".join(
            f'<segment label="{s}"><points><point label="p"/></points></segment>' for s in segments
        )
        + '</segments><frames><frame time="0" index="" type="tpose">'
        + f"<position>{'1 ' * 36}</position></frame>"
        + "".join(frames)
        + "</frames></subject></mvnx>"
    )
    yield Example("xsens.mvnx", text, metres, "m", True)

    rows = [[len(points)]]
    for pose in metres(NTU).tolist():
        rows += [[1], [72057594037931101, *[0] * 9], [25], *([*point, *[1] * 9] for point in pose)]
    yield Example("ntu.skeleton", table([], rows, " "), metres, "m", True)


EXAMPLES = {
    example.name: example for kind in (_mediapipe, _estimators, _labs) for example in kind()
}
