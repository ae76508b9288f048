"""The three public tennis datasets, read as their authors publish them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar

from mmaction.registry import DATASETS

from mmtennis.datasets.cache import Recording
from mmtennis.datasets.download import download
from mmtennis.datasets.marker import Marking
from mmtennis.datasets.recordings import RecordingDataset
from mmtennis.sports.tennis.labels import SLICE, STROKES
from mmtennis.utils.errors import InputError


class PublicDataset(RecordingDataset):
    """A dataset that is downloaded if its folder holds none of it.

    Args:
        urls: Zip archives to fetch in place of the authors'.
    """

    SPORT = "tennis"
    URLS: ClassVar[Sequence[str]]
    FILES_URL: ClassVar[str | None] = None
    """Where the needed files lie one by one, if the archive holds much else."""
    SOME_URLS_ARE_ABSENT = False

    def __init__(self, urls: Sequence[str] | None = None, **kwargs: Any) -> None:
        self.urls, self.files_url = (urls, None) if urls else (self.URLS, self.FILES_URL)
        super().__init__(**kwargs)

    def recognise(self, paths: list[Path]) -> Iterator[Recording]:
        """The recordings among ``paths``."""
        raise NotImplementedError

    def _scan(self) -> list[Recording]:
        paths = [
            path
            for path in sorted(self.root.rglob("*.*"))
            if not any(part.startswith(".") for part in path.relative_to(self.root).parts)
        ]
        return sorted(self.recognise(paths), key=lambda recording: recording.name)

    def find_recordings(self) -> list[Recording]:
        if not self._scan():
            download(
                self.NAME,
                self.urls,
                self.root,
                self.PAGE,
                optional=self.SOME_URLS_ARE_ABSENT,
                files_url=self.files_url,
            )
        if not (recordings := self._scan()):
            raise InputError(f"{self.root} holds no {self.NAME} file. Get them from {self.PAGE}.")
        return recordings


@DATASETS.register_module()
class TennisMoCapDataset(PublicDataset):
    """Tennis-MoCap (Pulgarin-Giraldo et al., 2017): BVH takes named ``<player>_<stroke>...``.

    The names give the labels. ``labels.csv`` is not read: it lists files that do not exist.
    """

    NAME = "tennis_mocap"
    credit = (
        "Tennis-MoCap, by Pulgarin-Giraldo, Alvarez-Meza, Melo-Betancourt, Ramos-Bermudez and "
        "Castellanos-Dominguez (LNCS 10125, 2017), CC BY-SA 3.0."
    )
    PAGE = "https://github.com/jdpulgarin/Tennis-MoCap"
    URLS = (f"{PAGE}/archive/9af88bb4df4e78b22127719744fdca993ced2733.zip",)
    CLASSES = STROKES
    MARKING = Marking(slack=0)
    # jsgiraldo_VDerecha.bvh has the same bytes, and models of other players see backhand volleys.
    TRUSTED = ("jsgiraldo_VReves.bvh",)
    SPANISH = ("derecha", "reves", "vderecha", "vreves", "servicio", "remate")

    def recognise(self, paths: list[Path]) -> Iterator[Recording]:
        for path in paths:
            if match := re.fullmatch(
                rf"([^_]+)_({'|'.join(self.SPANISH)}).*\.bvh", path.name.lower()
            ):
                yield Recording(path, path.name, (STROKES[self.SPANISH.index(match[2])],), match[1])


@DATASETS.register_module()
class THETISDataset(PublicDataset):
    """THETIS (Gourgari et al., 2013): Kinect joints in ``ONI_<GROUP>/<class>/pN.txt``."""

    NAME = "thetis"
    MARKING = Marking(slack=0.27, complete=False)  # a Kinect's jitter hides and moves peaks
    credit = (
        "THETIS, by Gourgari et al. (CVPR Workshops 2013), as the joint files of "
        "github.com/WanneWisse/Tennis-Action-Recognition, which state no licence."
    )
    PAGE = "https://github.com/WanneWisse/Tennis-Action-Recognition"
    COMMIT = "ef5d24d7cb94caee321d4fb3703e5ed7330f8f56"
    URLS = (f"{PAGE}/archive/{COMMIT}.zip",)
    FILES_URL = f"https://raw.githubusercontent.com/WanneWisse/Tennis-Action-Recognition/{COMMIT}"
    FOLDERS: ClassVar[dict[str, tuple[str, ...]]] = {
        "forehandflat": ("forehand_flat", "forehand"),
        "forehandopen": ("forehand_open_stance", "forehand"),
        "forslice": ("forehand_slice", "forehand"),
        "backhand": ("backhand_one_hand", "backhand"),
        "backhand2hands": ("backhand_two_hands", "backhand"),
        "backhandslice": ("backhand_slice", SLICE, "backhand"),
        "volley": ("forehand_volley",),
        "volleybackhand": ("backhand_volley",),
        "serviceflat": ("serve_flat", "serve"),
        "servicekick": ("serve_kick", "serve"),
        "serviceslice": ("serve_slice", "serve"),
        "smash": ("smash",),
    }
    CLASSES = tuple(labels[0] for labels in FOLDERS.values())

    def recognise(self, paths: list[Path]) -> Iterator[Recording]:
        # Beside the normal recordings, a copy may hold variants of them under the same names.
        for path in [path for path in paths if "normal_oniFiles" in path.parts] or paths:
            name = "/".join(path.parts[-3:])
            match = re.fullmatch(r"oni_(amateur|expert)s/(\w+)/(p\d+)\.txt", name.lower())
            if match and match[2] in self.FOLDERS:
                yield Recording(path, name, self.FOLDERS[match[2]], f"{match[1]}_{match[3]}")


@DATASETS.register_module()
class Tennis3DDataset(PublicDataset):
    """3DTennisDS: Vicon trials named ``tp<N>_<code>_...``."""

    NAME = "3dtennis"
    credit = "3DTennisDS (tennisdb.cs.pollub.pl), which asks for attribution."
    PAGE = "https://tennisdb.cs.pollub.pl"
    CODES: ClassVar[dict[str, tuple[str, ...]]] = {
        "fh": ("forehand_without_ball", "forehand"),
        "fhb": ("forehand_with_ball", "forehand"),
        "bh": ("backhand_without_ball", "backhand"),
        "bhb": ("backhand_with_ball", "backhand"),
        "fhvb": ("forehand_volley",),
        "bhvb": ("backhand_volley",),
    }
    CLASSES = tuple(labels[0] for labels in CODES.values())
    URLS = tuple(
        f"https://tennisdb.cs.pollub.pl/wp-content/uploads/2022/12/tp{player}_{code}.zip"
        for code in CODES
        for player in range(1, 12)
    )
    SOME_URLS_ARE_ABSENT = True

    def recognise(self, paths: list[Path]) -> Iterator[Recording]:
        as_c3d = {path.stem.lower() for path in paths if path.suffix.lower() == ".c3d"}
        for path in paths:
            match = re.fullmatch(r"(tp\d+)_([a-z]+)(?![a-z]).*\.(c3d|csv)", path.name.lower())
            exported = path.suffix.lower() == ".csv" and path.stem.lower() in as_c3d
            if match and match[2] in self.CODES and not exported:
                yield Recording(path, path.name, self.CODES[match[2]], match[1])
