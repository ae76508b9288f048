"""Datasets that are files of labelled recordings, each by a known player."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatch
from logging import WARNING
from pathlib import Path
from typing import Any, ClassVar

from mmengine.logging import print_log

from mmtennis.datasets.base import ClipDataset, Origin, data_root
from mmtennis.datasets.cache import Recording, load_takes
from mmtennis.datasets.marker import Marker, Marking
from mmtennis.datasets.marks import Marks
from mmtennis.io import load_motion
from mmtennis.motion import Motion
from mmtennis.motion.take import RATE, Take
from mmtennis.utils.errors import InputError


class RecordingDataset(ClipDataset):
    """Cuts each recording into samples. Subclasses say which recordings there are.

    Args:
        root: The dataset's folder. By default ``$MMTENNIS_DATA/<NAME>``.
        classes: The labels to keep, in the order of the model's outputs. By default all of
            the dataset's finest ones. ``no_stroke`` adds the time between strokes.
        exclude: Glob patterns for names of recordings to leave out.
        every_class: Stop if one of ``classes`` has no recording here.
        as_background: Use every recording as one without an event, such as another sport's.
    """

    NAME: ClassVar[str]
    CLASSES: ClassVar[tuple[str, ...]] = ()
    TRUSTED: ClassVar[tuple[str, ...]] = ()
    """Of identical files under two labels, the ones whose label is known to be right."""
    PAGE: ClassVar[str] = "its authors"
    MARKING: ClassVar[Marking] = Marking()
    SKIPS: ClassVar[bool] = False
    """Whether recordings that show too little of a body are to be expected, and left out."""
    lifted = False
    """Whether the 3D joints are an estimator's guess from one camera."""

    def __init__(
        self,
        root: str | Path | None = None,
        classes: Sequence[str] | None = None,
        exclude: Sequence[str] = (),
        every_class: bool = True,
        as_background: bool = False,
        **kwargs: Any,
    ) -> None:
        self.root = Path(root).expanduser() if root else data_root(self.NAME)
        self.classes = tuple(map(str, classes or self.CLASSES))
        self.exclude = [exclude] if isinstance(exclude, str) else exclude
        self.every_class, self.as_background = every_class, as_background
        super().__init__(**kwargs)

    def find(self, pattern: str) -> list[Path]:
        """The files at any depth below the root that match. There must be some."""
        if not (paths := sorted(p for p in self.root.resolve().rglob(pattern) if p.name[0] != ".")):
            raise InputError(
                f"{self.root} holds no {pattern}. Get {self.NAME} from {self.PAGE}, and unpack it "
                "anywhere below that folder."
            )
        return paths

    def find_recordings(self) -> list[Recording]:
        raise NotImplementedError

    def read(self, recording: Recording) -> Motion:
        return load_motion(recording.path, **recording.options)

    def load_data_list(self) -> list[dict[str, Any]]:
        found = self.find_recordings()
        if self.as_background:
            found = [replace(r, labels=(self.task.sport.background,), hits=None) for r in found]
        self.recordings = [r for r in found if not any(fnmatch(r.name, p) for p in self.exclude)]
        labels = sorted({label for recording in self.recordings for label in recording.labels})
        self.classes = self.classes or tuple(labels)
        for name in self.classes:
            is_absent = self.every_class and name not in (*labels, self.task.sport.background)
            if is_absent or self.classes.count(name) > 1:
                raise InputError(
                    f"{self.root}: the class {name!r} is listed twice or has no recording. "
                    f"The labels here are {', '.join(labels) or 'none'}."
                )
        if unused := {
            r.labels[0] for r in self.recordings if not set(r.labels) & set(self.classes)
        }:
            print_log(f"Not in classes, so left out: {', '.join(sorted(unused))}", "current")
        takes = load_takes(self.recordings, self.spec.layout, self.read, skips=self.SKIPS)
        if skipped := len(self.recordings) - len(takes):
            print_log(f"{self.NAME}: {skipped} recordings show too little of a body.", "current")
        self.recordings, self.takes = [self.recordings[i] for i in takes], list(takes.values())
        self.players = {self._player(recording) for recording in self.recordings}
        subsets = self.split.assign(self.players)
        dropped = self._drop_duplicates()
        marker = Marker(self.spec, self.task, self.classes, self.MARKING)
        marked = [
            (recording, take, marks)
            for index, (recording, take) in enumerate(zip(self.recordings, self.takes, strict=True))
            if index not in dropped and self.subset in ("all", subsets[self._player(recording)])
            if (marks := marker.mark(recording, take))
        ]
        if self.task.learned and not self.lifted:
            marked = marker.pool_sides(marked)
        return [sample for parts in marked for sample in self._samples(*parts)]

    def _player(self, recording: Recording) -> str:
        return f"{self.NAME}/{recording.player}"

    def _drop_duplicates(self) -> set[int]:
        """Keep one of each set of identical recordings, or none if their labels disagree."""
        by_content = defaultdict(list)
        for index, take in enumerate(self.takes):
            by_content[hashlib.blake2b(take.points.tobytes()).digest()].append(index)
        dropped = set()
        self.duplicates = []
        for group in (group for group in by_content.values() if len(group) > 1):
            names = [self.recordings[index].name for index in group]
            agree = len({self.recordings[index].labels for index in group}) == 1
            kept = [i for i in group if agree or self.recordings[i].name in self.TRUSTED][:1]
            dropped |= set(group) - set(kept)
            outcome = self.recordings[kept[0]].name if kept else "none, since their labels differ"
            self.duplicates.append(f"{' and '.join(names)} are identical: keeping {outcome}.")
            print_log(self.duplicates[-1], "current", WARNING)
        return dropped

    def _samples(self, recording: Recording, take: Take, marks: Marks) -> Iterator[dict[str, Any]]:
        background, name = self.task.sport.background, f"{self.NAME}/{recording.name}"
        anchors = [
            (f"{name} ({labels[0]})" if recording.hits else name, frame, labels)
            for frame, labels in zip(marks.events, marks.labels, strict=True)
        ]
        if background in self.classes or (self.task.learned and not self.test_mode):
            title = f"{name} (pauses)" if anchors or recording.hits else name
            anchors += [(title, frame, (background,)) for frame in marks.pauses]
        shared = dict(
            file=f"{recording.path} {recording.options or ''}".strip(),
            channels=self.spec.channels(take),
            mirrored=marks.usual < 0.5,
            marks=marks,
            dims=take.dims,
            lifted=self.lifted,
        )
        for title, frame, labels in anchors:
            origin = Origin(title, self._player(recording), recording.span[0] + frame / RATE)
            label = self.classes.index(labels[0]) if labels[0] in self.classes else None
            yield dict(shared, origin=origin, label=label, allowed=labels, anchor=float(frame))
