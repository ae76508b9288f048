"""Stop a run whose checkpoint does not fit its model or its data."""

from typing import Any

from mmaction.registry import HOOKS
from mmengine.hooks import Hook
from mmengine.runner import Runner

from mmtennis.engine.runners import active_datasets, bare_model
from mmtennis.errors import InputError
from mmtennis.motion.clips import ClipSpec
from mmtennis.zoo.info import ModelInfo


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

    def before_save_checkpoint(self, runner: Runner, checkpoint: dict[str, Any]) -> None:
        data = runner.train_dataloader.dataset.metainfo
        if "clip" in data:
            players = tuple(sorted(self.inherited_players.union(data["players"])))
            spec, labels = ClipSpec.from_dict(data["clip"]), tuple(data["classes"])
            info = ModelInfo(runner.cfg.model.to_dict(), spec, labels, players)
            checkpoint["meta"]["mmtennis"] = info.to_dict()

    def after_load_checkpoint(self, runner: Runner, checkpoint: dict[str, Any]) -> None:
        datasets, model = active_datasets(runner), bare_model(runner)
        info = checkpoint.get("meta", {}).get("mmtennis", {})
        fine_tuning = "train" in datasets and not runner._resume
        name = runner._load_from or "The checkpoint"
        self.inherited_players = set(info.get("players", ()))

        state = checkpoint.get("state_dict", checkpoint)
        stored = {key.removeprefix("module."): key for key in state}
        wanted = model.state_dict()
        data = next(iter(datasets.values())).metainfo if datasets else {}
        if fine_tuning:
            head = [key for key in wanted if key.startswith("cls_head.") and key in stored]
            reshaped = any(state[stored[key]].shape != wanted[key].shape for key in head)
            if reshaped or (info and info["labels"] != data.get("classes")):
                state.update({stored[key]: wanted[key] for key in head})
            for key in wanted.keys() - stored.keys():
                if ".attention." in key or key.startswith("cls_head."):
                    state[key], stored[key] = wanted[key], key
        check_tensors(name, {key: state[original] for key, original in stored.items()}, wanted)

        if info and "clip" in data:
            kept = {"joints": (list(info["clip"]["layout"]), list(data["clip"]["layout"]))}
            if not fine_tuning:
                kept["classes"] = info["labels"], data["classes"]
                kept |= {f"clip.{key}": (info["clip"][key], v) for key, v in data["clip"].items()}
            for key, (before, now) in kept.items():
                if before != now:
                    raise InputError(f"{name} was trained with the {key} {before}, not {now}.")
        tested = datasets["test"].metainfo.get("players", ()) if "test" in datasets else ()
        if (seen := self.inherited_players.intersection(tested)) and not self.allow_seen_players:
            raise InputError(
                f"{name} was trained on {len(seen)} of the test players, such as {min(seen)}, so "
                "its score would be too high. Test with the split that it was trained on, run "
                "mmtennis crossval, or set default_hooks.weights_guard.allow_seen_players=True."
            )


def check_tensors(name: str, stored: dict[str, Any], wanted: dict[str, Any]) -> None:
    """Refuse weights that would leave part of a model random."""
    faults = [f"lacks {key}" for key in wanted if key not in stored]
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
