"""Checks of single settings, so that every model, dataset and task words its errors alike."""

import math
from numbers import Integral, Real
from typing import Any

from corrnet_lab.errors import CorrNetLabError

AUTO = "auto"
DEVICES = (AUTO, "cpu", "cuda")


def integer(name: str, value: Any, minimum: int, *also: Any, maximum: float = math.inf) -> None:
    limits = f"of at least {minimum}" + (f" and at most {maximum}" if maximum < math.inf else "")
    _require(_is_integer(value) and minimum <= value <= maximum, name, value, [f"an integer {limits}"], also)


def widths(name: str, value: Any) -> None:
    valid = isinstance(value, list | tuple) and all(_is_integer(width) and width > 0 for width in value)
    _require(valid, name, value, ["a list of layer widths, such as [500,300]"], ())


def non_negative(name: str, value: Any, *also: Any) -> None:
    _require(_is_number(value) and value >= 0, name, value, ["a number of at least 0"], also)


def positive(name: str, value: Any, *also: Any) -> None:
    _require(_is_number(value) and value > 0, name, value, ["a number above 0"], also)


def share(name: str, value: Any) -> None:
    _require(_is_number(value) and 0 < value <= 1, name, value, ["a number above 0 and at most 1"], ())


def decay(name: str, value: Any) -> None:
    _require(_is_number(value) and 0 <= value < 1, name, value, ["a number of at least 0 and below 1"], ())


def one_of(name: str, value: Any, *choices: Any) -> None:
    _require(False, name, value, [], choices)


def subset(name: str, value: Any, choices: list[str]) -> None:
    known = isinstance(value, list | tuple) and all(item in choices for item in value)
    valid = known and 0 < len(value) == len(set(value))
    _require(valid, name, value, [f"a list of distinct entries from [{','.join(choices)}]"], ())


def _is_integer(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def _require(valid: bool, name: str, value: Any, wanted: list[str], also: tuple[Any, ...]) -> None:
    if not valid and not any(isinstance(value, type(choice)) and value == choice for choice in also):
        raise CorrNetLabError(f"{name}={value!r} is not valid. Use {' or '.join([*wanted, *map(repr, also)])}.")
