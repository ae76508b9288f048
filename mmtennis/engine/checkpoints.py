"""Keep the weights to use under one name."""

from pathlib import Path
from typing import Any

from mmaction.registry import HOOKS
from mmengine.hooks import CheckpointHook
from mmengine.runner import Runner

from mmtennis.engine.folder import BEST
from mmtennis.engine.runner import adopt
from mmtennis.utils.errors import InputError


@HOOKS.register_module()
class BestCheckpointHook(CheckpointHook):
    """Keeps two checkpoints to resume from, and the weights to use as ``best.pth``.

    MMEngine's ``save_best`` deletes the old best before it writes the new, and deletes by a
    path read from the checkpoint. This replaces one file, atomically.

    Args:
        select: The validation metric to maximise. A tie goes to the later epoch, since a few
            players are soon all classified. With ``None`` or no validation, the last epoch.
    """

    def __init__(self, select: str | None = "stroke/top1", **kwargs: Any) -> None:
        super().__init__(**{"interval": 1, "max_keep_ckpts": 2, **kwargs})
        self.select = select

    def before_run(self, runner: Runner) -> None:
        adopt(runner)

    def _validates_next(self, runner: Runner) -> bool:
        epoch = runner.epoch + 1
        due = epoch % runner.val_interval == 0 or epoch == runner.max_epochs
        return runner.val_loop is not None and epoch >= runner.val_begin and due

    def after_train_epoch(self, runner: Runner) -> None:
        # An epoch counts as done only once it is validated, or a resumed run would skip that.
        epoch = runner.epoch + 1
        self.due = self.every_n_epochs(runner, self.interval) or epoch == runner.max_epochs
        if not self._validates_next(runner):
            self._finish_epoch(runner, epoch, is_best=False)

    def after_val_epoch(self, runner: Runner, metrics: dict[str, float]) -> None:
        if not hasattr(self, "due"):  # validation without training
            return
        if self.select and self.select not in metrics:
            raise InputError(f"checkpoint.select is {self.select!r}; use one of {list(metrics)}.")
        best = runner.message_hub.get_info("best_score", -float("inf"))
        is_best = self.select is not None and metrics[self.select] >= best
        if self.select and is_best:
            runner.message_hub.update_info("best_score", metrics[self.select])
        self._finish_epoch(runner, runner.epoch, is_best)

    def _finish_epoch(self, runner: Runner, epoch: int, is_best: bool) -> None:
        meta = dict(epoch=epoch, iter=runner.iter)
        unselected = runner.message_hub.get_info("best_score") is None
        if is_best or (unselected and epoch == runner.max_epochs):
            runner.message_hub.update_info("best_epoch", epoch)
            runner.save_checkpoint(
                self.out_dir,
                BEST,
                save_optimizer=False,
                save_param_scheduler=False,
                meta=dict(meta),
            )
            runner.logger.info(f"Epoch {epoch} is saved as {Path(self.out_dir) / BEST}")
        if self.due:
            self._save_checkpoint_with_step(runner, epoch, meta=meta)
