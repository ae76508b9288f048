"""Optional compilation of the training step's costly part."""

from typing import Any

from mmaction.registry import HOOKS
from mmengine.hooks import Hook
from mmengine.runner import Runner

from mmtennis.engine.state import bare_model


@HOOKS.register_module()
class CompileBackboneHook(Hook):
    """Compiles the backbone in place, with the arguments of ``torch.compile``.

    MMEngine's ``compile=True`` takes in the data samples too, and recompiles without end.
    Checkpoints keep their keys. On a CPU this needs a C++ compiler.
    """

    def __init__(self, **options: Any) -> None:
        self.options = options

    def before_train(self, runner: Runner) -> None:
        bare_model(runner).backbone.compile(**self.options)
