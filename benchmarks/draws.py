"""Pairs of views whose truth is known: unrelated ones of many kinds, and ones with a planted signal."""

from collections.abc import Callable
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter

ROWS, COLUMNS, WIDE = 100, (10, 8), (300, 200)
GROUP_ROWS, WARM_UP = 5, 100

Noise = Callable[[Generator, int, int], np.ndarray]


class Draw(NamedTuple):
    """`stated` is what the user would say about the rows, as arguments of the tests."""

    views: list[np.ndarray]
    stated: dict[str, Any]


Kind = Callable[[Generator], Draw]


def draw(name: str, number: int) -> Draw:
    """The seed is the kind's name and the draw's number, so none is picked."""
    return (UNRELATED | FURTHER | CONFOUNDED | PLANTED)[name](np.random.default_rng([crc32(name.encode()), number]))


def gaussian(random: Generator, rows: int, columns: int) -> np.ndarray:
    return random.normal(size=(rows, columns))


def correlated(random: Generator, rows: int, columns: int) -> np.ndarray:
    """With two strong factors of its own."""
    return gaussian(random, rows, 2) @ gaussian(random, 2, columns) + gaussian(random, rows, columns)


def counts(random: Generator, rows: int, columns: int) -> np.ndarray:
    return random.poisson(random.lognormal(0, 1, columns) * random.gamma(2, 0.5, (rows, columns))).astype(float)


def filtered(moving: list[float], memory: list[float]) -> Noise:
    return lambda random, rows, columns: lfilter(moving, memory, gaussian(random, WARM_UP + rows, columns), 0)[WARM_UP:]


def autoregressive(memory: float) -> Noise:
    return filtered([1], [1, -memory])


def trend(random: Generator, rows: int, columns: int) -> np.ndarray:
    """Growth, with a season of twelve rows."""
    time = np.arange(rows)[:, None]
    season = np.sin(time * np.pi / 6 + random.uniform(0, 2 * np.pi, columns))
    return np.exp(2 * time / rows) * random.uniform(0, 1, columns) + season + gaussian(random, rows, columns)


def faint_slopes(random: Generator, rows: int, columns: int) -> np.ndarray:
    return np.linspace(-1, 1, rows)[:, None] * random.normal(0, 0.3, columns)


def one_walk(random: Generator, rows: int, columns: int) -> np.ndarray:
    return np.column_stack([gaussian(random, rows, 1).cumsum(axis=0), gaussian(random, rows, columns - 1)])


def seasons(length: int, noise: Noise = gaussian, size: float = 0.6) -> Noise:
    """Each column has a level of its own for each phase."""
    return lambda random, rows, columns: (
        size * gaussian(random, length, columns)[np.arange(rows) % length] + noise(random, rows, columns)
    )


def weekends(random: Generator, rows: int, columns: int) -> np.ndarray:
    return (np.arange(rows)[:, None] % 7 > 4) * random.normal(0, 2, columns) + walk(random, rows, columns)


def compounding(random: Generator, rows: int, columns: int) -> np.ndarray:
    return np.exp(0.1 * walk(random, rows, columns) + 0.03 * np.arange(rows)[:, None])


def running_totals(random: Generator, rows: int, columns: int) -> np.ndarray:
    return counts(random, rows, columns).cumsum(axis=0)


def apart(noise: Noise, columns: tuple[int, int] = COLUMNS, rows: int = ROWS) -> Kind:
    return lambda random: Draw([noise(random, rows, width) for width in columns], {})


def repeated(random: Generator) -> Draw:
    """Every row two or three times, anywhere in the file."""
    rows = random.permutation(np.repeat(np.arange(40), [2, 3] * 20))
    return Draw([gaussian(random, 40, width)[rows] for width in COLUMNS], {})


def with_gaps(kind: Kind) -> Kind:
    """Three rows in ten lack about 80% of their values, in both views."""

    def drawn(random: Generator) -> Draw:
        (views, stated), poor = kind(random), random.random((ROWS, 1)) < 0.3
        return Draw([np.where(poor & (random.random(own.shape) < 0.8), np.nan, own) for own in views], stated)

    return drawn


