"""Divide players between training, validation and testing."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from mmtennis.utils.errors import InputError

SUBSETS = ("train", "val", "test")


@dataclass(frozen=True)
class Split:
    """Which players are held out. The default is the paper's 70/15/15.

    Attributes:
        val: A share of all players, or their names.
        test: The same. With ``folds``, fold number ``fold`` is the test set instead.
    """

    val: float | Sequence[str] = 0.15
    test: float | Sequence[str] = 0.15
    seed: int = 0
    folds: int | None = None
    fold: int = 0

    @classmethod
    def from_dict(cls, settings: Mapping[str, Any] | None) -> "Split":
        names = [field.name for field in fields(cls)]
        if unknown := sorted(set(settings or {}) - set(names)):
            raise InputError(
                f"split: {unknown[0]!r} is no setting. Choose from {', '.join(names)}."
            )
        split = cls(**(settings or {}))
        drawn = split.folds or any(isinstance(s, float) and s for s in (split.val, split.test))
        if split.seed and split.names_players and not drawn:
            raise InputError("split: the players are named, so seed does nothing. Give shares.")
        return split

    @property
    def names_players(self) -> bool:
        return not all(isinstance(part, int | float) for part in (self.val, self.test))

    def assign(self, players: Iterable[str], *, every_fold: bool = True) -> dict[str, str]:
        """Each player's subset. A named player matches with or without its ``dataset/`` prefix."""
        everyone = sorted(set(players))
        free = [everyone[i] for i in np.random.default_rng(self.seed).permutation(len(everyone))]
        wanted = {"test": self.test, "val": self.val}
        if self.folds is not None:
            if not 0 <= self.fold < self.folds or (every_fold and self.folds > len(everyone)):
                raise InputError(
                    f"split: fold {self.fold} of {self.folds} does not fit {len(everyone)} players."
                )
            wanted["test"] = free[self.fold :: self.folds]
        subsets: dict[str, str] = {}
        for subset, names in wanted.items():
            if not isinstance(names, int | float):
                for name in [names] if isinstance(names, str) else names:
                    if subsets.setdefault(_find(str(name), everyone), subset) != subset:
                        raise InputError(f"split: {name} is in both val and test.")
        for subset, share in wanted.items():
            if isinstance(share, int | float) and share:
                if not 0 < share <= 1:
                    raise InputError(f"split: {subset} must be a share from 0 to 1, not {share}.")
                count = max(round(share * len(everyone)), 1)
                subsets |= dict.fromkeys([p for p in free if p not in subsets][:count], subset)
        return {player: subsets.get(player, "train") for player in everyone}


def _find(name: str, players: Sequence[str]) -> str:
    for player in players:
        if name in (player, player.partition("/")[2]):
            return player
    raise InputError(f"split: there is no player {name!r}. The players are {', '.join(players)}.")
