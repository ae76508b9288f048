"""Convert to and from MMAction2's pose pickle."""

import pickle
import re
from pathlib import Path
from typing import Any

import numpy as np
from mmengine.config import Config

from mmtennis.experiments.configs import build_datasets
from mmtennis.io.capture import naming
from mmtennis.skeletons import Layout, get_layout
from mmtennis.utils.errors import InputError
from mmtennis.utils.files import atomic
from mmtennis.utils.progress import progress
from mmtennis.utils.spreadsheet import write_csv

USUAL_LAYOUTS = {(17, 2): "coco17", (25, 3): "ntu25"}
TABLE = "recordings.csv"
_ARRAY_PARTS = {
    "ndarray": np.ndarray,
    "dtype": np.dtype,
    "_reconstruct": np.zeros(0).__reduce__()[0],
    "scalar": np.float64(0).__reduce__()[0],
    "_frombuffer": np.zeros(1).__reduce_ex__(5)[0],
}


class _ArraysOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module.partition(".")[0] == "numpy" and name in _ARRAY_PARTS:
            return _ARRAY_PARTS[name]
        if (module, name) == ("_codecs", "encode"):  # how protocol 2 spells bytes
            return lambda text, _: text.encode("latin1")
        raise pickle.UnpicklingError(f"it would run {module}.{name}")


def _refuse_existing(path: Path) -> None:
    if path.is_file() or (path.is_dir() and any(path.iterdir())):
        raise InputError(f"{path}: already exists. Choose another name.")


def to_pickle(cfg: Config, path: Path) -> int:
    """Write the config's normalised clips and splits for ``PoseDataset``; return their number.

    The keys ``classes`` and ``layout`` are extra. The layout suits a stock ``graph_cfg``.
    """
    _refuse_existing(path)
    pipeline = (cfg.get("test_dataloader") or cfg.train_dataloader).dataset.get("pipeline", [])
    datasets = build_datasets(cfg, test_mode=True, windows=1, pipeline=pipeline)
    spec, splits, annotations = datasets["train"].spec, {}, []
    for subset, data in datasets.items():
        splits[subset] = [f"{subset}_{index}" for index in range(len(data))]
        for index in progress(range(len(data)), f"Converting {subset}"):
            clip, sample = data[index]["inputs"][0].numpy(), data.data_list[index]
            annotation = dict(
                frame_dir=splits[subset][index],
                label=sample["label"],
                total_frames=spec.frames,
                keypoint=spec.points(clip),
                origin=vars(sample["origin"]),
            )
            if spec.dims == 2:  # an image of two units with the player in its middle
                score = clip[..., 2] if spec.confidence else np.ones(clip.shape[:3], np.float32)
                annotation.update(
                    keypoint=spec.points(clip) + 1, keypoint_score=score, img_shape=(2, 2)
                )
            annotations.append(annotation)
    layout = dict(num_node=len(spec.layout), inward=spec.layout.bones, center=spec.layout.root)
    content = dict(split=splits, annotations=annotations, layout=layout)
    with atomic(path) as temporary:
        temporary.write_bytes(pickle.dumps({**content, "classes": datasets["train"].classes}))
    return len(annotations)


def _layout(keypoint: np.ndarray, chosen: str | None) -> Layout:
    name = chosen or USUAL_LAYOUTS.get((keypoint.shape[2], keypoint.shape[3]))
    if name is None or len(get_layout(name)) != keypoint.shape[2]:
        raise InputError(f"has {keypoint.shape[2]} joints. Name their order with --layout.")
    return get_layout(name)


def from_pickle(
    path: Path, folder: Path, fps: float = 30, layout: str | None = None, player: str | None = None
) -> int:
    """Write each clip as ``.npz`` and a table for ``OwnDataset``; return their number.

    ``player`` is a regular expression that finds the player in a clip's name. Without it, each
    of the pickle's splits counts as one player, which keeps them apart.
    """
    _refuse_existing(folder)
    rows = []
    with naming(path), path.open("rb") as file, atomic(folder) as staged:
        try:
            content = _ArraysOnly(file).load()
            split_of = {n: s for s, names in reversed(content["split"].items()) for n in names}
            staged.mkdir()
            for index, clip in enumerate(progress(content["annotations"], "Converting")):
                name, keypoint = str(clip["frame_dir"]), np.asarray(clip["keypoint"], np.float32)
                match = player and re.search(player, name)
                if player and not match:
                    raise InputError(f"--player finds nothing in the clip name {name}.")
                arrays: dict[str, Any] = dict(joint_names=_layout(keypoint, layout).joints, fps=fps)
                if "keypoint_score" in clip:
                    arrays["confidence"] = clip["keypoint_score"]
                target = f"{index:06}_{re.sub(r'[^A-Za-z0-9_-]', '_', name)[:80]}.npz"
                np.savez(staged / target, keypoints=keypoint, **arrays)
                who = match[match.lastindex or 0] if match else split_of.get(name, "unsplit")
                label = content["classes"][clip["label"]] if "classes" in content else clip["label"]
                rows.append([target, str(label), who, 0 if len(keypoint) > 1 else ""])
        except InputError:
            raise
        except Exception as error:  # unpickling fails in many ways
            raise InputError(f"is no pose pickle of plain arrays ({error}).") from None
        write_csv(staged / TABLE, ["file", "label", "player", "person"], rows)
    return len(rows)
