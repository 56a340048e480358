"""Hashing the code that computes a result, without importing it."""

import ast
import hashlib
import sys
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any

from corrnet_lab import checks, plugins
from corrnet_lab.declaring import settings_of
from corrnet_lab.registry import built_in, known_class
from corrnet_lab.source_code import PACKAGE, file_of, imported_names, is_library, public_homes

# These can refuse a run, name it or find its classes, but cannot change its result.
INERT = {PACKAGE} | {
    f"{PACKAGE}.{name}"
    for name in ("errors", "checks", "files", "digest", "registry", "plugins", "data.sources", "data.needs")
}
INERT.add(f"{PACKAGE}.data.multimodal.rebuilding")  # what it writes is named by its checksum
# The `_target_` of a model that is read from its `path`.
SAVED = f"{PACKAGE}.models.loading.load"
# These hand the data to a model and the model to a task, in every run.
GLUE = (f"{PACKAGE}.runs.runner", f"{PACKAGE}.runs.fitting", f"{PACKAGE}.models.loading")


def code_of(section: dict[str, Any]) -> str:
    """A hash of the code that a section of a config names: its class, its encoders, and the models inside it."""
    if section["_target_"] == SAVED:  # its file may name any class
        ours = {cls.__module__ for cls in built_in("model").values()}
        return "+".join([_digest(*sorted(ours)), *map(source_digest, plugins.module_names())])
    declared = settings_of(cls).get("encoder") if (cls := known_class(section["_target_"])) else None
    encoders = (section.get("encoder") if declared and declared.valid is checks.FUNCTIONS else None) or []
    functions = map(plugins.function, [encoders] if isinstance(encoders, str) else encoders)
    modules = [section["_target_"].rpartition(".")[0], *(function.__module__ for function in functions)]
    return "+".join([*map(source_digest, modules), *map(code_of, inner_sections(section))])


def inner_sections(section: dict[str, Any]) -> list[dict[str, Any]]:
    return [value for value in section.values() if isinstance(value, dict) and "_target_" in value]


def scientific(value: Any, ignored: str | None = "device") -> Any:
    """`value` without what cannot change a result: where a model is computed, and whether 2 is typed as 2.0."""
    if isinstance(value, dict):
        kept = ((key, item) for key, item in value.items() if key != ignored)
        return {key: scientific(item, None if key in ("dataset", "task") else ignored) for key, item in kept}
    if isinstance(value, list | tuple):
        return [scientific(item, ignored) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def source_digest(module: str) -> str:
    """A hash of `module`, of all that it imports from its own package, this one or the user's files, and of GLUE.

    Comments, docstrings, help texts and layout do not count, and neither do modules that it never reaches.
    """
    return _digest(module, place=file_of(module))


@cache
def _digest(*modules: str, place: Path | None = None) -> str:
    """`place` tells two plug-ins of one name apart in the cache."""
    packages = {PACKAGE, *(module.partition(".")[0] for module in modules)}
    sources = {name: _parse(name, file_of(name))[0] for name in GLUE}
    pending = [name for module in modules for name in _with_parents(module)]
    while pending:
        if (name := pending.pop()) not in INERT and name not in sources and (path := file_of(name)):
            sources[name], imported = _parse(name, path)
            is_ours = name.partition(".")[0] == PACKAGE
            sources[name] += "" if is_ours else _off_the_path(imported, path.parent)
            pending += (
                each for each in imported if each.partition(".")[0] in packages or not (is_ours or is_library(each))
            )
    return hashlib.sha256(repr(sorted(sources.items())).encode()).hexdigest()


def _off_the_path(imported: list[str], folder: Path) -> str:
    """The source of any module nearby that Python finds only after the user's code has added its folder to the path."""
    lost = sorted(
        {name for name in imported if name.isidentifier() and name not in sys.stdlib_module_names and not file_of(name)}
    )
    files = (
        file for name in lost for place in ("*/", "../", "../*/") for file in sorted(folder.glob(f"{place}{name}.py"))
    )
    return repr([file.read_bytes() for file in files])


@cache
def _parse(module: str, path: Path) -> tuple[str, list[str]]:
    """A module's normalised source, and the modules that it imports."""
    nodes = list(ast.walk(tree := ast.parse(path.read_bytes())))
    imported = [home for _, parent, name in imported_names(module, iter(nodes)) for home in _homes(parent, name)]
    for node in nodes:
        match node:
            case ast.Import():
                imported += (alias.name for alias in node.names)
            case ast.Attribute(value=ast.Name(id=owner)) if owner == PACKAGE and not module.startswith(f"{PACKAGE}."):
                imported += _homes(PACKAGE, node.attr)
            case ast.Call(args=[ast.Constant(value=str(name)), *_]) if ast.unparse(node.func).endswith("import_module"):
                imported.append(name)
            case ast.Call(func=ast.Name(id="setting"), args=[_, ast.Constant() as text, *_]):
                text.value = ""
            case ast.Module() | ast.ClassDef() | ast.FunctionDef() if ast.get_docstring(node, False):
                del node.body[0]
    return ast.unparse(tree), [each for name in imported for each in _with_parents(name)]


def _homes(parent: str, name: str) -> list[str]:
    """The modules that `from parent import name` takes its code from."""
    if file_of(f"{parent}.{name}"):
        return [f"{parent}.{name}"]
    if parent != PACKAGE:
        return [parent]
    if name in public_homes():
        return [public_homes()[name]]
    return [cls.__module__ for cls in built_in("model").values() if name in (cls.__name__, "*")]


def _with_parents(module: str) -> Iterator[str]:
    """Importing a module runs its packages' __init__ too. Ours are empty."""
    return iter([module]) if module.startswith(f"{PACKAGE}.") else accumulate(module.split("."), "{}.{}".format)
