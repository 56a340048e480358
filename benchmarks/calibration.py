"""Percent of draws with a finding at the level 0.01: overall_p_value, and n_significant for each model."""

import os
from argparse import Namespace
from collections.abc import Collection
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from scipy import stats

from benchmarks.draws import CONFOUNDED, FURTHER, PLANTED, UNRELATED, Kind, draw
from benchmarks.measure import show
from corrnet_lab import CCA, KCCA, Auto, CorrNet, association_test, cross_validate
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.inference.stages import LEVEL

MODELS: dict[str, Any] = {
    "CCA": CCA(),
    "KCCA": KCCA(),
    "CorrNet": CorrNet(epochs=30, learning_rate=0.03, random_state=0),
    "Auto": Auto(random_state=0),
}
# For each model, its share of --draws.
SHARES = {"CCA": 1, "KCCA": 1, "CorrNet": 1 / 10, "Auto": 1 / 10}
PLANTED_SHARE = 1 / 4
# The overall test needs no fit, so it can afford the draws that tell 1% from 1.5%.
MORE_DRAWS = 5
MAX_RATE, FAMILY_ERROR = 0.015, 0.05


def findings(kind: str, number: int, model: str) -> tuple[bool, bool]:
    """Whether the overall test finds something in this draw, and whether any component does."""
    views, stated = draw(kind, number)
    impute = "mean" if any(np.isnan(view).any() for view in views) else None
    result = cross_validate(MODELS[model], views, impute=impute, **stated)
    return result.metrics["overall_p_value"] <= LEVEL, result.n_significant > 0


def is_associated(kind: str, number: int) -> bool:
    views, stated = draw(kind, number)
    return association_test(views, **stated).p_value <= LEVEL


def bound(n_draws: int, n_kinds: int) -> int:
    """The most findings that a test at its level gives in any of so many kinds, 19 times in 20."""
    return int(stats.binom.isf(FAMILY_ERROR / n_kinds, n_draws, LEVEL))


def report(options: Namespace) -> None:
    faults = []
    for title, kinds, models in (
        ("Unrelated views", UNRELATED, MODELS),
        ("Further unrelated views", FURTHER, ["CCA"]),
        ("Views that share only a condition", CONFOUNDED, ["CCA", "Auto"]),
    ):
        counts, draws = _counts(kinds, models, options.draws)
        rates = {test: sum(own[test] for own in counts.values()) / len(kinds) / draws[test] for test in draws}
        bounds = {test: bound(draws[test], len(kinds)) for test in draws}
        _show(title, counts | {"All": {test: rates[test] * draws[test] for test in draws}, "Bound": bounds}, draws)
        faults += [f"{test} on {kind}" for kind, own in counts.items() for test in own if own[test] > bounds[test]]
        faults += [f"{test} on all {title.lower()}" for test in draws if rates[test] > MAX_RATE]
    _show("Planted signals", *_counts(PLANTED, MODELS, max(1, round(PLANTED_SHARE * options.draws))))
    report_overall(MORE_DRAWS * options.draws)
    if faults:
        raise CorrNetLabError(f"Too many false findings: {'; '.join(faults)}.")


def report_overall(n_draws: int) -> None:
    with Parallel(os.cpu_count()) as parallel:
        counts = {kind: sum(parallel(delayed(is_associated)(kind, n) for n in range(n_draws))) for kind in UNRELATED}
    counts |= {"All": np.mean(list(counts.values())), "Bound": bound(n_draws, len(counts))}
    _show(
        "Unrelated views, with more draws", {kind: {"Overall": n} for kind, n in counts.items()}, {"Overall": n_draws}
    )


def _counts(
    kinds: dict[str, Kind], models: Collection[str], n_draws: int
) -> tuple[dict[str, dict[str, float]], dict[str, int]]:
    """For each kind and test, how many draws had a finding; and each test's number of draws."""
    draws = {"Overall": n_draws} | {model: max(1, round(SHARES[model] * n_draws)) for model in models}
    counts: dict[str, dict[str, float]] = {kind: {} for kind in kinds}
    with Parallel(os.cpu_count()) as parallel:
        for kind, own in counts.items():
            for model in models:
                found = np.sum(parallel(delayed(findings)(kind, number, model) for number in range(draws[model])), 0)
                own.setdefault("Overall", found[0])  # which is the same for every model
                own[model] = found[1]
    return counts, draws


def _show(title: str, counts: dict[str, Any], draws: dict[str, int]) -> None:
    print(f"\n{title}")
    lines = [{"kind": kind} | {test: 100 * own[test] / draws[test] for test in draws} for kind, own in counts.items()]
    show([*lines, {"kind": "Draws of each kind"} | draws])
