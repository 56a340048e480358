"""The package's own classes with their settings but without their code, which would take seconds to import."""

import ast
import builtins
from abc import ABCMeta, abstractmethod
from functools import cache
from importlib import import_module
from types import CodeType
from typing import Any

from corrnet_lab.source_code import PACKAGE, file_of, imported_names, tree_of

# These import nothing heavy, so outlines use them as they are.
REAL = (f"{PACKAGE}.declaring", f"{PACKAGE}.checks")
# The class attributes that an outline keeps, beside the settings.
KEPT = (
    "cli_name",
    "positional",
    "optional",
    "dataset",
    "rank_by",
    "headline",
    "config",
    "deterministic",
    "effort",
    "shares_work_along",
)


@cache
def outline_of(module: str, name: str) -> Any:
    """What `name` is in one of the package's modules: a class as its outline, or a constant. Else it is None."""
    if module in REAL:
        return getattr(import_module(module), name)
    if f"{module}.{name}" in REAL:
        return import_module(f"{module}.{name}")
    if module.partition(".")[0] != PACKAGE or not file_of(module):
        return None
    for node in tree_of(module).body:
        match node:
            case ast.ClassDef() if node.name == name:
                return _class(module, node)
            case ast.Assign(targets=[ast.Name(id=target)], value=value) if target == name:
                return _value(module, value)
            case ast.Assign(targets=[ast.Tuple(elts=targets)], value=value) if name in map(ast.unparse, targets):
                return _value(module, value)[list(map(ast.unparse, targets)).index(name)]
    imports = imported_names(module, iter(tree_of(module).body))
    return next(
        (outline_of(parent, real) for alias, parent, real in imports if alias == name), vars(builtins).get(name)
    )


def _class(module: str, node: ast.ClassDef) -> type:
    body: dict[str, Any] = {"__module__": module, "__doc__": ast.get_docstring(node), "__annotations__": {}}
    for part in node.body:
        match part:
            case ast.FunctionDef() if not part.name.startswith("__"):
                is_abstract = any(ast.unparse(each) == "abstractmethod" for each in part.decorator_list)
                body[part.name] = abstractmethod(lambda: None) if is_abstract else None
            case ast.AnnAssign(target=ast.Name(id=name), value=ast.Call(func=ast.Name(id="setting")) as value):
                body[name], body["__annotations__"][name] = _value(module, value), ast.unparse(part.annotation)
            case ast.Assign(targets=[ast.Name(id=name)], value=value) if not name.startswith("__"):
                body[name] = _value(module, value) if name in KEPT else None
            case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):
                body[name] = _value(module, value) if name in KEPT else None
    bases = (outline_of(module, base.id) for base in node.bases if isinstance(base, ast.Name))
    return ABCMeta(node.name, tuple(filter(None, bases)), body)


def _value(module: str, node: ast.expr) -> Any:
    code: CodeType = compile(ast.Expression(node), module, "eval")
    names = {each.id: outline_of(module, each.id) for each in ast.walk(node) if isinstance(each, ast.Name)}
    return eval(code, names)
