"""cca-zoo's modules. Its release 4.0.1 imports a private function that scikit-learn 1.10 has renamed."""

from importlib import import_module
from types import ModuleType

from sklearn.utils import _array_api


def zoo(module: str) -> ModuleType:
    vars(_array_api).setdefault("device", _array_api.array_device)
    return import_module(f"cca_zoo.{module}")
