"""Read JSON piece by piece. Parsed whole, an hour of poses takes several times its size."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

from mmtennis.utils.errors import InputError

MAX_PIECE = 1 << 28  # characters
_CHUNK = 1 << 20
_SPACE = re.compile(r"\s*")
_decode = json.JSONDecoder().raw_decode  # unlike ijson, it takes the NaN that Python writes


class _Stream:
    def __init__(self, file: TextIO) -> None:
        self.file, self.text, self.at, self.passed = file, "", 0, 0

    def _extend(self) -> bool:
        if len(self.text) - self.at > MAX_PIECE:
            raise InputError(f"is damaged, or has an entry past the limit of {MAX_PIECE >> 20} MB.")
        if more := self.file.read(max(_CHUNK, len(self.text) - self.at)):
            self.text, self.at, self.passed = self.text[self.at :] + more, 0, self.passed + self.at
        return bool(more)

    def fault(self, at: int) -> InputError:
        place = f"character {self.passed + at:,}"
        return InputError(f"is cut off or is not JSON (at {place}). Export it again.")

    def peek(self) -> str:
        """The next character that is not white space, or nothing at the end."""
        while True:
            space = _SPACE.match(self.text, self.at)
            self.at = space.end() if space else self.at
            if self.at < len(self.text) or not self._extend():
                return self.text[self.at : self.at + 1]

    def take(self, allowed: str) -> str:
        if not (found := self.peek()) or found not in allowed:
            raise self.fault(self.at)
        self.at += 1
        return found

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _decode(self.text, self.at)
            except (ValueError, RecursionError) as error:
                if isinstance(error, RecursionError) or not self._extend():
                    raise self.fault(getattr(error, "pos", self.at)) from None
                continue
            if len(self.text) - end > 32 or not self._extend():  # a number may go on in the next
                self.at = end
                return value

    def each(self, brackets: str) -> Iterator[None]:
        """Stop at each entry of a list or an object, for the caller to read it."""
        self.take(brackets[0])
        if self.peek() == brackets[1]:
            self.at += 1
            return
        yield
        while self.take("," + brackets[1]) == ",":
            yield

    def items(self) -> Iterator[Any]:
        return (self.value() for _ in self.each("[]"))


def entries(path: Path) -> Iterator[tuple[str, Any]]:
    """The keys and values of a file's object, with each list as an iterator over its items.

    A file that is a list, or that has one value a line, gives one entry with an empty key.
    """
    with path.open("rb") as start:
        encoding = json.detect_encoding(start.read(4))  # as json.loads does
    with path.open(encoding=encoding) as file:
        stream = _Stream(file)
        if path.suffix.lower() == ".jsonl":
            yield "", (stream.value() for _ in iter(stream.peek, ""))
        elif stream.peek() == "[":
            yield "", stream.items()
        else:
            for _ in stream.each("{}"):
                key = str(stream.value())
                stream.take(":")
                yield key, (value := stream.items() if stream.peek() == "[" else stream.value())
                for _ in value if isinstance(value, Iterator) else ():  # what the caller left
                    pass
        if stream.peek():
            raise InputError(
                "goes on after its JSON ends. If each line is a frame, call it .jsonl."
            )


def parse(path: Path) -> Any:
    """A small file, whole."""
    try:
        return json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"is cut off or is not JSON ({error}). Export it again.") from None
