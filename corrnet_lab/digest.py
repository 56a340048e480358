"""Hashing the code that computes a result, without importing it."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec, resolve_name
from pathlib import Path

import corrnet_lab

# These can refuse a run or name it, but cannot change its result.
INERT = {f"corrnet_lab.{name}" for name in ("errors", "checks", "files", "digest", "data.sources", "data.needs")}
INERT.add("corrnet_lab.data.multimodal.rebuilding")  # what it writes is named by its checksum
# These hand the data to a model and the model to a task, in every run.
GLUE = ("corrnet_lab.runs.runner", "corrnet_lab.models.loading")


@cache
def source_digest(module: str) -> str:
    """A hash of `module` and of all that it imports from its own package or from this one, and of GLUE.

    Comments, docstrings and layout do not count, and neither do modules that it never reaches.
    """
    packages = {corrnet_lab.__name__, module.partition(".")[0]}
    sources = {name: parsed[0] for name in GLUE if (parsed := _parse(name))}
    pending = [module]
    while pending:
        name = pending.pop()
        if name not in INERT | sources.keys() and name.partition(".")[0] in packages and (parsed := _parse(name)):
            sources[name] = parsed[0]
            pending += parsed[1]
    return hashlib.sha256(repr(sorted(sources.items())).encode()).hexdigest()


@cache
def _parse(module: str) -> tuple[str, list[str]] | None:
    """A module's normalised source, and the modules that it imports."""
    if (path := _file_of(module)) is None:
        return None
    tree = ast.parse(path.read_bytes())
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    imported: list[str] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            imported += _imported_modules(node, package)
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node, False):
            del node.body[0]
    return ast.unparse(tree), imported


def _imported_modules(node: ast.Import | ast.ImportFrom, package: str) -> Iterator[str]:
    for alias in node.names:
        if isinstance(node, ast.Import):
            yield alias.name
        else:
            parent = resolve_name("." * node.level + (node.module or ""), package)
            yield f"{parent}.{alias.name}" if _file_of(f"{parent}.{alias.name}") else parent


@cache
def _file_of(module: str) -> Path | None:
    top, *rest = module.split(".")
    spec = find_spec(top) if top.isidentifier() else None
    if spec is None:
        return None
    if spec.submodule_search_locations is None:
        return Path(spec.origin) if not rest and spec.origin and spec.origin.endswith(".py") else None
    stems = [Path(folder, *rest) for folder in spec.submodule_search_locations]
    files = [file for stem in stems for file in (stem / "__init__.py", stem.with_suffix(".py"))]
    # Comparing names keeps `from .linear import CCA` from matching cca.py where letter case is ignored.
    return next((file for file in files if file.is_file() and file in file.parent.iterdir()), None)
