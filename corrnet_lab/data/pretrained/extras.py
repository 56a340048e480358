"""Libraries that only an extra installs."""

from importlib import import_module
from typing import Any

from corrnet_lab.errors import CorrNetLabError


def optional(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise CorrNetLabError(
            f"This needs {module.partition('.')[0]}. Install corrnet-lab with its extra [{extra}]. "
            f"In a checkout, run: scripts/install {extra}"
        ) from error
