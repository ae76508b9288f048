"""Which sport a model is for, and how its events are found."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from mmtennis.motion.clips import ClipSpec
from mmtennis.motion.take import RATE, Take
from mmtennis.skeletons import Layout
from mmtennis.sports.none import NO_SPORT
from mmtennis.sports.skating import SKATING
from mmtennis.sports.sport import Rule, Sport
from mmtennis.sports.tennis import TENNIS
from mmtennis.utils.errors import InputError

SPORTS = {sport.name: sport for sport in (TENNIS, SKATING, NO_SPORT)}
LEARNED = "learned"


@dataclass(frozen=True)
class Task:
    """Checkpoints carry it, and a dataset's config gives it as ``task``.

    Attributes:
        finder: ``"learned"`` for a model that scores every moment, or the name of one of the
            sport's rules. With ``None`` no event is looked for, and a recording is classified
            whole.
    """

    sport: Sport = TENNIS
    finder: str | None = "wrist_speed"

    @classmethod
    def from_dict(cls, settings: Mapping[str, Any], clip: ClipSpec) -> "Task":
        """By default the sport is tennis, and windows are found by its first rule."""
        if unknown := sorted(set(settings) - {"sport", "finder"}):
            raise InputError(f"task: {unknown[0]!r} is no setting. Choose from sport, finder.")
        if (sport := SPORTS.get(settings.get("sport", TENNIS.name))) is None:
            raise InputError(f"task: sport must be one of {', '.join(SPORTS)}.")
        fitting = [LEARNED] if clip.follow else list(sport.rules)
        fitting = fitting if clip.window and sport.rules else []
        if (finder := settings.get("finder", next(iter(fitting), None))) not in (*fitting, None):
            known = " or ".join([*fitting, "None"])
            raise InputError(f"task: with these clip settings, finder must be {known}.")
        return cls(sport, finder)

    def to_dict(self) -> dict[str, Any]:
        return dict(sport=self.sport.name, finder=self.finder)

    @property
    def learned(self) -> bool:
        return self.finder == LEARNED

    @property
    def rule(self) -> Rule | None:
        """For a learned finder the sport's first, which marks its data and bounds its events."""
        rules = self.sport.rules
        return next(iter(rules.values())) if self.learned else rules.get(self.finder or "")

    def anchors(self, take: Take, clip: ClipSpec) -> np.ndarray:
        """The frames around which to cut a recording of one action, or of repeats of one."""
        last = len(take.points) - 1
        before, after = clip.window or (1, 1)
        # Peaks in 2D are unsure, so a recording that is already one window long is kept as cut.
        is_cut = take.dims == 2 and len(take.points) <= 1.25 * (before + after) * RATE
        if self.rule is None or is_cut:
            return np.array([last * before / (before + after)])
        return self.rule.repeats(self.rule.curve(take, clip.layout), take.tracked)

    def is_mirrored(
        self,
        take: Take,
        layout: Layout,
        peaks: np.ndarray,
        side: str | None = None,
        earlier: float = 0.0,
    ) -> bool:
        """Go by ``side`` if it is given, or by the events at ``peaks`` and ``earlier`` evidence."""
        self.sport.check_side(side)
        if side or self.rule is None:
            return side == self.sport.sides[1]
        return bool(earlier + self.rule.side_evidence(take, layout, peaks).sum() < 0)
