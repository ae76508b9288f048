"""Stop a run whose checkpoint does not fit its model or its data."""

from typing import Any

from mmaction.registry import HOOKS
from mmengine.hooks import Hook
from mmengine.runner import CheckpointLoader, Runner

from mmtennis.engine.runners import active_datasets, bare_model
from mmtennis.motion.clips import ClipSpec
from mmtennis.sports import Task
from mmtennis.utils.errors import InputError
from mmtennis.zoo.info import KEY, ModelInfo

LATER = "stem.parents"
"""A tensor that release 0.1 did not store. Its module supplies what it was then."""


@HOOKS.register_module()
class WeightsGuardHook(Hook):
    """Stores in each checkpoint what it takes and whom it saw, and checks that on loading.

    Testing and resuming need every weight. Fine-tuning may start a head for other classes, and
    attention modules, afresh.

    Args:
        allow_seen_players: Test on players that the checkpoint was trained on, as when two
            datasets happen to use the same player names.
    """

    priority = "VERY_HIGH"

    def __init__(self, allow_seen_players: bool = False) -> None:
        self.allow_seen_players = allow_seen_players
        self.inherited_players: set[str] = set()

    def before_run(self, runner: Runner) -> None:
        """``init_cfg`` loads weights past the Runner, so they are checked here."""
        if "train" not in active_datasets(runner):
            return
        for module in bare_model(runner).modules():
            settings = getattr(module, "init_cfg", None) or []
            for start in settings if isinstance(settings, list) else [settings]:
                if start.get("type") == "Pretrained":
                    checkpoint = CheckpointLoader.load_checkpoint(start["checkpoint"], "cpu")
                    self.inherited_players.update(_info(checkpoint).get("players", ()))
                    prefix = f"{start['prefix'].rstrip('.')}." if start.get("prefix") else ""
                    state = checkpoint.get("state_dict", checkpoint).items()
                    stored = {k.removeprefix(prefix): v for k, v in state if k.startswith(prefix)}
                    fresh = {k: v for k, v in module.state_dict().items() if ".attention." in k}
                    check_tensors(start["checkpoint"], fresh | stored, module.state_dict())

    def before_save_checkpoint(self, runner: Runner, checkpoint: dict[str, Any]) -> None:
        data = runner.train_dataloader.dataset.metainfo
        if "clip" in data:
            players = tuple(sorted(self.inherited_players.union(data["players"])))
            spec, labels = ClipSpec.from_dict(data["clip"]), tuple(data["classes"])
            task = Task.from_dict(data["task"], spec)
            info = ModelInfo(runner.cfg.model.to_dict(), spec, labels, players, task=task)
            checkpoint["meta"][KEY] = info.to_dict()

    def after_load_checkpoint(self, runner: Runner, checkpoint: dict[str, Any]) -> None:
        data = {subset: dataset.metainfo for subset, dataset in active_datasets(runner).items()}
        first: dict[str, Any] = next(iter(data.values()), {})
        info, name = _info(checkpoint), runner._load_from or f"The run in {runner.work_dir}"
        fine_tuning = "train" in data and not runner._resume
        self.inherited_players.update(info.get("players", ()))

        state, wanted = checkpoint.get("state_dict", checkpoint), bare_model(runner).state_dict()
        for key in [key for key in state if key.startswith("module.")]:
            state[key.removeprefix("module.")] = state.pop(key)
        if fine_tuning:
            _start_afresh(state, wanted, bool(info) and info["labels"] != first.get("classes"))
        check_tensors(name, state, wanted)
        if runner._resume and "message_hub" not in checkpoint:
            raise InputError(f"{name} holds weights only, so cannot be resumed. Use load_from.")
        if info and "clip" in first:
            _check_settings(name, info, first, fine_tuning)
            if runner._resume and (new := set(first["players"]) - self.inherited_players):
                raise InputError(f"{name} did not train on {min(new)}. Resume with its own split.")
        seen = self.inherited_players.intersection(data.get("test", {}).get("players", ()))
        if seen and not self.allow_seen_players:
            raise InputError(
                f"{name} was trained on {len(seen)} of the test players, such as {min(seen)}, so "
                "its score would be too high. Test with the split that it was trained on, run "
                "mmtennis crossval, or set default_hooks.weights_guard.allow_seen_players=True."
            )


def _info(checkpoint: dict[str, Any]) -> dict[str, Any]:
    """What the checkpoint says of itself, in today's format, or nothing for a stock one."""
    meta = checkpoint.get("meta", {})
    return ModelInfo.read(meta, "The checkpoint").to_dict() if KEY in meta else {}


def _start_afresh(state: dict[str, Any], wanted: dict[str, Any], other_classes: bool) -> None:
    """Put the model's own initial values into ``state`` for a new head and for new attention."""
    head = {key: tensor for key, tensor in wanted.items() if key.startswith("cls_head.")}
    if other_classes or any(k not in state or state[k].shape != v.shape for k, v in head.items()):
        state.update(head)
    state.update({k: v for k, v in wanted.items() if ".attention." in k and k not in state})


def _check_settings(name: str, info: dict[str, Any], data: dict[str, Any], tuning: bool) -> None:
    kept = {"joints": (list(info["clip"]["layout"]), list(data["clip"]["layout"]))}
    if not tuning:
        kept["classes"] = info["labels"], data["classes"]
        kept |= {f"clip.{key}": (info["clip"][key], now) for key, now in data["clip"].items()}
    for key, (before, now) in kept.items():
        if before != now:
            raise InputError(f"{name} was trained with the {key} {before}, not {now}.")


def check_tensors(name: str, stored: dict[str, Any], wanted: dict[str, Any]) -> None:
    """Refuse weights that would leave part of a model random."""
    faults = [f"lacks {key}" for key in wanted if key not in stored and not key.endswith(LATER)]
    faults += [f"has an unknown {key}" for key in stored if key not in wanted]
    faults += [
        f"has {key} shaped {tuple(stored[key].shape)}, not {tuple(tensor.shape)}"
        for key, tensor in wanted.items()
        if key in stored and stored[key].shape != tensor.shape
    ]
    if faults:
        raise InputError(
            f"{name} does not fit the config's model: it {faults[0]} "
            f"({len(faults)} mismatches in all). Use the config that it was trained with."
        )
