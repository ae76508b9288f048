"""Repairs that ``import mmaction.models`` needs."""

import sys
import warnings
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType


def explain_missing_libgl() -> None:
    """OpenMMLab pulls in OpenCV's desktop wheels, which fail to import without libGL."""
    try:
        import cv2  # noqa: F401
    except ImportError as error:
        raise ImportError(
            f"OpenCV does not load ({error}). Replace it with the headless build: "
            "pip install --force-reinstall --no-deps opencv-contrib-python-headless"
        ) from None


def supply_missing_drn() -> None:
    """The mmaction2 1.2.0 wheel imports ``localizers.drn`` and does not contain it."""
    spec = find_spec("mmaction")
    if spec and spec.origin and not (Path(spec.origin).parent / "models/localizers/drn").is_dir():
        for name in ("mmaction.models.localizers.drn", "mmaction.models.localizers.drn.drn"):
            sys.modules.setdefault(name, ModuleType(name)).__dict__["DRN"] = None


def import_models() -> None:
    """Import ``mmaction.models``, without the multimodal ones only if those fail to import."""
    from mmaction.registry import MODELS
    from mmaction.utils import dependency

    with warnings.catch_warnings():
        # mmcv-lite tells every user to install compiled ops that no skeleton model needs.
        warnings.filterwarnings("ignore", "Fail to import ``MultiScaleDeformableAttention")
        try:
            import_module("mmaction.models")
        except Exception:  # they use internals that newer releases of transformers lack
            if not dependency.WITH_MULTIMODAL:
                raise
            dependency.WITH_MULTIMODAL = False
            for name in [name for name in MODELS.module_dict if name.startswith("VindLU")]:
                del MODELS.module_dict[name]  # placeholders are about to take these names
            models = import_module("mmaction.models")
            # Python binds a subpackage to its parent once, and did so to the failed one.
            for part in iter_modules(models.__path__):
                setattr(models, part.name, import_module(f"mmaction.models.{part.name}"))


def register_initialisers() -> None:
    """AAGCN's ``ConvBranch`` initialiser is in a package that its registry does not look in."""
    import mmaction.engine  # noqa: F401
