"""``--import``, for the commands that load a model."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

from typer import Option

Imports = Annotated[
    list[str] | None,
    Option("--import", help="A module or .py file of yours that the model is built from."),
]


def importing(command: Callable[..., None]) -> Callable[..., None]:
    """``command`` with that option. Only the user can ask for code to run, never a checkpoint."""

    @wraps(command)
    def run(*args: Any, imports: Imports = None, **kwargs: Any) -> None:
        for module in imports or ():
            from mmtennis.experiments.configs import import_own

            import_own(module)
        command(*args, **kwargs)

    signature = inspect.signature(command)
    added = inspect.Parameter(
        "imports", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Imports
    )
    run.__dict__["__signature__"] = signature.replace(
        parameters=[*signature.parameters.values(), added]
    )
    run.__annotations__ = {**command.__annotations__, "imports": Imports}
    return run
