"""The Runner that our configs select. Each method names the fault of MMEngine's that it mends."""

import atexit
from pathlib import Path
from typing import Any

from filelock import BaseFileLock
from mmaction.registry import RUNNERS
from mmengine import dist
from mmengine.config import Config
from mmengine.device import get_device
from mmengine.model import is_model_wrapper, revert_sync_batchnorm
from mmengine.registry import MODEL_WRAPPERS
from mmengine.runner import Runner
from mmengine.runner.checkpoint import _load_checkpoint_to_model
from torch import distributed

from mmtennis.engine import folder
from mmtennis.engine.loading import read_checkpoint
from mmtennis.engine.state import bare_model
from mmtennis.models.graph import with_stock_layout
from mmtennis.upstream.checkpoints import make_plain
from mmtennis.utils.files import atomic, write_text


def _on_cpu() -> bool:
    """Apple's GPU counts as none: it lacks the float64 in which the stock head scores."""
    return get_device() in ("cpu", "mps")


@RUNNERS.register_module()
class SkeletonRunner(Runner):
    """Runs without a GPU, keeps one run to a folder, and survives a kill at any moment."""

    _lock: BaseFileLock | None = None
    _dumped_at_start = True
    _load_from: str | None
    _resume: bool
    _has_loaded: bool

    def setup_env(self, env_cfg: dict[str, Any]) -> None:
        """The launcher calls ``cuda.set_device`` and asks for NCCL."""
        if self.launcher == "pytorch" and _on_cpu() and not dist.is_distributed():
            distributed.init_process_group("gloo")
            atexit.register(lambda: dist.is_distributed() and distributed.destroy_process_group())
        super().setup_env(env_cfg)

    def build_model(self, model: Any) -> Any:
        """Stock backbones know three layouts by name."""
        return super().build_model(with_stock_layout(model) if isinstance(model, dict) else model)

    def wrap_model(self, model_wrapper_cfg: dict[str, Any] | None, model: Any) -> Any:
        """DDP is given a device id, and the model is moved to ``mps``."""
        if not _on_cpu() or is_model_wrapper(model):
            return super().wrap_model(model_wrapper_cfg, model)
        model = revert_sync_batchnorm(model)
        if not self.distributed:
            return model
        if self.cfg.get("sync_bn"):
            self.logger.warning("sync_bn needs GPUs. Each process keeps its own statistics.")
        unused = self.cfg.get("find_unused_parameters", False)
        settings = model_wrapper_cfg or dict(broadcast_buffers=False, find_unused_parameters=unused)
        defaults = dict(type="MMDistributedDataParallel", module=model)
        return MODEL_WRAPPERS.build(settings, default_args=defaults)

    def build_optim_wrapper(self, optim_wrapper: Any) -> Any:
        """``--amp`` asserts on a CPU. There, the recognizer's ``precision`` does the casting."""
        is_amp = isinstance(optim_wrapper, dict) and optim_wrapper.get("type") == "AmpOptimWrapper"
        if is_amp and _on_cpu():
            if "bfloat16" in str(optim_wrapper.get("dtype")):
                bare_model(self).precision = "bf16"
            of_amp = ("type", "loss_scale", "dtype", "use_fsdp")
            optim_wrapper = {k: v for k, v in optim_wrapper.items() if k not in of_amp}
        return super().build_optim_wrapper(optim_wrapper)

    def build_param_scheduler(self, scheduler: Any) -> Any:
        """A run cut shorter than its warm-up, as for a quick try, fails to build the next phase."""

        def is_reached(phase: Any) -> bool:
            if not isinstance(phase, dict) or not phase.get("begin") or "end" in phase:
                return True
            end = self.max_epochs if phase.get("by_epoch", True) else self.max_iters
            return phase["begin"] < end

        if isinstance(scheduler, list):
            scheduler = list(filter(is_reached, scheduler))
        return super().build_param_scheduler(scheduler)

    def _init_model_weights(self) -> None:
        """No hook runs between the initial weights and ``load_from``."""
        super()._init_model_weights()
        self.call_hook("after_init_weights")

    def load_or_resume(self) -> None:
        """``--resume`` discards ``load_from``, so a run killed before its first save loses it."""
        if self._resume and self._load_from is None and not self._has_loaded:
            self._load_from = folder.latest_checkpoint(Path(self.work_dir))
            self._resume = self._load_from is not None
            if not self._resume and self.cfg.filename:
                self._load_from = Config.fromfile(self.cfg.filename).get("load_from")
        super().load_or_resume()

    def load_checkpoint(
        self, filename: str, map_location: Any = "cpu", strict: bool = False, **options: Any
    ) -> dict[str, Any]:
        """A checkpoint may hold code, and resuming executes the config text in one."""
        checkpoint = read_checkpoint(filename)
        checkpoint.get("meta", {}).pop("config", None)
        self.call_hook("after_load_checkpoint", checkpoint=checkpoint)
        _load_checkpoint_to_model(bare_model(self), checkpoint, strict, **options)
        self._has_loaded = True
        self.logger.info(f"Load checkpoint from {filename}")
        return checkpoint

    @dist.master_only
    def save_checkpoint(self, out_dir: str, filename: str, *args: Any, **kwargs: Any) -> None:
        """Checkpoints are rewritten in place, so a kill corrupts one."""
        if "://" in str(out_dir):  # object stores replace a whole object at once
            super().save_checkpoint(out_dir, filename, *args, **kwargs)
            return
        with atomic(Path(out_dir, filename)) as temporary:
            super().save_checkpoint(str(temporary.parent), temporary.name, *args, **kwargs)

    def dump_config(self) -> None:
        """Any Runner overwrites the folder's config, though it only tests or is then refused."""
        self._dumped_at_start = False

    @property
    def _config_copy(self) -> Path:
        name = Path(self.cfg.filename).stem if self.cfg.filename else "config"
        return Path(self.work_dir, f"{name}.py")

    @dist.master_only
    def _write_config(self) -> None:
        path = self._config_copy  # someone's own config, if the work folder is where that lies
        if self.cfg and (not path.exists() or folder.is_dumped(path)):
            write_text(path, self.cfg.pretty_text)

    @dist.master_only
    def _take_folder(self) -> None:
        """Lock it, and move aside another run, or the part of this one after where it resumes."""
        work = Path(self.work_dir)
        self._lock = folder.lock(work)
        if self.iter:
            earlier = [path for n, path in folder.numbered(work, "epoch").items() if n > self.epoch]
        else:
            earlier = folder.run_files(work) if any(work.glob("[!.]*.pth")) else []
        is_ours = self._config_copy if self._dumped_at_start else None
        folder.set_aside(work, (path for path in earlier if path != is_ours))
        self._write_config()

    def _release_folder(self) -> None:
        if self._lock:
            self._lock.release(force=True)
        self._lock = None

    def call_hook(self, fn_name: str, **kwargs: Any) -> None:
        if fn_name == "before_train":
            self._take_folder()
        super().call_hook(fn_name, **kwargs)
        if fn_name == "before_save_checkpoint":
            make_plain(kwargs["checkpoint"])
        elif fn_name == "after_train":
            if self._dumped_at_start:  # a second such run wrote its own before it was refused
                self._write_config()
            self._release_folder()
        elif fn_name == "after_run":
            dist.barrier()  # a rank that exits while gloo has work aborts the rank that saves

    def train(self) -> Any:
        try:
            return super().train()
        finally:
            self._release_folder()


def adopt(runner: Runner) -> None:
    """Make a run with our hooks a :class:`SkeletonRunner`, from here on.

    Flattened configs of release 0.1 name no ``runner_type``, and some stock tools ignore it.
    """
    if isinstance(runner, Runner) and not isinstance(runner, SkeletonRunner):
        runner.__class__ = type(type(runner).__name__, (SkeletonRunner, type(runner)), {})
        if _on_cpu():
            runner.model.cpu()


def select_runner(cfg: Config) -> bool:
    """Name our Runner in a config that has our hooks, and tell whether it has them."""
    hooks = {hook.get("type") for hook in (cfg.get("default_hooks") or {}).values() if hook}
    if is_ours := bool(hooks & {"BestCheckpointHook", "WeightsGuardHook"}):
        cfg.setdefault("runner_type", SkeletonRunner.__name__)
    return is_ours
