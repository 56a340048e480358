"""Multi-view representation learning behind one scikit-learn-style interface."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from corrnet_lab.errors import CorrNetLabError, DivergenceError
    from corrnet_lab.models.autoencoders.corrnet import CorrNet
    from corrnet_lab.models.autoencoders.deep_corrnet import DeepCorrNet
    from corrnet_lab.models.autoencoders.mae import MAE
    from corrnet_lab.models.deep_cca.dcca import DCCA
    from corrnet_lab.models.kernel.fkcca import FKCCA
    from corrnet_lab.models.kernel.kcca import KCCA
    from corrnet_lab.models.kernel.nkcca import NKCCA
    from corrnet_lab.models.linear.cca import CCA
    from corrnet_lab.models.linear.raw import RawFeatures
    from corrnet_lab.models.loading import load
    from corrnet_lab.models.words.bicvm import BiCVM
    from corrnet_lab.models.words.cl_lsi import CLLSI
    from corrnet_lab.models.words.gloss import WordGloss
    from corrnet_lab.models.words.multitask_lm import MultitaskLM
    from corrnet_lab.text.corpus import Corpus
    from corrnet_lab.text.vectors import WordVectors

__version__ = "0.1.0"
__all__ = [
    "CCA",
    "CLLSI",
    "DCCA",
    "FKCCA",
    "KCCA",
    "MAE",
    "NKCCA",
    "BiCVM",
    "Corpus",
    "CorrNet",
    "CorrNetLabError",
    "DeepCorrNet",
    "DivergenceError",
    "MultitaskLM",
    "RawFeatures",
    "WordGloss",
    "WordVectors",
    "load",
]

# Imported on first use: `--help` and a stored run must not wait for torch.
_HOMES = {
    "BiCVM": "models.words.bicvm",
    "CCA": "models.linear.cca",
    "CLLSI": "models.words.cl_lsi",
    "Corpus": "text.corpus",
    "CorrNet": "models.autoencoders.corrnet",
    "CorrNetLabError": "errors",
    "DCCA": "models.deep_cca.dcca",
    "DeepCorrNet": "models.autoencoders.deep_corrnet",
    "DivergenceError": "errors",
    "FKCCA": "models.kernel.fkcca",
    "KCCA": "models.kernel.kcca",
    "MAE": "models.autoencoders.mae",
    "MultitaskLM": "models.words.multitask_lm",
    "NKCCA": "models.kernel.nkcca",
    "RawFeatures": "models.linear.raw",
    "WordGloss": "models.words.gloss",
    "WordVectors": "text.vectors",
    "load": "models.loading",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
