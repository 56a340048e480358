"""The values that a setting or an argument may have, so that all errors are worded alike."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from corrnet_lab.errors import CorrNetLabError

AUTO = "auto"
DEVICES = (AUTO, "cpu", "cuda")


@dataclass(frozen=True)
class Valid:
    """The values that pass `test`, as `kind` describes them, and `also` some single ones."""

    kind: str | None
    test: Callable[[Any], bool]
    also: tuple[Any, ...] = ()

    def allows(self, value: Any) -> bool:
        return self.test(value) or any(isinstance(value, type(choice)) and value == choice for choice in self.also)

    def require(self, name: str, value: Any) -> None:
        if not self.allows(value):
            raise CorrNetLabError(f"{name}={value!r} is not valid. Use {self}.")

    def __str__(self) -> str:
        return " or ".join([*filter(None, [self.kind]), *map(repr, self.also)])


class _OneOrEach(Valid):
    """A list has one choice for each file, and the error quotes the entry that is wrong."""

    def require(self, name: str, value: Any) -> None:
        for entry in value if isinstance(value, list) else [value]:
            one_of(*self.also).require(name, entry)


def integer(minimum: float = -math.inf, *also: Any, maximum: float = math.inf) -> Valid:
    kind = "an integer" + _limits(minimum, maximum)
    return Valid(kind, lambda value: _is_integer(value) and minimum <= value <= maximum, also)


def number(minimum: float = -math.inf, *also: Any, maximum: float = math.inf) -> Valid:
    kind = "a number" + _limits(minimum, maximum)
    return Valid(kind, lambda value: _is_number(value) and minimum <= value <= maximum, also)


def positive(*also: Any) -> Valid:
    return Valid("a number above 0", lambda value: _is_number(value) and value > 0, also)


def share() -> Valid:
    return Valid("a number above 0 and at most 1", lambda value: _is_number(value) and 0 < value <= 1)


def decay() -> Valid:
    return Valid("a number of at least 0 and below 1", lambda value: _is_number(value) and 0 <= value < 1)


def one_of(*choices: Any) -> Valid:
    return Valid(None, lambda value: False, choices)


def list_of(entries: Valid, kind: str, *also: Any) -> Valid:
    return Valid(kind, lambda value: isinstance(value, list | tuple) and all(map(entries.allows, value)), also)


def either(first: Valid, second: Valid) -> Valid:
    return Valid(f"{first} or {second}", lambda value: first.allows(value) or second.allows(value))


def one_or_each(*choices: Any) -> Valid:
    return _OneOrEach(None, list_of(one_of(*choices), "").test, choices)


def widths() -> Valid:
    return list_of(integer(1), "a list of layer widths, such as [500,300]")


def subset(choices: Sequence[str], *also: Any) -> Valid:
    known = list_of(one_of(*choices), f"a list of distinct entries from [{','.join(choices)}]")
    return Valid(known.kind, lambda value: known.test(value) and 0 < len(value) == len(set(value)), also)


def anything() -> Valid:
    return Valid(None, lambda value: True)


def _limits(minimum: float, maximum: float) -> str:
    limits = [f"at least {minimum}"] * (minimum > -math.inf) + [f"at most {maximum}"] * (maximum < math.inf)
    return f" of {' and '.join(limits)}" if limits else ""


def _is_integer(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def _is_function(value: Any) -> bool:
    return isinstance(value, str) or (callable(value) and not hasattr(type(value), "state_dict"))


FUNCTIONS = Valid(
    "a function that makes a network, its name in a plug-in, or a list of those",
    lambda value: all(map(_is_function, value if isinstance(value, list | tuple) else [value])),
    (None,),
)
