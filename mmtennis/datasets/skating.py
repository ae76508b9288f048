"""The figure-skating datasets."""

import csv
from collections.abc import Iterator
from dataclasses import replace
from logging import WARNING
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from mmaction.registry import DATASETS
from mmengine.logging import print_log
from sklearn.model_selection import train_test_split

from mmtennis.datasets.base import ClipDataset, Origin, data_root
from mmtennis.datasets.cache import Hit, Recording
from mmtennis.datasets.marker import Marking
from mmtennis.datasets.marks import Marks
from mmtennis.datasets.recordings import RecordingDataset
from mmtennis.motion import Motion
from mmtennis.motion.take import RATE, Take, prepare
from mmtennis.skeletons import LAYOUTS
from mmtennis.sports.skating.labels import JUMPS
from mmtennis.sports.skating.rotation import ROTATION
from mmtennis.utils.errors import InputError

BODY = LAYOUTS["body14"]


def _find(root: Path, name: str, origin: str) -> Path:
    for path in sorted(root.rglob(f"*{name}")):
        if not path.name.startswith("."):
            return path
    raise InputError(f"{name} is not in {root}. Get it from {origin} and put it there.")


def _map_array(path: Path) -> np.ndarray:
    try:
        return np.load(path, mmap_mode="r")
    except (ValueError, EOFError) as error:
        raise InputError(f"{path}: cut off, or not a plain NumPy array ({error}).") from None


@DATASETS.register_module()
class FSD30Dataset(ClipDataset):
    """FSD-30: OpenPose clips in ``<part>_data.npy``, shaped (N, 3, T, 25, 1) and zero-padded.

    The files name no skaters, so the split is the paper's: ``split.val`` of each class's clips
    are held out, and serve as both the ``val`` and the ``test`` subset.

    Args:
        part: ``"train"``, or the unlabelled ``"test_A"`` or ``"test_B"``, which are never split.
        num_classes: 10 for FSD-10.
    """

    SPORT = "skating"
    credit = "The Figure Skating Dataset, as distributed with PaddleVideo."
    ORIGIN = "PaddleVideo's FSD page (https://github.com/PaddlePaddle/PaddleVideo)"

    def __init__(
        self,
        root: str | Path | None = None,
        part: str = "train",
        num_classes: int = 30,
        **kwargs: Any,
    ) -> None:
        self.root, self.part = Path(root).expanduser() if root else data_root("fsd30"), part
        self.classes = tuple(map(str, range(num_classes)))
        super().__init__(**kwargs)

    def load_data_list(self) -> list[dict[str, Any]]:
        self.path = _find(self.root, f"{self.part}_data.npy", self.ORIGIN)
        shape = _map_array(self.path).shape
        if len(shape) != 5 or (shape[1], *shape[3:]) != (3, 25, 1):
            raise InputError(f"{self.path}: shaped {shape}, not (clips, 3, frames, 25, 1).")
        rows = np.arange(shape[0])
        labels = self._labels(len(rows)) if self.part == "train" else None
        if labels is not None and self.subset != "all":
            rows = self._stratify(rows, labels)[self.subset != "train"]
        names = [f"fsd30/{self.part}/{row}" for row in rows]
        return [
            dict(origin=Origin(name, name), row=row, label=None if labels is None else labels[row])
            for row, name in zip(rows, names, strict=True)
        ]

    def _labels(self, count: int) -> list[int]:
        path = _find(self.root, "train_label.npy", self.ORIGIN)
        labels = _map_array(path).ravel()
        if len(labels) != count:
            raise InputError(f"{path}: {len(labels)} labels for {count} clips.")
        if len(wrong := np.flatnonzero(~np.isin(labels, range(len(self.classes))))):
            raise InputError(
                f"{path}: clip {wrong[0]} has the label {labels[wrong[0]]}, outside "
                f"0-{len(self.classes) - 1}. Mend it, or set num_classes."
            )
        return [int(label) for label in labels]

    def _stratify(self, rows: np.ndarray, labels: list[int]) -> list[np.ndarray]:
        if self.split.folds:
            raise InputError("FSD-30 names no skaters to fold by. Use random trials.")
        if not self.split.val:
            return [rows, rows[:0]]
        try:
            parts = train_test_split(
                rows, test_size=self.split.val, stratify=labels, random_state=self.split.seed
            )
        except ValueError as error:
            raise InputError(f"{self.path}: cannot be split by class. {error}") from None
        return [np.sort(part) for part in parts]

    def source(self, sample: dict[str, Any]) -> tuple[np.ndarray, float, bool]:
        # Mapped anew for each clip: the pages of a lasting map would pile up as resident memory.
        clip = np.array(_map_array(self.path)[sample["row"], ..., 0]).transpose(1, 2, 0)
        source = f"{self.path}, clip {sample['row']}"
        if not np.isfinite(clip).all():
            raise InputError(f"{source}: holds NaN or infinity. A missing joint is (0, 0, 0).")
        shown = np.flatnonzero(clip.any((1, 2)))
        if not len(shown):
            raise InputError(f"{source}: is all zero.")
        clip = clip[: shown[-1] + 1]
        points = np.where(clip.any(2, keepdims=True), clip[..., :2], np.nan)
        motion = Motion(
            points, LAYOUTS["body25"].joints, RATE, confidence=clip[..., 2], source=source
        )
        take = prepare(motion, self.spec.layout, refuse=False)
        return self.spec.channels(take), self.task.anchors(take, self.spec)[0], False


