"""Stop a run whose data would give a meaningless model."""

from typing import Any

import torch
from mmaction.registry import HOOKS
from mmengine.hooks import Hook
from mmengine.runner import Runner

from mmtennis.engine.state import active_datasets, bare_model
from mmtennis.utils.errors import InputError


def _name(batch: dict[str, Any], index: int) -> str:
    return str(batch["data_samples"][index].get("origin", f"sample {index} of the batch"))


@HOOKS.register_module()
class DataGuardHook(Hook):
    """Checks class counts, labels, the loss, and that no player both trains and validates."""

    priority = "VERY_HIGH"

    def before_run(self, runner: Runner) -> None:
        outputs = bare_model(runner).cls_head.num_classes
        info = {subset: dataset.metainfo for subset, dataset in active_datasets(runner).items()}
        for subset, metainfo in info.items():
            classes = metainfo.get("classes")
            if classes and len(classes) != outputs:
                raise InputError(
                    f"model.cls_head.num_classes is {outputs}, and the {subset} dataset has "
                    f"{len(classes)} classes ({', '.join(classes)})."
                )
        train, val = info.get("train", {}), info.get("val", {})
        if shared := sorted(set(train.get("players", ())) & set(val.get("players", ()))):
            raise InputError(
                f"{shared[0]} is in both the training and the validation set. "
                "Give all dataloaders the same split."
            )
        for key in ("classes", "clip"):
            if train and val and train.get(key) != val.get(key):
                raise InputError(f"train_dataloader and val_dataloader differ in dataset.{key}.")

    def before_train_iter(self, runner: Runner, batch_idx: int, data_batch: Any = None) -> None:
        outputs = bare_model(runner).cls_head.num_classes
        for index, sample in enumerate(data_batch["data_samples"]):
            if "gt_label" not in sample and "marks" in sample:  # a pause, which is of no class
                continue
            if "gt_label" not in sample:
                raise InputError(f"{_name(data_batch, index)}: has no label to train on.")
            if not 0 <= (label := int(sample.gt_label)) < outputs:
                name = _name(data_batch, index)
                raise InputError(f"{name}: the label {label} is outside 0-{outputs - 1}.")

    def after_train_iter(
        self, runner: Runner, batch_idx: int, data_batch: Any = None, outputs: Any = None
    ) -> None:
        if torch.isfinite(outputs["loss"]):
            return
        for index, clip in enumerate(data_batch["inputs"]):
            if not torch.isfinite(clip).all():
                raise InputError(f"{_name(data_batch, index)}: the clip holds NaN or infinity.")
        raise InputError(
            f"The loss is {outputs['loss'].item()} in epoch {runner.epoch + 1}, on finite clips. "
            "Lower optim_wrapper.optimizer.lr."
        )
