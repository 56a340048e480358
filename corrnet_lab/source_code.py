"""Reading a module's source without importing it."""

import ast
import sys
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec, resolve_name
from pathlib import Path

PACKAGE = __name__.partition(".")[0]
LIBRARY_FOLDERS = {"site-packages", "dist-packages"}


@cache
def file_of(module: str) -> Path | None:
    top, *rest = module.split(".")
    try:
        spec = find_spec(top) if top.isidentifier() else None
    except ValueError:  # __main__
        return None
    if spec is None:
        return None
    if spec.submodule_search_locations is None:
        return Path(spec.origin) if not rest and spec.origin and spec.origin.endswith(".py") else None
    stems = [Path(folder, *rest) for folder in spec.submodule_search_locations]
    files = [file for stem in stems for file in (stem / "__init__.py", stem.with_suffix(".py"))]
    # Comparing names keeps `from .linear import CCA` from matching cca.py where letter case is ignored.
    return next((file for file in files if file.is_file() and file in file.parent.iterdir()), None)


def is_library(module: str) -> bool:
    """Whether it is this package, a part of Python, or installed, and so none of the user's own files."""
    if module.partition(".")[0] in (PACKAGE, *sys.stdlib_module_names):
        return True
    return not (path := file_of(module)) or not LIBRARY_FOLDERS.isdisjoint(path.parts)


@cache
def tree_of(module: str) -> ast.Module:
    """It is shared, so leave it as it is. A module with no source gives an empty one."""
    return ast.parse(path.read_bytes() if (path := file_of(module)) else "")


def imported_names(module: str, nodes: Iterator[ast.AST]) -> Iterator[tuple[str, str, str]]:
    """For each `from PARENT import NAME as ALIAS` among a module's `nodes`: the alias, the parent and the name."""
    path = file_of(module)
    package = module if path and path.name == "__init__.py" else module.rpartition(".")[0]
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and (package or not node.level):
            parent = resolve_name("." * node.level + (node.module or ""), package)
            yield from ((alias.asname or alias.name, parent, alias.name) for alias in node.names)


@cache
def public_homes() -> dict[str, str]:
    """The module of each name that the package's __init__ lists."""
    listed = imported_names(
        PACKAGE, (node for top in tree_of(PACKAGE).body if isinstance(top, ast.If) for node in top.body)
    )
    return {name: parent for name, parent, _ in listed}