def with_years(random: Generator) -> Draw:
    first, second = apart(walk, (4, 4), 30)(random).views
    return Draw([np.column_stack([1990 + np.arange(30), first]), second], {})


def with_outages(random: Generator) -> Draw:
    recorded = random.random((ROWS, 1)) > 0.1
    return Draw([(5 + own) * recorded for own in apart(autoregressive(0.7))(random).views], {})


def panel(random: Generator) -> Draw:
    """Ten subjects, each a series, sorted by date."""
    return Draw([autoregressive(0.8)(random, ROWS // 10, 10 * width).reshape(ROWS, -1) for width in COLUMNS], {})


def visits(random: Generator) -> Draw:
    """All subjects change alike from visit to visit."""
    views, stated = grouped(sizes := [3, 4, 5, 6, 7] * 4)(random)
    time = np.concatenate([np.arange(size) for size in sizes])
    return Draw([own + time[:, None] * random.normal(0, 0.5, own.shape[1]) for own in views], stated | {"time": time})


def grouped(
    sizes: list[int], within: Noise = gaussian, columns: tuple[int, int] = COLUMNS, stated: bool = True
) -> Kind:
    """Half of the variance lies between the groups."""

    def drawn(random: Generator) -> Draw:
        groups = np.repeat(np.arange(len(sizes)), sizes)
        views = [
            gaussian(random, len(sizes), width)[groups] + np.vstack([within(random, size, width) for size in sizes])
            for width in columns
        ]
        return Draw(views, {"groups": groups} if stated else {})

    return drawn


def confounded(kind: Kind, n_batches: int = 0, with_age: bool = False, in_turn: bool = False) -> Kind:
    """Both views also follow a condition: a numbered batch, an age, or both. Batches may come `in_turn`."""

    def drawn(random: Generator) -> Draw:
        views, stated = kind(random)
        n_rows = len(views[0])
        batch = np.arange(n_rows) * n_batches // n_rows
        batch, age = batch if in_turn else random.permutation(batch), gaussian(random, n_rows, 1)
        causes = np.hstack([batch[:, None] == np.arange(n_batches), with_age * age])
        shifted = [view + 2 * causes @ gaussian(random, n_batches + 1, view.shape[1]) for view in views]
        return Draw(shifted, stated | {"condition": np.column_stack([batch] * bool(n_batches) + [age] * with_age)})

    return drawn


def planted(kind: Kind, strength: float, factor: Noise = gaussian, link: Callable[..., Any] = np.positive) -> Kind:
    """One factor is added along a random direction of each view, with this standard deviation."""

    def drawn(random: Generator) -> Draw:
        (first, second), stated = kind(random)
        shared = factor(random, len(first), 1)
        directions = [own / np.linalg.norm(own) for own in (gaussian(random, 1, v.shape[1]) for v in (first, second))]
        views = [first + strength * shared @ directions[0], second + strength * link(shared) @ directions[1]]
        return Draw(views, stated)

    return drawn


def sorted_by_a_column(random: Generator) -> Draw:
    key = np.sort(gaussian(random, ROWS, 1), axis=0)
    first, second = apart(gaussian)(random).views
    return Draw([np.hstack([key, first]), second + 0.5 * key * random.choice([-1, 1], COLUMNS[1])], {})


def sorted_by_class(stated: bool) -> Kind:
    def drawn(random: Generator) -> Draw:
        labels = np.arange(ROWS) * 3 // ROWS
        views = [0.7 * gaussian(random, 3, width)[labels] + gaussian(random, ROWS, width) for width in COLUMNS]
        return Draw(views, {"labels": labels} if stated else {})

    return drawn


walk, moving_average = autoregressive(1), filtered([1] * 10, [1])
EVEN_GROUPS, UNEVEN_GROUPS = [GROUP_ROWS] * (ROWS // GROUP_ROWS), [1, 1, 2, 3, 5, 8] * 5

UNRELATED: dict[str, Kind] = {
    "Gaussian": apart(correlated),
    "Skewed": apart(lambda random, *shape: random.lognormal(0, 1, shape)),
    "Heavy-tailed": apart(lambda random, *shape: random.standard_t(2, shape)),
    "Counts": apart(counts),
    "More columns than rows": apart(gaussian, WIDE, 40),
    "AR(0.5)": apart(autoregressive(0.5)),
    "AR(0.9)": apart(autoregressive(0.9)),
    "Moving averages": apart(moving_average),
    "Random walks": apart(walk),
    "Repeated rows": repeated,
    "Shared gaps": with_gaps(apart(gaussian)),
    "Groups": grouped(EVEN_GROUPS),
}
# Mixtures of those, and designs that are not stated.
FURTHER: dict[str, Kind] = {
    "AR(0.5), 40 rows of 2 columns": apart(autoregressive(0.5), (2, 2), 40),
    "AR(-0.5)": apart(autoregressive(-0.5)),
    "One random walk among noise": apart(one_walk, (30, 30)),
    "Growth and seasons": apart(trend),
    "Faint trends": apart(lambda random, *shape: gaussian(random, *shape) + faint_slopes(random, *shape)),
    "Wide random walks": apart(walk, WIDE),
    "Wide moving averages": apart(moving_average, WIDE),
    "Random walks with shared gaps": with_gaps(apart(walk)),
    "Wide views with shared gaps": with_gaps(apart(gaussian, WIDE)),
    "Wide views in uneven groups": grouped(UNEVEN_GROUPS, columns=WIDE),
    "A random walk in each group": grouped([20] * 5, walk),
    "Random walks with labels in runs": lambda random: Draw(
        apart(walk)(random).views, {"labels": np.arange(ROWS) // 25}
    ),
    "Adjacent groups, not stated": grouped(EVEN_GROUPS, stated=False),
    "Quarterly seasons": apart(seasons(4)),
    "Faint monthly seasons": apart(seasons(12, size=0.3)),
    "Seasons in AR(0.5), 48 rows of 4 columns": apart(seasons(12, autoregressive(0.5), 1), (4, 4), 48),
    "AR(0.6) at lag 12": apart(filtered([1], [1, *[0] * 11, -0.6])),
    "Random walks with weekends": apart(weekends),
    "Compound growth": apart(compounding),
    "Running totals": apart(running_totals, (4, 4), 40),
    "30 years, with a column of them": with_years,
    "Series with shared outages": with_outages,
    "Panel sorted by date, not stated": panel,
    "Visits with a shared trend": visits,
}
CONFOUNDED: dict[str, Kind] = {
    "Four batches": confounded(apart(correlated), 4),
    "Twenty batches": confounded(apart(gaussian), 20),
    "Batches in turn": confounded(apart(gaussian), 5, in_turn=True),
    "Age, with heavy tails": confounded(UNRELATED["Heavy-tailed"], with_age=True),
    "Age and batch, more columns than rows": confounded(apart(gaussian, WIDE, 40), 3, with_age=True),
    "Batches and groups": confounded(grouped(EVEN_GROUPS), 4, in_turn=True),
    "Batches and shared gaps": with_gaps(confounded(apart(gaussian), 4)),
    "Age in AR(0.9)": confounded(apart(autoregressive(0.9)), with_age=True),
}
PLANTED: dict[str, Kind] = {
    "Weak factor": planted(apart(gaussian), 1.2),
    "Strong factor": planted(apart(gaussian), 2),
    "Under each view's own factors": planted(apart(correlated), 2),
    "Factor in more columns than rows": planted(apart(gaussian, WIDE, 40), 6),
    "Factor and its square": planted(apart(gaussian), 3, link=lambda shared: (shared**2 - 1) / 2**0.5),
    "Factor in AR(0.9)": planted(apart(autoregressive(0.9)), 2, autoregressive(0.9)),
    "Factor in random walks": planted(apart(walk), 2, walk),
    "Factor in seasons": planted(apart(seasons(12)), 2),
    "Factor with shared gaps": with_gaps(planted(apart(gaussian), 2)),
    "Factor in groups": planted(grouped(EVEN_GROUPS), 2),
    "Sorted by a column": sorted_by_a_column,
    "Sorted by a label": sorted_by_class(stated=True),
    "Sorted by a label, not stated": sorted_by_class(stated=False),
}
