"""Teach a model that finds events a user's own corrections or hit times, in one step."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from mmtennis.datasets.listing import Lister
from mmtennis.engine.folder import BEST
from mmtennis.experiments.configs import build_runner, load_config
from mmtennis.io import load_motion
from mmtennis.io.results import find_results, read_results
from mmtennis.motion.check import check_body
from mmtennis.runtime.locate import locate
from mmtennis.runtime.network import Network
from mmtennis.sports.tennis import TENNIS
from mmtennis.utils.errors import InputError
from mmtennis.utils.files import atomic
from mmtennis.zoo.index import entries
from mmtennis.zoo.weights import write_weights


def _suited_model(source: Path, dims: int) -> str:
    """The zoo model that gave the results, or else the default one for such recordings."""
    paths = find_results(source) if source.is_dir() else []
    names = {read_results(path).info["model"] for path in paths}
    return names.pop() if len(names) == 1 and names <= entries().keys() else TENNIS.models[dims]


def finetune(
    source: Path, out: Path, model: str | None = None, settings: Sequence[str] = ()
) -> Counter[str]:
    """Train on all of ``source`` and write the weights to ``out``. Returns the events by label.

    The model keeps every class that it had, and gains the user's own.
    """
    cfg = load_config("own", settings)
    dataset = cfg.train_dataloader.dataset
    dataset.update(root=str(source), subset="all", every_class=False)
    lister = Lister(source, dataset.get("player"), dict(dataset.get("read", {})))
    first = lister.recordings()[0]
    dims = check_body(load_motion(first.path, **first.options), refuse=False).dims
    name = model or _suited_model(source, dims)
    weights, _ = locate(name)
    if weights is None or not (info := Network.load(weights).info).task.learned:
        raise InputError(
            f"{name}: finetune needs the weights of a model that finds events itself, such as "
            f"{TENNIS.models[dims]}. Others are fine-tuned by a config with load_from."
        )
    if info.clip.dims != dims:
        raise InputError(f"{source}: is {dims}D, and {name} takes {info.clip.dims}D.")
    recordings = replace(lister, classes=info.labels).recordings()  # in the model's spellings
    named = [label for recording in recordings for label in recording.labels]
    classes = list(dict.fromkeys([*info.labels, *named]))
    dataset.update(classes=classes, task=info.task.to_dict())
    dataset.clip = {**info.clip.to_dict(), "layout": list(info.clip.layout.to_dict().items())}
    cfg.model = {**info.model, "cls_head": {**info.model["cls_head"], "num_classes": len(classes)}}
    for subset in ("val", "test"):
        cfg.update(
            dict.fromkeys([f"{subset}_{part}" for part in ("dataloader", "cfg", "evaluator")])
        )
    cfg.setdefault("log_level", "ERROR")
    cfg.setdefault("randomness", dict(seed=0))
    with TemporaryDirectory() as folder:
        runner = build_runner(cfg, work_dir=folder, load_from=str(weights))
        samples = runner.train_dataloader.dataset.data_list
        runner.train()
        tuned = Network.load(Path(folder, BEST))
    with atomic(out) as temporary:
        kept = replace(tuned.info, temperature=info.temperature, imports=info.imports)
        write_weights(temporary, tuned.recognizer.state_dict(), kept)
    return Counter(sample["allowed"][0] for sample in samples)
