"""Get BlazePose's two networks: from a folder of the user's, or once from their publisher."""

import os
from dataclasses import dataclass
from pathlib import Path

from mmtennis.utils.errors import InputError
from mmtennis.utils.files import atomic, cache_dir, fetch, sha256

FOLDER_VARIABLE = "MMTENNIS_POSE_MODELS"
HOST = "https://storage.googleapis.com/mediapipe-assets"


@dataclass(frozen=True)
class Network:
    """A file as MediaPipe's ``third_party/external_files.bzl`` lists it."""

    name: str
    generation: int
    digest: str

    def path(self) -> Path:
        """The file, verified, and downloaded into the cache if need be."""
        if folder := os.environ.get(FOLDER_VARIABLE):
            path = Path(folder, self.name).expanduser()
            if not self.is_at(path):
                raise InputError(
                    f"{path} is missing or fails its checksum. "
                    f"Get it from {self.url}, or unset {FOLDER_VARIABLE} to have it downloaded."
                )
            return path
        path = cache_dir() / "pose_models" / self.name
        if not self.is_at(path):
            self._download(path)
        return path

    @property
    def url(self) -> str:
        return f"{HOST}/{self.name}?generation={self.generation}"

    def is_at(self, path: Path) -> bool:
        return path.is_file() and sha256(path) == self.digest

    def _download(self, path: Path) -> None:
        try:
            if os.environ.get("MMTENNIS_OFFLINE"):
                raise InputError("MMTENNIS_OFFLINE is set")
            with atomic(path) as temporary:
                fetch(self.url, temporary)
                if not self.is_at(temporary):
                    raise InputError("it fails its checksum")
        except (OSError, InputError) as error:
            cause = error if isinstance(error, InputError) else type(error).__name__
            raise InputError(
                f"video needs the pose network {self.name}, and downloading it failed ({cause}). "
                f"Get it from {self.url} and name its folder in {FOLDER_VARIABLE}."
            ) from None


DETECTOR = Network(
    "pose_detection.tflite",
    1678737489600422,
    "9ba9dd3d42efaaba86b4ff0122b06f29c4122e756b329d89dca1e297fd8f866c",
)
LANDMARKS = Network(
    "pose_landmark_full.tflite",
    1661875894245786,
    "e9a5c5cb17f736fafd4c2ec1da3b3d331d6edbe8a0d32395855aeb2cdfd64b9f",
)
