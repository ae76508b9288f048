"""Which results belong to a recording, what new ones are called, and whose and when they are."""

import datetime
import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from mmtennis.io.results import OVERVIEW, Results, read_uncorrected, results_file
from mmtennis.utils.errors import InputError
from mmtennis.utils.files import readable, short_stem

SAMPLE_BYTES = 1 << 20
SAME_LENGTH = 0.1
"""Seconds by which two exports of one recording may differ."""
_DATE = re.compile(r"(?<!\d)(20\d\d)[-_. ]?([01]\d)[-_. ]?([0-3]\d)(?!\d)")
_TRACK_ID = re.compile(r"(p|id|person|player|track|subject|skeleton)?[\W_]*\d*", re.IGNORECASE)
_NOT_A_NAME = re.compile(
    r"\d*(week|wk|day|month|session|lesson|take|trial|set|part|clip|cam|img|vid|video|dsc|mov|pxl"
    r"|gopr|g[hx]|practice|training|drill|rally|match|game|test|recording|result|data|pose"
    r"|keypoint|before|after|old|new|copy|simulated|download|desktop|document|tmp|[23]d)?s?\d*"
)


def fingerprint(path: Path) -> str:
    """Tells recordings apart without reading gigabytes: by the size, the start and the end."""
    files = sorted(filter(Path.is_file, path.iterdir())) if path.is_dir() else [path]
    digest = hashlib.sha256(str(len(files)).encode())
    for name in filter(Path.is_file, files[:1] + files[1:][-1:]):
        with name.open("rb") as file:
            size = name.stat().st_size
            digest.update(str(size).encode() + file.read(SAMPLE_BYTES))
            file.seek(max(size - SAMPLE_BYTES, 0))
            digest.update(file.read())
    return digest.hexdigest()[:16]


def short_digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def same_length(old: Results, new: Results) -> bool:
    """In seconds or in frames, since a rerun may set the rate right."""
    before, now = (results.info["duration"] for results in (old, new))
    frames = before * old.info["fps"] - now * new.info["fps"]
    return bool(abs(before - now) < SAME_LENGTH or abs(frames) < 1.5)


def same_content(old: Results, new: Results) -> bool:
    stored = old.info.get("recording", {}).get("fingerprint")
    return bool(stored == new.info["recording"]["fingerprint"])


def _is_earlier_run(old: Results, new: Results) -> bool:
    """Whether ``old`` is of the file that ``new`` is of, which may have moved since."""
    source, person = new.recording, new.info["recording"]["person"]
    is_here, is_gone = old.recording == source, not old.recording.exists()
    if "recording" in old.info:
        is_same = is_here or (is_gone and same_content(old, new))
        return is_same and old.info["recording"]["person"] == person
    # Version 1 has a digest of the full path and the person, and the path as it was typed.
    if old.info["mmtennis_input"] == short_digest(source, person):
        return True
    is_alone = person is None and len(new.players) + len(new.info["bystanders"]) == 1
    is_named_so = Path(old.info["source"]).name == source.name
    return is_alone and is_named_so and (is_here or is_gone) and same_length(old, new)


def earlier_runs(new: Results) -> list[Path]:
    """The results in ``new``'s folder that are of its file, those of its very content first."""
    folder, stem = new.path.parent, short_stem(new.recording.stem)[:100]
    found = []
    for path in sorted(folder.glob("*.json")):
        if stem in path.name and results_file(path):
            with suppress(InputError):  # what cannot be read is nobody's, and is left alone
                if _is_earlier_run(old := read_uncorrected(path), new):
                    found.append((not same_content(old, new), not same_length(old, new), path))
    return [path for *_, path in sorted(found)]


def distinct_names(paths: Sequence[Path]) -> list[str]:
    """Each path from the folder that all share: ``week1/ann.bvh`` and ``week2/ann.bvh``."""
    shared = os.path.commonpath([path.parent for path in paths]) if paths else ""
    return [readable(path.relative_to(shared).as_posix()) for path in paths]


