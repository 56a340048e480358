"""What is done to a few hundred rows: a permutation test and two grids against cca-zoo, and `task=embed`.

The tables are generated, in the sizes of breast_tcga's mRNA and miRNA, and of a whole transcriptome.
"""

import tempfile
from argparse import Namespace
from collections.abc import Callable, Iterable
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.command import measured_run
from benchmarks.measure import in_turns, show
from benchmarks.zoo import zoo
from corrnet_lab import CCA, SparseCCA, association_test
from corrnet_lab.numerics.columns import standardized, unit_correlations

linear, sparse, selection = map(zoo, ["linear", "sparse", "model_selection"])

N_ROWS, WIDTHS, N_PERMUTATIONS = 150, (200, 184), 100
# Ours has one ridge for both views, so it tries as many ridges as theirs has pairs.
RIDGES, SHRINKAGES = np.logspace(-2, 2, 25).tolist(), [0.01, 0.1, 0.5, 0.9, 0.99]
# Their bound on the L1 norm is a share of its largest value. These select about as many columns.
COUNTS, BOUNDS = [5, 10, 20, 40, 80], [0.13, 0.18, 0.26, 0.37, 0.52]
COMMANDS = {"auto": (N_ROWS, WIDTHS), "cca": (300, (20_000, 2000))}


def report(options: Namespace) -> None:
    both = list(map(standardized, generated(N_ROWS + 1000, WIDTHS)))
    views, new = [view[:N_ROWS] for view in both], [view[N_ROWS:] for view in both]

    def best(models: Iterable[Any]) -> float:
        return max(abs(unit_correlations(*model.transform(new))[0]) for model in models)

    show(
        [
            race(
                "100 permutations",
                lambda: association_test(views, n_permutations=N_PERMUTATIONS).p_value,
                lambda: selection.permutation_test_significance(
                    linear.RidgeCCA(shrinkage=0.5), views, N_PERMUTATIONS, 0
                ).p_values[0],
                float,
            ),
            race(
                "25 ridges",
                lambda: list(CCA(1).ridge_path(views, RIDGES)),
                lambda: [linear.RidgeCCA(shrinkage=pair).fit(views) for pair in pairs(SHRINKAGES)],
                best,
            ),
            race(
                "25 sparse fits",
                lambda: list(SparseCCA(1).fits_along("n_selected", pairs(COUNTS), views)),
                lambda: [sparse.PMDCCA(l1_bound=pair, random_state=0).fit(views) for pair in pairs(BOUNDS)],
                best,
            ),
        ]
    )
    show([embedded(model, *sizes) for model, sizes in COMMANDS.items()])


def generated(n_rows: int, widths: Iterable[int]) -> list[np.ndarray]:
    """Five shared factors of falling strength. Each drives a fifth of the columns."""
    random = np.random.default_rng(0)
    factors = random.normal(size=(n_rows, 5)) * np.linspace(0.7, 0.3, 5)
    return [
        factors @ (random.normal(size=(5, width)) * (random.random((5, width)) < 0.2))
        + random.normal(size=(n_rows, width))
        for width in widths
    ]


def pairs(values: list[Any]) -> list[list[Any]]:
    return list(map(list, product(values, values)))


def race(name: str, ours: Callable, theirs: Callable, quality: Callable) -> dict[str, Any]:
    """The quality is a p-value, or a grid's best held-out correlation."""
    seconds, results = in_turns({"ours": ours, "theirs": theirs}, 5)
    qualities = {f"{who} quality": quality(result) for who, result in results.items()}
    return {"job": name} | seconds | {"speed-up": seconds["theirs"] / seconds["ours"]} | qualities


def embedded(model: str, n_rows: int, widths: tuple[int, int]) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        for name, view in zip("ab", generated(n_rows, widths), strict=True):
            pd.DataFrame(view.round(4)).add_prefix(name).to_csv(Path(folder, f"{name}.csv"), index=False)
        with measured_run(["task=embed", f"model={model}", "dataset.views=[a.csv,b.csv]"], Path(folder)) as (
            _,
            figures,
        ):
            return {"task=embed": model, "rows": n_rows, "columns": sum(widths)} | figures
