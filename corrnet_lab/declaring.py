"""Declaring a setting once. Constructors, checks, Hydra's config, help and search spaces all derive from that."""

import copy
import inspect
from collections.abc import Mapping
from dataclasses import Field, dataclass, replace
from functools import cache
from inspect import Parameter
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from corrnet_lab import checks
from corrnet_lab.errors import CorrNetLabError, suggest

# A range whose ends differ by this factor is searched on a logarithmic scale.
LOG_FACTOR = 10


class Range(NamedTuple):
    """Values from `low` to `high`, both included."""

    low: float
    high: float
    log: bool
    integer: bool

    def at(self, share: float, digits: int = 6) -> float:
        """The value so far from `low` to `high`, on the range's scale."""
        low, high = self.low, self.high
        value = low * (high / low) ** share if self.log else low + (high - low) * share
        return round(value) if self.integer else min(max(float(f"{value:.{digits}g}"), low), high)


@dataclass(frozen=True)
class Setting:
    default: Any
    help: str = ""
    valid: checks.Valid | None = None
    search: tuple[float, float] | list[Any] | None = None
    config: str | None = None

    @property
    def space(self) -> Range | list[Any] | None:
        if not isinstance(self.search, tuple):
            return self.search
        low, high = self.search
        whole = all(isinstance(end, int) for end in self.search) and not (self.valid and self.valid.allows(low + 0.5))
        return Range(low, high, 0 < LOG_FACTOR * low <= high, whole)


def setting(
    default: Any,
    help: str = "",
    valid: checks.Valid | tuple[float, float] | list[Any] | None = None,
    *,
    search: tuple[float, float] | list[Any] | None = None,
    config: str | None = None,
) -> Any:
    """Declare a setting of a model, a dataset or a task, as an attribute of its class.

    A subclass that declares it again keeps whatever it leaves out.

    Args:
        help: One line, for `--help` and the reference.
        valid: (lowest, highest), a list of choices, or one of `corrnet_lab.checks`. Without it, a number or a truth
            value may be any other of its type.
        search: Where good values lie, as (lowest, highest) or as a list. An empty list undoes an inherited one.
        config: Its default on the command line, where that differs, as an interpolation.
    """
    if isinstance(search, tuple) and not (
        len(search) == 2 and checks.number().allows(search[0]) and search[0] < search[1]
    ):
        raise CorrNetLabError(f"search={search!r} is not valid. Use (lowest, highest), or a list of values.")
    if isinstance(valid, tuple):
        whole = all(isinstance(each, int) for each in (default, *valid))
        valid = (checks.integer if whole else checks.number)(valid[0], maximum=valid[1])
    return Setting(default, help, checks.one_of(*valid) if isinstance(valid, list) else valid, search, config)


class Configurable:
    """A class whose constructor takes its settings and stores them, unless it has a constructor of its own."""

    # Its name on the command line, if that is not the class's in snake_case. It is not inherited.
    cli_name: ClassVar[str]
    # The settings that may be given without their names, in order. None is all.
    positional: ClassVar[tuple[str, ...] | None] = None
    # Settings that a base class adds to all: they need their names, and a hand-written constructor may lack them.
    optional: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        settings(cls)

    if TYPE_CHECKING:

        def __init__(self, *args: Any, **kwargs: Any) -> None: ...

    def __post_init__(self) -> None:
        """The constructor ends with this."""

    def check_params(self) -> None:
        """Raise CorrNetLabError for a bad setting. Extend it for a rule that spans several."""
        check_values(type(self), {name: vars(self)[name] for name in settings_of(type(self)) if name in vars(self)})


