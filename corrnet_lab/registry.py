"""Every model, dataset and task by its name. A class is found by its base, in this package or in a plug-in."""

import ast
import inspect
import re
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from corrnet_lab import plugins
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.outline import outline_of
from corrnet_lab.source_code import PACKAGE, tree_of

# For each kind, the class that all derive from, and the folders that hold the built-in ones.
KINDS = {
    "model": (f"{PACKAGE}.models.base.MultiViewModel", ["models", "analysis"]),
    "dataset": (f"{PACKAGE}.data.dataset.Dataset", ["data", "analysis"]),
    "task": (f"{PACKAGE}.tasks.base.Task", ["tasks"]),
}
_SUBCLASS = re.compile(rb"^class \w+\((?!NamedTuple|Protocol|TypedDict)", re.MULTILINE)


def registered(kind: str) -> dict[str, type]:
    """By name. A built-in class comes as its outline, and `real` imports it."""
    found = dict(built_in(kind))
    for cls in plugins.provided():
        is_new = isinstance(cls, type) and not is_built_in(cls) and _is_usable(cls, kind)
        if is_new and (other := found.setdefault(name_of(cls), cls)) is not cls:
            raise CorrNetLabError(
                f"{target_of(cls)} and {target_of(other)} are both {kind}={name_of(cls)}. Rename the class, or give it "
                "a cli_name."
            )
    return dict(sorted(found.items()))


@cache
def built_in(kind: str) -> dict[str, type]:
    root = Path(__file__).parent
    files = (file for folder in KINDS[kind][1] for file in (root / folder).rglob("*.py"))
    modules = (
        ".".join([PACKAGE, *file.relative_to(root).with_suffix("").parts])
        for file in files
        if _SUBCLASS.search(file.read_bytes())
    )
    classes = (
        outline_of(module, node.name)
        for module in modules
        for node in tree_of(module).body
        if isinstance(node, ast.ClassDef) and node.bases
    )
    return {name_of(cls): cls for cls in classes if _is_usable(cls, kind)}


def known_class(target: str) -> type | None:
    """The class that a config's `_target_` names, or its outline, if that takes no import."""
    module, _, name = target.rpartition(".")
    if module.startswith(f"{PACKAGE}."):
        return found if isinstance(found := outline_of(module, name), type) else None
    return next((cls for cls in plugins.provided() if isinstance(cls, type) and target_of(cls) == target), None)


def real(cls: type) -> Any:
    return getattr(import_module(cls.__module__), cls.__name__) if is_built_in(cls) else cls


def is_built_in(cls: type) -> bool:
    return cls.__module__.partition(".")[0] == PACKAGE


def name_of(cls: type) -> str:
    return (
        vars(cls).get("cli_name")
        or re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", cls.__name__).lower()
    )


def target_of(cls: type) -> str:
    return f"{cls.__module__}.{cls.__name__}"


def summary_of(cls: type) -> str:
    return (cls.__doc__ or "").strip().partition("\n")[0]


def _is_usable(cls: type, kind: str) -> bool:
    derives = KINDS[kind][0] in map(target_of, cls.__mro__[1:])
    derives |= kind == "dataset" and hasattr(cls, "checksums") and hasattr(cls, "load")  # which is all that one needs
    # A user's class that lacks a method keeps its name, so that the error can say which.
    is_base = inspect.isabstract(cls) and (is_built_in(cls) or bool(cls.__subclasses__()))
    return derives and not cls.__name__.startswith("_") and not is_base
