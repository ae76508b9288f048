"""Repairs to MMEngine's learning-rate schedules."""

from typing import Any

from mmengine.runner import Runner


def skip_phases_after_the_end() -> None:
    """A run cut shorter than its warm-up, as for a quick try, fails to build the next phase."""
    stock_build = Runner.build_param_scheduler

    def is_reached(runner: Runner, phase: Any) -> bool:
        if not isinstance(phase, dict) or not phase.get("begin") or "end" in phase:
            return True
        by_epoch = phase.get("by_epoch", True)
        return phase["begin"] < (runner.max_epochs if by_epoch else runner.max_iters)

    def build_param_scheduler(self: Runner, scheduler: Any) -> Any:
        if isinstance(scheduler, list):
            scheduler = [phase for phase in scheduler if is_reached(self, phase)]
        return stock_build(self, scheduler)

    Runner.build_param_scheduler = build_param_scheduler
