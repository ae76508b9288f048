"""An event as results store it, and how a user's corrections follow it from run to run."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

SAME_EVENT = 0.5
"""Seconds within which two peaks are one event. Models differ by a few tenths, and one player's
events are about a second apart at least."""
_OWN_FIELDS = ("start", "peak", "end", "label", "player")


@dataclass(frozen=True)
class Entry:
    """One event of stored results, after the user's corrections. Times are in seconds.

    Attributes:
        side: The racket hand, or the sport's like.
        found_as: The model's label, or ``None`` if the model did not find the event.
        edited: The fields that the user set, which no model may change.
        notes: The cells of columns that the user added to the table.
        details: The rest of what the model said and what was measured, as in the JSON.
    """

    player: str
    peak: float
    label: str
    start: float | None = None
    end: float | None = None
    side: str | None = None
    found_as: str | None = None
    edited: tuple[str, ...] = ()
    deleted: bool = False
    notes: Mapping[str, str] = field(default_factory=dict)
    details: Mapping[str, Any] = field(default_factory=dict, repr=False)

    @property
    def correction(self) -> str | None:
        """``"deleted"``, ``"added"`` or ``"changed"``; ``None`` if it is as the model left it."""
        if self.deleted:
            return "deleted"
        return "added" if self.found_as is None else "changed" if self.edited else None

    @property
    def is_touched(self) -> bool:
        """Whether it holds any of the user's work."""
        return bool(self.correction or self.notes)

    @property
    def measures(self) -> Mapping[str, float | None]:
        """Version 1 of the format has its one measure beside the label."""
        return self.details.get("measures") or {"wrist_speed": self.details.get("wrist_speed")}

    @property
    def moment(self) -> float:
        """The time of contact, or else the peak."""
        contact = self.details.get("contact")
        return self.peak if contact is None else contact

    def edit(self, **values: Any) -> "Entry":
        """This event, listed, with those fields set by the user."""
        edited = tuple(dict.fromkeys([*self.edited, *values]))
        return replace(self, **values, edited=edited, deleted=False)

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any], side_field: str, player: str) -> "Entry":
        """``player`` stands in where the event names none."""
        details = {"player": player, **stored}
        own = {key: details.pop(key, None) for key in _OWN_FIELDS}
        own.update(peak=float(own["peak"]), side=details.pop(side_field, None))
        return cls(
            **own,
            found_as=details.pop("found_as", own["label"]),
            edited=tuple(details.pop("edited", ())),
            deleted=details.pop("correction", None) == "deleted",
            notes=details.pop("notes", {}),
            details=details,
        )

    def to_dict(self, side_field: str) -> dict[str, Any]:
        stored = {key: getattr(self, key) for key in _OWN_FIELDS}
        stored |= {side_field: self.side, **self.details, "correction": self.correction}
        if self.is_touched:
            stored |= dict(found_as=self.found_as, edited=self.edited, notes=self.notes)
        return stored


def pair_up(
    times: Sequence[float], entries: Sequence[Entry], fits: Callable[[int, Entry], bool]
) -> dict[int, int]:
    """For the index of each time that has one, the index of its entry. ``entries`` are in order.

    The nearest pairs come first, so that an added event never takes an untouched one's partner.
    """
    peaks = [entry.peak for entry in entries]
    near = sorted(
        (abs(peaks[index] - time), entries[index].deleted, number, index)
        for number, time in enumerate(times)
        for index in range(
            bisect_left(peaks, time - SAME_EVENT), bisect_right(peaks, time + SAME_EVENT)
        )
        if fits(number, entries[index])
    )
    pairs: dict[int, int] = {}
    taken = set()
    for *_, number, index in near:
        if number not in pairs and index not in taken:
            pairs[number] = index
            taken.add(index)
    return pairs


def in_order(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: entry.peak)


def carry(earlier: Sequence[Entry], found: Sequence[Entry]) -> list[Entry]:
    """``found``, with the corrections among an ``earlier`` run's events.

    One whose event is not found now is kept: as an added event, or as a deletion that waits.
    """
    entries = in_order(found)
    pairs = pair_up(
        [entry.peak for entry in earlier],
        entries,
        lambda number, entry: entry.player == earlier[number].player,
    )
    for number, old in enumerate(earlier):
        if not old.is_touched:
            continue
        if number in pairs:
            new = entries[pairs[number]]
            edited = new.edit(**{key: getattr(old, key) for key in old.edited})
            entries[pairs[number]] = replace(edited, deleted=old.deleted, notes=old.notes)
        else:
            kept = old if old.deleted else old.edit(label=old.label)
            side = old.side if "side" in old.edited else None  # or the player's, as found now
            entries.append(replace(kept, side=side, found_as=None, details={}))
    return in_order(entries)


def set_label(entries: list[Entry], player: str, peak: float, label: str | None) -> None:
    """Relabel or add the player's event at ``peak``, or delete it if ``label`` is ``None``."""
    pairs = pair_up([peak], entries, lambda _, entry: entry.player == player)
    entry = entries.pop(pairs[0]) if pairs else Entry(player, peak, label or "")
    if entry.found_as is None and entry.deleted:
        entry = replace(entry, peak=peak, start=None, end=None)
    entries[:] = in_order(
        [*entries, entry.edit(label=label) if label else replace(entry, deleted=True)]
    )