@DATASETS.register_module()
class FSJump3DDataset(RecordingDataset):
    """FS-Jump3D: ``Skater_<letter>/<jump>/``, as 17-joint arrays or as the authors' Qualisys JSON.

    Of a recording in both forms, the array is read. The jumps of a combination have no types, so
    they only teach a learned finder where jumps are.

    Args:
        mend_labels: Skater A's Salchow and Toeloop folders hold each other's jumps. Swap their
            labels, if the feet show that in this copy. With ``False`` the folders' names count.
    """

    NAME = "fs_jump3d"
    SPORT = "skating"
    PAGE = "https://github.com/ryota-skating/FS-Jump3D"
    credit = "FS-Jump3D, by Tanaka, Suzuki and Fujii (MMSports 2024), CC BY-NC-SA 4.0."
    CLASSES = JUMPS
    MARKING = Marking(slack=0, one_event=(0, 1))
    COMBINATION = "combination"
    ARRAY: ClassVar[dict[str, Any]] = dict(fps=60, layout="h36m17", units="mm", up="z")

    def __init__(self, mend_labels: bool = True, **kwargs: Any) -> None:
        self.mend_labels = mend_labels
        super().__init__(**kwargs)

    def files(self) -> list[Recording]:
        """Every recording, labelled by its folder. All four skaters turn anticlockwise."""
        labels = {name.replace("_", ""): name for name in JUMPS} | {"comb": self.COMBINATION}
        found = {}
        for path in sorted(self.find("Skater_*/*/*.*"), key=lambda path: path.suffix):
            skater, jump = path.parts[-3:-1]
            if path.suffix in (".json", ".npy") and (label := labels.get(jump.lower())):
                name, options = f"{skater}/{jump}/{path.stem}", self.ARRAY
                options = options if path.suffix == ".npy" else {}
                found[name] = Recording(
                    path, name, (label,), skater, options=options, side=self.task.sport.sides[0]
                )
        if not found:
            raise InputError(f"{self.root} holds no jump as .json or .npy. See {self.PAGE}.")
        files = [found[name] for name in sorted(found)]
        return self._mended(files) if self.mend_labels else files

    def _mended(self, files: list[Recording]) -> list[Recording]:
        swap = {"salchow": "toe_loop", "toe_loop": "salchow"}
        doubted = [r for r in files if r.player == "Skater_A" and r.labels[0] in swap]
        one_of = {r.labels[0]: r for r in doubted}
        if len(one_of) < 2 or self._pick(one_of["toe_loop"]) > self._pick(one_of["salchow"]):
            return files
        return [replace(r, labels=(swap[r.labels[0]],)) if r in doubted else r for r in files]

    def _take(self, recording: Recording) -> Take:
        return prepare(self.read(recording), BODY)

    def _pick(self, recording: Recording) -> float:
        """How far the left foot is lifted before the flight. A toe loop picks with it."""
        take = self._take(recording)
        top = ROTATION.curve(take, BODY).argmax()
        before = slice(max(top - round(0.7 * RATE), 0), top - round(0.3 * RATE))
        left, right = take.points[before, BODY.pair("ankle"), 1].T
        return float(np.max(left - right, initial=-np.inf))

    def find_recordings(self) -> list[Recording]:
        files = self.files()
        singles = [r for r in files if r.labels != (self.COMBINATION,)]
        if self.test_mode or not self.task.learned:
            return singles
        return singles + [self._with_hits(r) for r in files if r.labels == (self.COMBINATION,)]

    def _with_hits(self, recording: Recording) -> Recording:
        peaks = ROTATION.candidates(ROTATION.curve(self._take(recording), BODY))
        hits = tuple(Hit(frame / RATE, JUMPS) for frame in peaks.tolist())
        return replace(recording, labels=JUMPS, hits=hits)

    def _samples(self, recording: Recording, take: Take, marks: Marks) -> Iterator[dict[str, Any]]:
        """Training gets one pause from each recording. A test is of the jumps alone."""
        curve = ROTATION.curve(take, self.spec.layout)
        pauses = ROTATION.pauses(curve, take.tracked, marks.events)
        marks = replace(marks, pauses=pauses[:0] if self.test_mode else pauses, unsure=pauses[:0])
        return super()._samples(recording, take, marks)


@DATASETS.register_module()
class LutzDataset(RecordingDataset):
    """Lutz jumps (Tanaka et al., 2023), from ``lutz_positions.npz`` and ``lutz_labels.csv``.

    A clip is the second before and after the ``event`` frame. The table's labels count, not the
    clips' names. Frame 0 is a T-pose.
    """

    NAME = "lutz"
    SPORT = "skating"
    credit = "JudgeAI-LutzEdge, by Tanaka et al. (MMSports 2023)."
    CLASSES = ("clean_edge", "edge_error")
    FPS = 60
    ORIGIN = "https://github.com/ryota-skating/JudgeAI-LutzEdge (docs/datasets.md has the layout)"

    def find_recordings(self) -> list[Recording]:
        positions = _find(self.root, "lutz_positions.npz", self.ORIGIN)
        table = _find(self.root, "lutz_labels.csv", self.ORIGIN).read_text(encoding="utf-8-sig")
        with np.load(positions) as stored:
            stored_names = set(stored.files)
        recordings = []
        for row in csv.DictReader(table.splitlines()):
            path, labels = Path(row["path"]), (self.CLASSES[int(row["label"])],)
            if path.name not in stored_names:
                print_log(f"{positions} lacks the labelled jump {path.name}.", "current", WARNING)
                continue
            options = dict(key=path.name, event=int(row["event"]))
            recordings.append(
                Recording(positions, path.name, labels, path.parent.name, options=options)
            )
        return recordings

    def read(self, recording: Recording) -> Motion:
        with np.load(recording.path) as stored:
            points, names = stored[recording.name], stored["joint_names"]
        event = min(recording.options["event"], len(points) - 1)
        points = points[max(event - self.FPS, 1) : event + self.FPS]
        return Motion(points, names, self.FPS, "cm", "y", source=recording.name)
