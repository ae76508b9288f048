"""Datasets that are files of labelled recordings, each by a known player."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from logging import WARNING
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from mmengine.logging import print_log

from mmtennis.datasets.base import ClipDataset, Origin, data_root
from mmtennis.datasets.cache import Recording, load_takes, part_of
from mmtennis.io import load_motion
from mmtennis.motion import Motion
from mmtennis.motion.take import RATE, Take
from mmtennis.sports.sport import Rule
from mmtennis.utils.errors import InputError

CLEARANCE = 0.25
"""Seconds beside a labelled row that may still belong to its action."""


class RecordingDataset(ClipDataset):
    """Cuts each recording into samples. Subclasses say which recordings there are.

    Args:
        root: The dataset's folder. By default ``$MMTENNIS_DATA/<NAME>``.
        classes: The labels to keep, in the order of the model's outputs. By default all of
            the dataset's finest ones. ``no_stroke`` adds the time between strokes.
        exclude: Glob patterns for names of recordings to leave out.
    """

    NAME: ClassVar[str]
    CLASSES: ClassVar[tuple[str, ...]] = ()
    TRUSTED: ClassVar[tuple[str, ...]] = ()
    """Of identical files under two labels, the ones whose label is known to be right."""

    def __init__(
        self,
        root: str | Path | None = None,
        classes: Sequence[str] | None = None,
        exclude: Sequence[str] = (),
        **kwargs: Any,
    ) -> None:
        self.root = Path(root).expanduser() if root else data_root(self.NAME)
        self.classes = tuple(map(str, classes or self.CLASSES))
        self.exclude = [exclude] if isinstance(exclude, str) else exclude
        super().__init__(**kwargs)

    def find_recordings(self) -> list[Recording]:
        raise NotImplementedError

    def read(self, recording: Recording) -> Motion:
        return load_motion(recording.path, **recording.options)

    def load_data_list(self) -> list[dict[str, Any]]:
        found = self.find_recordings()
        self.recordings = [r for r in found if not any(fnmatch(r.name, p) for p in self.exclude)]
        labels = sorted({label for recording in self.recordings for label in recording.labels})
        self.classes = self.classes or tuple(labels)
        for name in self.classes:
            if name not in (*labels, self.task.sport.background) or self.classes.count(name) > 1:
                raise InputError(
                    f"{self.root}: the class {name!r} is listed twice or has no recording. "
                    f"The labels here are {', '.join(labels) or 'none'}."
                )
        if unused := {
            r.labels[0] for r in self.recordings if not set(r.labels) & set(self.classes)
        }:
            print_log(f"Not in classes, so left out: {', '.join(sorted(unused))}", "current")
        self.takes = load_takes(self.recordings, self.spec.layout, self.read)
        self.players = {self._player(recording) for recording in self.recordings}
        subsets = self.split.assign(self.players)
        dropped = self._drop_duplicates()
        return [
            sample
            for index, (recording, take) in enumerate(zip(self.recordings, self.takes, strict=True))
            if index not in dropped and self.subset in ("all", subsets[self._player(recording)])
            for sample in self._samples(recording, take)
        ]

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

    def _between(self, rule: Rule, take: Take, gap: range) -> np.ndarray:
        """Frames in a gap between labelled rows: all that analysis would propose, or its middle."""
        clear = gap[round(CLEARANCE * RATE) : -round(CLEARANCE * RATE)]
        proposed = rule.candidates(rule.curve(take, self.spec.layout))
        frames = proposed[(proposed >= clear.start) & (proposed < clear.stop)]
        if not len(frames) and len(clear):
            frames = np.array([min(clear[len(clear) // 2], len(take.points) - 1)])
        return frames[take.tracked[frames]]

    def _samples(self, recording: Recording, take: Take) -> Iterator[dict[str, Any]]:
        label = next((name for name in recording.labels if name in self.classes), None)
        if label is None:
            return
        spec, name = self.spec, f"{self.NAME}/{recording.name}"
        offset = recording.span[0]
        first = min(round(((recording.start or 0) - offset) * RATE), len(take.points) - 2)
        last = None if recording.end is None else round((recording.end - offset) * RATE)
        own = part_of(take, slice(first, None if last is None else max(last + 1, first + 2)))
        anchors = self.task.anchors(own, spec)
        groups = [(name, label, first + anchors)]
        mirrored = self.task.is_mirrored(take, spec.layout, first + anchors)
        rule, background = self.task.rule, self.task.sport.background
        if rule and background in self.classes:
            if label != background:
                pauses = rule.pauses(rule.curve(own, spec.layout), own.tracked, anchors)
                groups.append((f"{name} (pauses)", background, first + pauses))
            if last and recording.quiet_until:
                gap = range(last, round((recording.quiet_until - offset) * RATE))
                groups.append((f"{name} (after)", background, self._between(rule, take, gap)))
        channels = spec.channels(take)
        for name, label, frames in groups:
            for anchor in map(float, frames):
                time = offset + anchor / RATE
                yield dict(
                    origin=Origin(name, self._player(recording), time),
                    file=f"{recording.path} {recording.options or ''}".strip(),
                    label=self.classes.index(label),
                    channels=channels,
                    anchor=anchor,
                    mirrored=mirrored,
                )
