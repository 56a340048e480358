"""The settings of a search's trials."""

import json
from collections.abc import Mapping
from typing import Any

from corrnet_lab.declaring import Range, search_space, settings_of

type Space = dict[str, Range | list[Any]]

# Enough to find every point of a small space of lists.
MIN_DRAWS = 256
DIGITS = 2
# A value in this share of either end of its range is at the edge.
EDGE = 0.05
# Declared learning rates below 1 are for optimisers that scale their steps. These need rates so many times as high.
PLAIN_OPTIMIZERS, PLAIN_RATE_FACTOR = ("sgd", "adagrad"), 40


def space_of(cls: Any, settings: Mapping[str, Any]) -> Space:
    """The ranges that a model's class declares, for a model with these settings."""
    space = search_space(cls)
    rates, optimizer = space.get("learning_rate"), settings.get("optimizer")
    if isinstance(rates, Range) and rates.high < 1 and optimizer in PLAIN_OPTIMIZERS:
        space["learning_rate"] = rates._replace(low=rates.low * PLAIN_RATE_FACTOR, high=rates.high * PLAIN_RATE_FACTOR)
    return space


def hard_ends(cls: Any, name: str) -> list[float]:
    """The ends of a setting's range beyond which no value is valid."""
    declared = settings_of(cls)[name]
    if not (isinstance(space := declared.space, Range) and declared.valid):
        return []
    low, high = space.low, space.high
    beyond = {low: low - 1, high: high + 1} if space.integer else {low: low - 1e-12, high: high + 1e-12}
    return [end for end, value in beyond.items() if not declared.valid.allows(value)]


def sampled(space: Space, defaults: Mapping[str, Any], n_trials: int) -> list[dict[str, Any]]:
    """The defaults, as no setting at all, and then distinct points of a Sobol sequence. More trials only add some."""
    from scipy.stats import qmc  # which takes half a second to import

    trials: dict[str, dict[str, Any]] = {_key({name: defaults.get(name) for name in space}): {}}
    power = (max(MIN_DRAWS, 4 * n_trials) - 1).bit_length()
    for point in qmc.Sobol(len(space), rng=0).random_base2(power).tolist() if space else ():
        settings = {name: _value(values, share) for (name, values), share in zip(space.items(), point, strict=True)}
        trials.setdefault(_key(settings), settings)
    return list(trials.values())[:n_trials]


def is_at_edge(value: Any, values: Range | list[Any], hard: list[float]) -> bool:
    if not isinstance(values, Range):
        return False
    is_low, is_high = value <= values.at(EDGE, DIGITS), value >= values.at(1 - EDGE, DIGITS)
    return (is_low and values.low not in hard) or (is_high and values.high not in hard)


def described(space: Space) -> dict[str, Any]:
    """As JSON values."""
    return {
        name: {"low": values.low, "high": values.high} if isinstance(values, Range) else json.loads(_key(values))
        for name, values in space.items()
    }


def _value(values: Range | list[Any], share: float) -> Any:
    return values.at(share, DIGITS) if isinstance(values, Range) else values[int(share * len(values))]


def _key(value: Any) -> str:
    return json.dumps(value, default=repr)
