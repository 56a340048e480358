"""Importing plug-ins: those that are installed, and the files and modules that the user names."""

import logging
import sys
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module, invalidate_caches
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from corrnet_lab import source_code
from corrnet_lab.errors import CorrNetLabError

log = logging.getLogger(__name__)

GROUP = "corrnet_lab.plugins"

# The modules that `use_plugins` was last given, by module name or absolute path.
_named: dict[str, ModuleType] = {}
_folders: list[str] = []


def use_plugins(plugins: str | Path | Sequence[str | Path]) -> None:
    """Import these files or modules, as `plugins=` does. They take the place of any that were named before.

    A file's folder goes on Python's path, so it may import the modules beside it.
    """
    given = [plugins] if isinstance(plugins, str | Path) else plugins
    if (wanted := list(dict.fromkeys(map(_located, given)))) == list(_named):
        return
    _forget()
    try:
        _named.update({name: _imported(name) for name in wanted})
    except BaseException:
        _forget()
        raise


def plugins_in_use() -> tuple[str, ...]:
    """What another process must give `use_plugins` to have the same ones."""
    return tuple(_named)


def module_names() -> list[str]:
    """Those of all plug-ins."""
    loaded = (*installed(), *_named.values())
    return sorted({each.__name__ if isinstance(each, ModuleType) else each.__module__ for each in loaded})


def provided() -> list[Any]:
    """All that the plug-ins' modules hold, and each class that an entry point names directly."""
    loaded = [*installed(), *_named.values()]
    return [item for each in loaded for item in (vars(each).values() if isinstance(each, ModuleType) else [each])]


def function(name: str) -> Callable[..., Any]:
    """A function or a class that a plug-in itself defines. A saved file may name one, and must reach nothing else."""
    modules = [each for each in (*_named.values(), *installed()) if isinstance(each, ModuleType)]
    for module in modules:
        if callable(found := vars(module).get(name)) and _is_users(getattr(found, "__module__", ""), module):
            return found
    raise CorrNetLabError(
        f"encoder={name!r} is in no plug-in. Name the file that defines it, as plugins=FILE, or pass the function "
        "itself, as in load(path, encoder=FUNCTION)."
    )


def _is_users(name: str, plugin: ModuleType) -> bool:
    return name.partition(".")[0] == plugin.__name__.partition(".")[0] or not source_code.is_library(name)


@cache
def installed() -> list[Any]:
    loaded = []
    for point in entry_points(group=GROUP):
        try:
            loaded.append(point.load())
        except Exception as error:  # one broken package must not stop the runs that do without it
            log.warning("The installed plug-in %r is left out, since it cannot be imported: %r", point.name, error)
    return loaded


def _located(given: str | Path) -> str:
    if all(part.isidentifier() for part in str(given).split(".")) and not str(given).endswith(".py"):
        return str(given)
    if not ((path := Path(given).expanduser()).is_file() and path.suffix == ".py"):
        raise CorrNetLabError(f"There is no Python file at '{given}'. plugins= takes files and modules.")
    return str(path.absolute())


def _imported(name: str) -> ModuleType:
    if name.endswith(".py"):
        return _imported_file(Path(name))
    _search(Path.cwd(), last=True)
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        raise CorrNetLabError(f"There is no module {name!r}. plugins= takes files and modules.") from error


def _imported_file(path: Path) -> ModuleType:
    """Under its own name, so that a worker process and a module beside it find the same classes."""
    root = next(folder for folder in path.parents if not (folder / "__init__.py").exists())
    top, *_ = parts = path.relative_to(root).with_suffix("").parts
    importable = all(part.replace("-", "_").isidentifier() and part != "__main__" for part in parts)
    other = find_spec(top) if importable else None
    wanted = (root / top / "__init__.py" if len(parts) > 1 else path).resolve()
    if not importable or (other and other.origin and Path(other.origin).resolve() != wanted):
        raise CorrNetLabError(
            f"Python cannot import '{path.name}' under the name {'.'.join(parts)!r}. Rename the file."
        )
    for folder in dict.fromkeys([path.parent, root]):
        _search(folder)
    return import_module(".".join(parts))


def _search(folder: Path, last: bool = False) -> None:
    sys.path.insert(len(sys.path) if last else 0, str(folder))
    _folders.append(str(folder))
    invalidate_caches()
    source_code.file_of.cache_clear()
    source_code.tree_of.cache_clear()


def _forget() -> None:
    """The next file may have the name of an earlier one."""
    for name, module in _named.items():
        if name.endswith(".py"):
            sys.modules.pop(module.__name__, None)
    _named.clear()
    while _folders:
        if (folder := _folders.pop()) in sys.path:
            sys.path.remove(folder)
