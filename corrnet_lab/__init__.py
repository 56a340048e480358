"""Multi-view representation learning behind one scikit-learn-style interface."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from corrnet_lab.data.embeddings import read_vectors
    from corrnet_lab.data.own.paired import read_views
    from corrnet_lab.errors import CorrNetLabError, DivergenceError
    from corrnet_lab.inference.association import association_test
    from corrnet_lab.models.autoencoders.bridge import BridgeCorrNet
    from corrnet_lab.models.autoencoders.corrnet import CorrNet
    from corrnet_lab.models.autoencoders.deep_corrnet import DeepCorrNet
    from corrnet_lab.models.autoencoders.mae import MAE
    from corrnet_lab.models.concatenation import Concatenation
    from corrnet_lab.models.contrastive.corrnet_plus import CorrNetPlus
    from corrnet_lab.models.deep_cca.autoencoders import DCCAE, CorrAE, DistAE, SplitAE
    from corrnet_lab.models.deep_cca.dcca import DCCA
    from corrnet_lab.models.deep_cca.dpcca import DPCCA
    from corrnet_lab.models.deep_cca.noi import NOI
    from corrnet_lab.models.deep_cca.sdl import SDL
    from corrnet_lab.models.kernel.fkcca import FKCCA
    from corrnet_lab.models.kernel.kcca import KCCA
    from corrnet_lab.models.kernel.ncca import NCCA
    from corrnet_lab.models.kernel.nkcca import NKCCA
    from corrnet_lab.models.linear.cca import CCA
    from corrnet_lab.models.linear.gcca import GCCA
    from corrnet_lab.models.linear.pcca import PCCA, PPCCA
    from corrnet_lab.models.linear.raw import RawFeatures
    from corrnet_lab.models.loading import load
    from corrnet_lab.models.views import Views
    from corrnet_lab.models.words.bicvm import BiCVM
    from corrnet_lab.models.words.cl_lsi import CLLSI
    from corrnet_lab.models.words.gloss import WordGloss
    from corrnet_lab.models.words.image_pivoting import ImagePivoting
    from corrnet_lab.models.words.multitask_lm import MultitaskLM
    from corrnet_lab.tasks.own.adaptation import adapt
    from corrnet_lab.tasks.own.cross_validation import cross_validate
    from corrnet_lab.text.corpus import Corpus
    from corrnet_lab.text.vectors import WordVectors

__version__ = "0.1.0"
__all__ = [
    "CCA",
    "CLLSI",
    "DCCA",
    "DCCAE",
    "DPCCA",
    "FKCCA",
    "GCCA",
    "KCCA",
    "MAE",
    "NCCA",
    "NKCCA",
    "NOI",
    "PCCA",
    "PPCCA",
    "SDL",
    "BiCVM",
    "BridgeCorrNet",
    "Concatenation",
    "Corpus",
    "CorrAE",
    "CorrNet",
    "CorrNetLabError",
    "CorrNetPlus",
    "DeepCorrNet",
    "DistAE",
    "DivergenceError",
    "ImagePivoting",
    "MultitaskLM",
    "RawFeatures",
    "SplitAE",
    "Views",
    "WordGloss",
    "WordVectors",
    "adapt",
    "association_test",
    "cross_validate",
    "load",
    "read_vectors",
    "read_views",
]

# Imported on first use: `--help` and a stored run must not wait for torch.
_HOMES = {
    "BiCVM": "models.words.bicvm",
    "BridgeCorrNet": "models.autoencoders.bridge",
    "CCA": "models.linear.cca",
    "CLLSI": "models.words.cl_lsi",
    "Concatenation": "models.concatenation",
    "Corpus": "text.corpus",
    "CorrAE": "models.deep_cca.autoencoders",
    "CorrNet": "models.autoencoders.corrnet",
    "CorrNetLabError": "errors",
    "CorrNetPlus": "models.contrastive.corrnet_plus",
    "DCCA": "models.deep_cca.dcca",
    "DCCAE": "models.deep_cca.autoencoders",
    "DPCCA": "models.deep_cca.dpcca",
    "DeepCorrNet": "models.autoencoders.deep_corrnet",
    "DistAE": "models.deep_cca.autoencoders",
    "DivergenceError": "errors",
    "FKCCA": "models.kernel.fkcca",
    "GCCA": "models.linear.gcca",
    "ImagePivoting": "models.words.image_pivoting",
    "KCCA": "models.kernel.kcca",
    "MAE": "models.autoencoders.mae",
    "MultitaskLM": "models.words.multitask_lm",
    "NCCA": "models.kernel.ncca",
    "NKCCA": "models.kernel.nkcca",
    "NOI": "models.deep_cca.noi",
    "PCCA": "models.linear.pcca",
    "PPCCA": "models.linear.pcca",
    "RawFeatures": "models.linear.raw",
    "SDL": "models.deep_cca.sdl",
    "SplitAE": "models.deep_cca.autoencoders",
    "Views": "models.views",
    "WordGloss": "models.words.gloss",
    "WordVectors": "text.vectors",
    "adapt": "tasks.own.adaptation",
    "association_test": "inference.association",
    "cross_validate": "tasks.own.cross_validation",
    "load": "models.loading",
    "read_vectors": "data.embeddings",
    "read_views": "data.own.paired",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
