"""A digest of the code that a config trains with, so that no result outlives it."""

import ast
import hashlib
import inspect
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, resolve_name
from itertools import islice
from pathlib import Path
from typing import Any

from mmaction import registry
from mmengine.config import Config

from mmtennis.engine.state import own_imports
from mmtennis.utils.files import code_digest, sha256

OURS = ("skeletons", "motion", "datasets", "models", "evaluation", "engine")
FRAMEWORKS = ("mmtennis", "mmaction", "mmengine", "mmcv", "torch", "builtins")
REGISTRIES = ["MODELS", "DATASETS", "TRANSFORMS", "HOOKS", "METRICS", "LOOPS", "DATA_SAMPLERS"]
REGISTRIES += ["OPTIMIZERS", "OPTIM_WRAPPERS", "PARAM_SCHEDULERS"]
INSTALLED = [Path(sysconfig.get_path(kind)) for kind in ("stdlib", "purelib", "platlib")]


def _named_parts(settings: Any) -> Iterator[Any]:
    """The class or function behind each ``type`` in ``settings``."""
    if isinstance(settings, Mapping):
        kind = settings.get("type")
        if isinstance(kind, str):
            found = (getattr(registry, name).get(kind) for name in REGISTRIES)
            yield from islice(filter(None, found), 1)
        elif kind:
            yield kind
        settings = list(settings.values())
    for item in settings if isinstance(settings, list | tuple) else ():
        yield from _named_parts(item)


def _top(module: str) -> str:
    return module.partition(".")[0]


def _spec(module: str) -> ModuleSpec | None:
    try:
        return find_spec(module)
    except (ImportError, ValueError):  # a name in a module, as in "from module import name"
        return None


def _is_own(package: str) -> bool:
    """Whether a top-level module lies outside Python's own folders, where people edit."""
    spec = None if package in (*FRAMEWORKS, *sys.stdlib_module_names) else _spec(package)
    place = spec and (spec.origin or next(iter(spec.submodule_search_locations or ()), None))
    return bool(place) and not any(Path(str(place)).is_relative_to(f) for f in INSTALLED)


def _imported_by(tree: ast.AST, package: str | None) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (module, *(f"{module}.{alias.name}" for alias in node.names))


def _own_code(modules: set[str]) -> Iterator[str]:
    """The syntax of ``modules`` and of the user's modules that they import, without comments."""
    named, waiting, seen = set(map(_top, modules)), list(modules), set()
    while waiting:
        name = waiting.pop()
        if name in seen or not (_top(name) in named or _is_own(_top(name))):
            continue
        seen.add(name)
        waiting += filter(None, [name.rpartition(".")[0]])
        spec = _spec(name)
        file = spec.origin if spec else getattr(sys.modules.get(name), "__file__", None)
        if file and file.endswith(".py"):
            tree = ast.parse(Path(file).read_bytes())
            waiting += _imported_by(tree, spec.parent if spec else None)
            yield ast.dump(tree)


def training_digest(cfg: Config) -> str:
    """Changes with the user's modules, with ours, and with the files of the stock parts used."""
    parts = set(_named_parts(cfg.to_dict()))
    modules = {getattr(part, "__module__", "builtins") for part in parts}
    own = {name for name in modules if _top(name) not in FRAMEWORKS}.union(own_imports(cfg))
    stock = {inspect.getfile(sys.modules[name]) for name in modules if _top(name) == "mmaction"}
    texts = [code_digest(*OURS), *_own_code(own), *(sha256(Path(file)) for file in stock)]
    return hashlib.sha256("\n".join(sorted(texts)).encode()).hexdigest()
