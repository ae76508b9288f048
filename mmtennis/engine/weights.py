"""Stop a run whose checkpoint does not fit its model or its data."""

from pathlib import Path
from typing import Any

from mmaction.registry import HOOKS
from mmengine.dist import master_only
from mmengine.hooks import Hook
from mmengine.runner import Runner

from mmtennis.engine import transfer
from mmtennis.engine.folder import LEFT_OUT
from mmtennis.engine.loading import attach_info, read_checkpoint
from mmtennis.engine.runner import adopt
from mmtennis.engine.state import active_datasets, bare_model, own_imports
from mmtennis.motion.clips import ClipSpec
from mmtennis.sports import Task
from mmtennis.utils.errors import InputError
from mmtennis.utils.files import write_text
from mmtennis.zoo.info import KEY, ModelInfo

LATER = "stem.parents"
"""A tensor that release 0.1 did not store. Its module supplies what it was then."""


@HOOKS.register_module()
class WeightsGuardHook(Hook):
    """Stores in each checkpoint what it takes and whom it saw, and checks that on loading.

    Testing and resuming need every weight. Fine-tuning may start afresh a head for other classes,
    attention modules and what is tied to another skeleton, and reports which.

    Args:
        allow_seen_players: Test on players that the checkpoint was trained on, as when two
            datasets happen to use the same player names.
    """

    priority = "VERY_HIGH"

    def __init__(self, allow_seen_players: bool = False) -> None:
        self.allow_seen_players = allow_seen_players
        self.inherited_players: set[str] = set()
        self.pretrained: list[tuple[str, dict[str, Any]]] = []
        self.reports: list[str] = []

    def before_run(self, runner: Runner) -> None:
        """``init_cfg`` would load weights past the Runner, so that part of it is taken over."""
        adopt(runner)
        for path, module in bare_model(runner).named_modules():
            settings = getattr(module, "init_cfg", None) or []
            settings = settings if isinstance(settings, list) else [settings]
            if starts := [start for start in settings if start.get("type") == "Pretrained"]:
                module.init_cfg = [start for start in settings if start not in starts]
                # As in MMEngine, a module's weights go over those of its parts.
                self.pretrained[:0] = [(_dotted(path), start) for start in starts]

    def after_init_weights(self, runner: Runner) -> None:
        model = bare_model(runner)
        while self.pretrained:
            path, start = self.pretrained.pop(0)
            checkpoint, prefix = read_checkpoint(start["checkpoint"]), _dotted(start.get("prefix"))
            self.inherited_players.update(_info(checkpoint).get("players", ()))
            state = {
                path + key.removeprefix(prefix): tensor
                for key, tensor in _tensors(checkpoint).items()
                if key.startswith(prefix)
            }
            wanted = {k: tensor for k, tensor in model.state_dict().items() if k.startswith(path)}
            self._start_afresh(runner, start["checkpoint"], checkpoint, state, wanted)
            # From the module itself, so that the model's other parts see no missing key.
            own = {key.removeprefix(path): tensor for key, tensor in state.items()}
            model.get_submodule(path.rstrip(".")).load_state_dict(own)

    def _start_afresh(
        self,
        runner: Runner,
        name: str,
        checkpoint: dict[str, Any],
        state: dict[str, Any],
        wanted: dict[str, Any],
    ) -> None:
        """Put the model's own initial values into ``state`` where fine-tuning cannot use it."""
        info, data = _info(checkpoint), active_datasets(runner)["train"].metainfo
        joints = [list(side["clip"]["layout"]) for side in (info, data) if "clip" in side]
        other_classes = bool(info) and info["labels"] != data.get("classes")
        if other_classes and all("cls_head.peak.weight" in keys for keys in (state, wanted)):
            stored = {key.removeprefix("cls_head."): tensor for key, tensor in state.items()}
            head = bare_model(runner).cls_head.carry_over(stored, info["labels"], data["classes"])
            state.update({f"cls_head.{key}": tensor for key, tensor in head.items()})
            other_classes = False
        reasons = transfer.left_out(
            checkpoint.get("meta", {}),
            state,
            wanted,
            runner.cfg.get("model", {}).get("backbone", {}),
            other_classes=other_classes,
            other_joints=joints[0] != joints[1] if len(joints) == 2 else None,
        )
        state.update({key: wanted[key] for key in reasons})
        check_tensors(name, state, wanted)
        if reasons:
            self.reports.append(transfer.report(name, reasons, wanted))
            runner.logger.warning(self.reports[-1])

    @master_only
    def before_train(self, runner: Runner) -> None:
        if self.reports:
            write_text(Path(runner.work_dir, LEFT_OUT), "\n".join([*self.reports, ""]))

    def before_save_checkpoint(self, runner: Runner, checkpoint: dict[str, Any]) -> None:
        data = runner.train_dataloader.dataset.metainfo
        if "clip" in data:
            players = tuple(sorted(self.inherited_players.union(data["players"])))
            spec, labels = ClipSpec.from_dict(data["clip"]), tuple(data["classes"])
            task = Task.from_dict(data["task"], spec)
            model, imports = runner.cfg.model.to_dict(), own_imports(runner.cfg)
            info = ModelInfo(model, spec, labels, players, task=task, imports=imports)
            checkpoint["meta"][KEY] = info.to_dict()
            attach_info(checkpoint)

    def after_load_checkpoint(self, runner: Runner, checkpoint: dict[str, Any]) -> None:
        data = {subset: dataset.metainfo for subset, dataset in active_datasets(runner).items()}
        first: dict[str, Any] = next(iter(data.values()), {})
        info, name = _info(checkpoint), runner._load_from or f"The run in {runner.work_dir}"
        fine_tuning = "train" in data and not runner._resume
        self.inherited_players.update(info.get("players", ()))

        state, wanted = _tensors(checkpoint), bare_model(runner).state_dict()
        if fine_tuning:
            self._start_afresh(runner, name, checkpoint, state, wanted)
        else:
            check_tensors(name, state, wanted)
        if runner._resume and "message_hub" not in checkpoint:
            raise InputError(f"{name} holds weights only, so cannot be resumed. Use load_from.")
        if info and "clip" in first and not fine_tuning:
            _check_settings(name, info, first)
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


def _dotted(path: str | None) -> str:
    return f"{path.rstrip('.')}." if path else ""


def _tensors(checkpoint: dict[str, Any]) -> dict[str, Any]:
    """The checkpoint's own state dict, with the prefix that DDP adds taken off."""
    state = checkpoint.get("state_dict", checkpoint)
    for key in [key for key in state if key.startswith("module.")]:
        state[key.removeprefix("module.")] = state.pop(key)
    return state


def _check_settings(name: str, info: dict[str, Any], data: dict[str, Any]) -> None:
    kept = {"joints": (list(info["clip"]["layout"]), list(data["clip"]["layout"]))}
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
