"""Multi-view representation learning behind one scikit-learn-style interface.

Names are imported on first use, since `--help` and a stored run must not wait for torch. Models come from the registry,
and all else from the imports below, which `public_homes` reads.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from corrnet_lab.analysis.adaptation import adapt as adapt
    from corrnet_lab.analysis.cross_validation import cross_validate as cross_validate
    from corrnet_lab.analysis.interpretation import interpret as interpret
    from corrnet_lab.analysis.labels import predict_labels as predict_labels
    from corrnet_lab.analysis.partners import nearest_partners as nearest_partners
    from corrnet_lab.analysis.tuning import tune as tune
    from corrnet_lab.conformance.checking import check_model as check_model
    from corrnet_lab.data.dataset import Dataset as Dataset
    from corrnet_lab.data.dataset import Split as Split
    from corrnet_lab.data.dataset import Splits as Splits
    from corrnet_lab.data.embeddings import read_vectors as read_vectors
    from corrnet_lab.data.pretrained.encoding import encode as encode
    from corrnet_lab.data.pretrained.translation import translate as translate
    from corrnet_lab.data.user_files.paired import read_views as read_views
    from corrnet_lab.declaring import search_space as search_space
    from corrnet_lab.declaring import setting as setting
    from corrnet_lab.errors import CorrNetLabError as CorrNetLabError
    from corrnet_lab.errors import DivergenceError as DivergenceError
    from corrnet_lab.inference.association import association_test as association_test
    from corrnet_lab.models.base import MultiViewModel as MultiViewModel
    from corrnet_lab.models.deep_cca.two_tower import TwoTowerModel as TwoTowerModel
    from corrnet_lab.models.loading import load as load
    from corrnet_lab.models.preparing.prepared import Prepared as Prepared
    from corrnet_lab.models.views import Views as Views
    from corrnet_lab.plugins import use_plugins as use_plugins
    from corrnet_lab.reports.html.writing import write_report as write_report
    from corrnet_lab.runs.listing import load_runs as load_runs
    from corrnet_lab.runs.listing import outdated_folders as outdated_folders
    from corrnet_lab.tasks.base import Task as Task
    from corrnet_lab.text.corpus import Corpus as Corpus
    from corrnet_lab.text.vectors import WordVectors as WordVectors
    from corrnet_lab.training.callbacks import TensorBoard as TensorBoard

__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    from corrnet_lab.source_code import file_of, public_homes

    if name == "__all__":
        return __dir__()
    # `from corrnet_lab import checks` asks here first.
    is_other = name.startswith("_") or file_of(f"{__name__}.{name}")
    if is_other or not (home := public_homes().get(name) or _model_homes().get(name)):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(home), name)


def __dir__() -> list[str]:
    from corrnet_lab.source_code import public_homes

    return sorted(public_homes() | _model_homes())


def _model_homes() -> dict[str, str]:
    from corrnet_lab.registry import built_in

    return {cls.__name__: cls.__module__ for cls in built_in("model").values()}