def settings[Class: type](cls: Class) -> Class:
    """Turn the declarations in a class's body into its defaults and its constructor."""
    if "_declared" in vars(cls):
        return cls
    inherited, annotations = _declarations(cls), inspect.get_annotations(cls)
    declared = {}
    for name, value in list(vars(cls).items()):
        is_new = name in annotations and not any(hasattr(base, name) for base in cls.__bases__)
        is_plain = is_new and name == name.strip("_") and "ClassVar" not in str(annotations[name])
        if isinstance(value, Field):  # the class is also a dataclass
            value = value.default_factory() if callable(value.default_factory) else value.default
        if isinstance(value, Setting) or name in inherited or is_plain:
            given = value if isinstance(value, Setting) else Setting(value)
            if not (given.valid or name in inherited):
                given = replace(given, valid=_like(given.default, annotations.get(name)))
            declared[name] = given
            if not isinstance(vars(cls)[name], Field):
                setattr(cls, name, given.default)
    cls._declared = declared  # type: ignore[attr-defined]
    is_written = cls.__init__ is not object.__init__ and not hasattr(cls.__init__, "__signature__")  # type: ignore[misc]
    if not is_written or (declared and "__init__" not in vars(cls)):
        cls.__init__ = _constructor(cls)  # type: ignore[misc]
    return cls


def settings_of(cls: Any) -> dict[str, Setting]:
    """By name. An argument of a constructor that was written by hand counts as one too."""
    return _settings_of(cls)


@cache
def _settings_of(cls: type) -> dict[str, Setting]:
    declared, parameters = _declarations(cls), list(inspect.signature(cls.__init__).parameters.values())[1:]  # type: ignore[misc]
    if any(each.kind == Parameter.VAR_KEYWORD for each in parameters) and declared.keys() - set(
        getattr(cls, "optional", ())
    ):
        raise CorrNetLabError(
            f"A copy of {cls.__name__} would lose its **keywords. Declare each with setting(), and drop __init__."
        )
    return {
        each.name: replace(declared.get(each.name, Setting(None, valid=checks.anything())), default=each.default)
        for each in parameters
        if each.kind in (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
    }


def search_space(model: Any) -> dict[str, Range | list[Any]]:
    """For each setting of a model or its class that is worth tuning, a range or a list of values."""
    declared = settings_of(model if isinstance(model, type) else type(model))
    return {name: each.space for name, each in declared.items() if each.space}


def check_values(cls: type, values: Mapping[str, Any]) -> None:
    known = settings_of(cls)
    for name, value in values.items():
        if name not in known:
            remedy = suggest(name, known) if known else ""
            raise CorrNetLabError(
                f"{cls.__name__} has no setting {name!r}. Is it the right one for this task? {remedy}"
            )
        if valid := known[name].valid:
            valid.require(name, value)


def _declarations(cls: type) -> dict[str, Setting]:
    merged: dict[str, Setting] = {}
    for base in reversed(cls.__mro__):
        for name, new in vars(base).get("_declared", {}).items():
            stated = {part: value for part, value in vars(new).items() if part == "default" or value not in (None, "")}
            merged[name] = replace(merged.get(name, new), **stated)
    return merged


def _like(default: Any, annotation: Any) -> checks.Valid:
    if isinstance(default, bool) and annotation in (None, bool, "bool"):
        return checks.one_of(True, False)
    if checks.integer().allows(default) and annotation in (None, int, "int"):
        return checks.integer()
    if checks.number().allows(default) and annotation in (None, float, "float"):
        return checks.number()
    return checks.anything()


def _constructor(cls: Any) -> Any:
    defaults = {name: each.default for name, each in _declarations(cls).items()}
    usual = [name for name in defaults if name not in cls.optional]
    first = [name for name in (usual if cls.positional is None else cls.positional) if name in defaults]
    parameters = [Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, default=defaults[name]) for name in first]
    parameters += [
        Parameter(name, Parameter.KEYWORD_ONLY, default=to) for name, to in defaults.items() if name not in first
    ]
    signature = inspect.Signature([Parameter("self", Parameter.POSITIONAL_OR_KEYWORD), *parameters])

    def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
        given = signature.bind(self, *args, **kwargs).arguments
        vars(self).update({name: given[name] if name in given else copy.copy(to) for name, to in defaults.items()})
        self.__post_init__()

    __init__.__signature__ = signature  # type: ignore[attr-defined]
    return __init__
