"""What every checkpoint, zoo model and ONNX export says about itself, as plain data."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from mmtennis.motion.clips import ClipSpec
from mmtennis.sports import Task
from mmtennis.utils.errors import InputError

FORMAT_VERSION = 2
KEY = "mmtennis"
"""Where a file's metadata holds it."""


@dataclass(frozen=True)
class ModelInfo:
    """All that is needed beside the weights.

    Attributes:
        model: The config of the recognizer.
        players: Everyone whom the weights were trained on, fine-tuning included.
        temperature: What the logits are divided by, so that confidence matches accuracy.
        task: The sport, and how events are found.
        imports: The user's modules that the config named. They are told, and never imported.
    """

    model: Mapping[str, Any]
    clip: ClipSpec
    labels: tuple[str, ...]
    players: tuple[str, ...]
    temperature: float = 1.0
    task: Task = field(default_factory=Task)
    imports: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        lists = {key: list(getattr(self, key)) for key in ("labels", "players", "imports")}
        return {
            "format_version": FORMAT_VERSION,
            **vars(self),
            **lists,
            "clip": self.clip.to_dict(),
            "task": self.task.to_dict(),
        }

    def to_json(self) -> str:
        return json.dumps(self.to_dict())

    @classmethod
    def read(cls, metadata: Mapping[str, Any] | None, source: object) -> "ModelInfo":
        """Find it in the ``metadata`` of the file ``source``, as a dict or as JSON."""
        if not metadata or KEY not in metadata:
            raise InputError(
                f"{source}: does not say its joints and labels. "
                "Use a model that was trained with an mmtennis config and dataset."
            )
        try:
            data = json.loads(metadata[KEY]) if isinstance(metadata[KEY], str) else metadata[KEY]
            if data["format_version"] > FORMAT_VERSION:
                raise InputError("it was written by a newer mmtennis; upgrade to read it")
            # Version 1 has no task, level or mirror. Their defaults are what it did.
            clip = ClipSpec.from_dict(data["clip"])
            return cls(
                dict(data["model"]),
                clip,
                tuple(map(str, data["labels"])),
                tuple(map(str, data["players"])),
                float(data.get("temperature", 1.0)),
                Task.from_dict(data.get("task", {} if clip.window else dict(sport="none")), clip),
                tuple(map(str, data.get("imports", ()))),
            )
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{source}: its metadata cannot be read ({error}).") from None
