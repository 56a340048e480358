"""Comparing fits by how well validation rows find their partners, and choosing the simplest that is as good as any."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from corrnet_lab.analysis.components import codes_of
from corrnet_lab.analysis.tuning import searched
from corrnet_lab.analysis.validation import Fold
from corrnet_lab.numerics.columns import standardized
from corrnet_lab.numerics.partners import ROUNDING, gain_of, halvings
from corrnet_lab.tuning.selection import chosen, winner
from corrnet_lab.tuning.space import Space

WEIGHTINGS = (1, 0, 2, 4)
MAX_TRIALS = 12

# For each fold and each view, the held-out rows' codes.
type Codes = list[list[np.ndarray]]


class Entry(NamedTuple):
    """A model's best `settings`, their `codes`, and each validation row's `gains`."""

    settings: dict[str, Any]
    codes: Codes
    gains: np.ndarray

    @property
    def score(self) -> float:
        return float(self.gains.mean())


def entry_of(settings: dict[str, Any], codes: Codes) -> Entry:
    return Entry(settings, codes, np.concatenate([halvings(each) for each in codes]))


def best_entry(model: Any, space: Space, folds: Sequence[Fold]) -> Entry:
    """From a search of `space`, in which each trial of a model with ordered components gets its best weighting."""
    entries = {}

    def measure(fits: Sequence[Any], folds: Sequence[Fold]) -> float:
        settings = {name: getattr(fits[0], name) for name in space}
        codes = [codes_of(fit, held_out) for fit, (_, held_out) in zip(fits, folds, strict=True)]

        def weighted(power: int) -> Entry:
            scaled = [
                [c * fit.canonical_correlations_**power for c in own] for fit, own in zip(fits, codes, strict=True)
            ]
            return entry_of(settings | {"weighting": power}, scaled)

        options = (
            map(weighted, WEIGHTINGS) if fits[0].ordered and fits[0].weighting_is_open else [entry_of(settings, codes)]
        )
        entries[repr(settings)] = best = chosen(options, lambda entry: entry.score)  # a full fit replaces a short one
        return best.score

    found = searched(model, folds[0][0], MAX_TRIALS, (), space, folds, measure)["winner"]
    return entries[repr({name: found.get(name, getattr(model, name)) for name in space})]


def as_gaussian(entry: Entry) -> Entry:
    """The better of `entry` and its codes ranked by likelihood.

    A cosine of few components ignores their length. A kernel restores it, and would win on linear data by that alone.
    """
    likely = entry._replace(gains=np.concatenate([halvings(codes, _likelihood) for codes in entry.codes]))
    return chosen([entry, likely], lambda each: each.score)


def side_by_side(first: Entry, second: Entry) -> Entry:
    """Both have the same say in a cosine."""
    folds = zip(first.codes, second.codes, strict=True)
    return entry_of(
        {},
        [
            [np.hstack([a * gain_of(ours), b * gain_of(theirs)]) for a, b in zip(ours, theirs, strict=True)]
            for ours, theirs in folds
        ],
    )


def errors_of(gains: Sequence[np.ndarray], groups: np.ndarray) -> list[float]:
    """The standard error of each one's difference from the best. Rows of one group are no separate evidence."""
    best, numbers = gains[winner([each.mean() for each in gains])], np.unique(groups, return_inverse=True)[1]
    totals = (np.bincount(numbers, each - best - np.mean(each - best)) for each in gains)
    return [float(np.linalg.norm(each)) / len(numbers) for each in totals]


def simplest(gains: Sequence[np.ndarray], groups: np.ndarray, n_errors: float = 1) -> int:
    """The place of the first that is within so many standard errors of the best."""
    scores = [float(each.mean()) for each in gains]
    return next(
        n for n, error in enumerate(errors_of(gains, groups)) if scores[n] + n_errors * error >= max(scores) - ROUNDING
    )


def _likelihood(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The log odds that two rows are partners, if each pair of components is Gaussian and independent of the others."""
    first, second = standardized(first), standardized(second)
    # These same rows are then ranked, so each correlation loses what chance could have given it.
    r = np.tanh(np.maximum(np.arctanh(np.clip(np.mean(first * second, axis=0), 0, 0.999)) - 2 / np.sqrt(len(first)), 0))
    slope = r / (1 - r**2)
    return (first * slope) @ second.T - ((first**2 @ (r * slope))[:, None] + second**2 @ (r * slope)) / 2
