"""The public functions and classes as docs/api.md, when this module is run."""

import inspect
import re
import textwrap
from collections.abc import Iterator
from typing import Any

import corrnet_lab
from corrnet_lab.declaring import Configurable
from corrnet_lab.source_code import public_homes

INTRODUCTION = """\
# Python API

`python -m corrnet_lab.cli.python_reference > docs/api.md` writes this page from the docstrings. Import each name from
`corrnet_lab`. Every model has the methods of [`MultiViewModel`](#multiviewmodel), and takes its
[settings](settings.md) as arguments. [Models](models.md) has examples.
"""
# What this page lists, later releases must keep.
METHODS = {
    "MultiViewModel": "fit transform transform_view reconstruct score save to_torch word_vectors rotated history_ "
    "rebuilds check_size check_familiar unset_params fits_along",
    "TwoTowerModel": "loss",
    "Prepared": "fit transform reconstruct save",
    "Dataset": "load checksums",
    "Task": "evaluate check files",
    "Corpus": "from_texts frequent merged with_stems with_lengths bags counts",
    "WordVectors": "nearest means save_word2vec",
}
_SECTION = re.compile(r"^(Args|Attributes):\n((?: .*\n?)+)", re.M)


def reference() -> Iterator[str]:
    names = sorted(public_homes(), key=str.lower)
    yield INTRODUCTION
    yield ", ".join(f"[`{name}`](#{name.lower()})" for name in names) + "\n"
    for name in names:
        public = getattr(corrnet_lab, name)
        call = [f"```text\n{name}{_parameters(public)}\n```"] if _is_called(public) else []
        methods = [_method(public, method) for method in METHODS.get(name, "").split()]
        yield "\n\n".join(filter(None, [f"## {name}", *call, _prose(public), "\n".join(methods)])) + "\n"


def _is_called(public: Any) -> bool:
    """A class with settings is subclassed instead, and an error caught."""
    return not (inspect.isclass(public) and issubclass(public, Configurable | Exception))


def _method(cls: type, name: str) -> str:
    member = getattr(cls, name)
    call = name + ("" if isinstance(member, property) else _parameters(member))
    return f"- `{call}`: " + textwrap.indent(_prose(member), "  ").lstrip()


def _parameters(function: Any) -> str:
    given = inspect.signature(function).parameters
    plain = [each.replace(annotation=each.empty) for name, each in given.items() if name != "self"]
    return re.sub(r"<(function|factory).*?>", "...", str(inspect.Signature(plain)))


def _prose(public: Any) -> str:
    """Its docstring, in which arguments and attributes become a list."""

    def listed(section: re.Match[str]) -> str:
        return re.sub(r"^(\S[^:]*):", r"- `\1`:", textwrap.dedent(section[2]), flags=re.M)

    return _SECTION.sub(listed, inspect.cleandoc(public.__doc__ or ""))


if __name__ == "__main__":
    print(*reference(), sep="\n", end="")
