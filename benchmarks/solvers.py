"""The directly solved models against cca-zoo and scikit-learn, on MNIST's halves and with the same ridge."""

import warnings
from argparse import Namespace
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn import cross_decomposition
from sklearn.linear_model import LinearRegression
from sklearn.metrics.pairwise import rbf_kernel

from benchmarks.measure import extra_megabytes, in_turns, show
from benchmarks.zoo import zoo
from corrnet_lab import CCA, GCCA, KCCA, PCCA
from corrnet_lab.data.mnist import MNIST
from corrnet_lab.numerics.columns import unit_correlations

linear, nonparametric = zoo("linear"), zoo("nonparametric")

N_COMPONENTS, REG, GAMMA, KERNEL_REG = 50, 0.01, 0.02, 1e-4
RIDGES = np.logspace(-5, 1, 10).tolist()


def report(options: Namespace) -> None:
    data, lines = MNIST().load(), []
    for n_rows, dtype in ((2000, np.float64), (50_000, np.float64), (50_000, np.float32)):
        views, new = [view[:n_rows].astype(dtype) for view in data.train.views], data.validation.views
        labels = np.eye(10, dtype=dtype)[data.train.labels[:n_rows], 1:]
        lines += [race(*rivals, views, new, n_turns=5) for rivals in linear_rivals(views, labels)]
    for n_rows in (500, 3000):
        views = [view[:n_rows].astype(np.float64) for view in data.train.views]
        lines.append(race(*kernel_rivals(views), views, new, n_turns=3 if n_rows < 1000 else 1))
    views = [view[:2000].astype(np.float64) for view in data.train.views]
    with warnings.catch_warnings(action="ignore"):  # its iterations do not always converge
        theirs = lambda: cross_decomposition.CCA(N_COMPONENTS).fit(*views)  # noqa: E731
        lines.append(
            race("CCA, scikit-learn", linear_rivals(views, labels[:2000])[0][1], theirs, views, new, n_turns=1)
        )
    show(lines)
    show([ridge_path([view[:n_rows] for view in data.train.views]) for n_rows in (2000, 50_000)])


def shrinkages(ridges: list[float]) -> list[float]:
    """cca-zoo mixes a covariance with the identity, where we add a multiple of it."""
    return [float(ridge / (1 + ridge)) for ridge in ridges]


def linear_rivals(views: list, labels: np.ndarray) -> list[tuple[str, Callable, Callable]]:
    ours: dict[str, Any] = {"n_components": N_COMPONENTS, "reg": REG, "standardize": False}
    shrinkage = shrinkages([REG * view.var(axis=0).mean() for view in views])
    theirs: dict[str, Any] = {"n_components": N_COMPONENTS, "shrinkage": shrinkage}
    # PCCA's ridge is a share of the variance that the labels leave.
    left = [view - LinearRegression().fit(labels, view).predict(labels) for view in views]
    partial: dict[str, Any] = theirs | {"shrinkage": shrinkages([REG * view.var(axis=0).mean() for view in left])}
    return [
        ("CCA", lambda: CCA(**ours).fit(views), lambda: linear.RidgeCCA(**theirs).fit(views)),
        (
            "PCCA",
            lambda: PCCA(**ours).fit([*views, labels]),
            lambda: linear.PartialCCA(**partial).fit(views, partials=labels),
        ),
        ("GCCA", lambda: GCCA(**ours).fit(views), lambda: linear.GCCA(**theirs).fit(views)),
    ]


def kernel_rivals(views: list) -> tuple[str, Callable, Callable]:
    shrinkage = shrinkages([KERNEL_REG * (1 - rbf_kernel(view, gamma=GAMMA).mean()) for view in views])
    theirs = nonparametric.KCCA(N_COMPONENTS, shrinkage=shrinkage, kernel="rbf", gamma=GAMMA)
    return "KCCA", lambda: KCCA(N_COMPONENTS, KERNEL_REG, GAMMA).fit(views), lambda: theirs.fit(views)


def race(name: str, ours: Callable, theirs: Callable, views: list, new: list, n_turns: int) -> dict[str, Any]:
    seconds, models = in_turns(jobs := {"ours": ours, "theirs": theirs}, n_turns)
    line = {"job": name, "rows": len(views[0]), "input": views[0].dtype} | seconds
    line["speed-up"] = seconds["theirs"] / seconds["ours"]
    if n_turns > 1:
        line |= {f"{who} MB": round(extra_megabytes(job)) for who, job in jobs.items()}
    for who, model in models.items():
        codes = model.transform(*new) if isinstance(model, cross_decomposition.CCA) else model.transform(new)
        line[f"{who} held-out sum"] = unit_correlations(*codes).sum()
    return line | {"as good": line["ours held-out sum"] > line["theirs held-out sum"] - 0.01}


def ridge_path(views: list) -> dict[str, Any]:
    model = CCA(N_COMPONENTS)
    jobs: dict[str, Callable] = {
        "one fit": lambda: model.fit(views),
        "ten ridges": lambda: list(model.ridge_path(views, RIDGES)),
    }
    seconds, _ = in_turns(jobs, 5)
    return {"rows": len(views[0])} | seconds | {"ratio": seconds["ten ridges"] / seconds["one fit"]}