def side_names(first: Path, second: Path) -> tuple[str, str]:
    """What to call two files or folders that are compared, without suffixes if those can go."""
    paths = [first.resolve(), second.resolve()]
    bare = [path.with_suffix("") if path.is_file() else path for path in paths]
    a, b = distinct_names(bare if bare[0] != bare[1] else paths)
    return a, b


def recording_names(members: Sequence[Results]) -> list[str]:
    """What to call each one's recording among the others."""
    return distinct_names([results.recording for results in members])


def _stems(source: Path, namesakes: Iterable[Path]) -> Iterator[str]:
    """Names for the results, after the folders that tell ``source`` from its namesakes."""
    others = {path.parent for path in namesakes} - {source.parent}
    folders: list[str] = []
    for parent in source.parents if others else ():
        folders.insert(0, parent.name)
        if not (others := {other.parent for other in others if other.name == parent.name}):
            break
    stem = short_stem("-".join([*(folder[:30] for folder in folders[-3:]), source.stem]))
    yield stem
    yield from (f"{stem}-{number}" for number in count(2))


def free_name(folder: Path, source: Path, batch: Sequence[Path]) -> Path:
    """The JSON file for the first results of ``source``, under a name that overwrites nothing."""
    stem = source.stem.casefold()  # some file systems ignore case
    namesakes = [path.resolve() for path in batch if path.stem.casefold() == stem]
    for path in folder.glob("*.json"):
        if path.stem.casefold().endswith(stem) and results_file(path):
            with suppress(InputError):
                namesakes.append(read_uncorrected(path).recording)
    namesakes = [path for path in namesakes if path.stem.casefold() == stem]
    taken = {path.name.casefold() for path in folder.glob("*")} | {f"{OVERVIEW}.html"}
    suffixes = (".json", ".csv", ".html", ".player1.npz")
    return next(
        folder / f"{name}.json"
        for name in _stems(source, namesakes)
        if not any(f"{name}{suffix}".casefold() in taken for suffix in suffixes)
    )


def date_of(source: Path, filmed: str | None = None) -> str | None:
    """The date in the file's or its folder's name, or when it was filmed, or last changed."""
    for name in (source.name, source.parent.name):
        if found := _DATE.search(name):
            with suppress(ValueError):
                return datetime.date(*map(int, found.groups())).isoformat()
    if filmed or not source.exists():
        return filmed[:10] if filmed else None
    return datetime.date.fromtimestamp(source.stat().st_mtime).isoformat()


def _name_in(text: str, results: Results) -> str:
    """As in datasets, up to ``_``: but past dates, numbers, labels and words like ``week``."""
    text = re.sub(r"\b(player|subject)[-_ ](?=\d)", r"\1", _DATE.sub(" ", text), flags=re.I)
    sport = results.sport
    usual = "_".join([sport.name, sport.noun, *results.info["labels"]]).split("_")
    for part in text.casefold().split("_"):
        words = (word for word in re.findall(r"\w+", part) if not _NOT_A_NAME.fullmatch(word))
        if name := " ".join(word for word in words if word.rstrip("s0123456789") not in usual):
            return name.title()
    return ""


def who(results: Results, player: str) -> str | None:
    """Who a player is across recordings: as the user says, or the file, or else its name."""
    if (called := results.called(player)) != player or not _TRACK_ID.fullmatch(player):
        return called
    if len(results.players) > 1:
        return None
    typed = Path(readable(results.info["source"]))
    names = (_name_in(part, results) for part in [typed.stem, *reversed(typed.parts[-3:-1])])
    return next(filter(None, names), None)


def title_of(results: Results, player: str) -> str:
    """How pages name a player."""
    numbered = f"Player {player}" if player.isdecimal() else player
    return who(results, player) or ("Unnamed" if len(results.players) == 1 else numbered)


def natural(text: str) -> list[str | int]:
    """A sort key that puts ``week2`` before ``week10``."""
    return [int(part) if part.isdecimal() else part.casefold() for part in re.split(r"(\d+)", text)]
