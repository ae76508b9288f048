"""Repairs that ``import mmaction.models`` needs."""

import sys
import warnings
from importlib.util import find_spec
from pathlib import Path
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


def skip_multimodal_models() -> None:
    """With ``transformers`` installed, mmaction imports internals that it no longer has."""
    from mmaction.utils import dependency

    dependency.WITH_MULTIMODAL = False


def silence_missing_ops() -> None:
    """mmcv-lite tells every user to install compiled ops that no skeleton model needs."""
    warnings.filterwarnings("ignore", "Fail to import ``MultiScaleDeformableAttention")


def register_initialisers() -> None:
    """AAGCN's ``ConvBranch`` initialiser is in a package that its registry does not look in."""
    import mmaction.engine  # noqa: F401
