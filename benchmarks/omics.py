"""Auto on real paired tables: held-out R@1 against our single models, and imputation against RidgeCV.

The files are not ours to download. docs/findings.md names them, and they lie under omics/ in CORRNET_DATA.
"""

from argparse import Namespace
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.measure import show
from corrnet_lab import (
    CCA,
    NKCCA,
    PLS,
    Auto,
    CorrNet,
    CorrNetPlus,
    SparseCCA,
    cross_validate,
    predict_labels,
    read_views,
)
from corrnet_lab.data.mfeat import MFeat
from corrnet_lab.data.sources import locate
from corrnet_lab.errors import CorrNetLabError

PAIRS = {
    "nutrimouse": ("nutrimouse/gene.csv", "nutrimouse/lipid.csv"),
    "multidrug": ("multidrug/abc.csv", "multidrug/compound.csv"),
    "breast, mRNA and protein": ("breast_tcga/train_mrna.csv", "breast_tcga/train_protein.csv"),
    "breast, mRNA and miRNA": ("breast_tcga/train_mrna.csv", "breast_tcga/train_mirna.csv"),
}
SINGLE = {
    "CCA": CCA(),
    "Wide CCA": CCA(n_components=30, weighting=2),
    "PLS": PLS(),
    "SparseCCA": SparseCCA(),
    "KCCA": NKCCA(random_state=0),
    "CorrNet": CorrNet(random_state=0),
    "CorrNetPlus": CorrNetPlus(random_state=0),
}
SHARE_OF_BEST, RIDGE_MARGIN, ROWS_BEHIND, FIRST_CORRELATION = 0.95, 2, 2, 0.88


def report(options: Namespace) -> None:
    try:
        locate("omics", "omics")
    except CorrNetLabError:
        print("There is no folder omics, so this is left out.")
        return
    retrieval, imputation = zip(*(_compared(name, views) for name, views in _pairs()), strict=True)
    table, faults = pd.DataFrame(retrieval).set_index("pair"), []
    table["Best"] = table[list(SINGLE)].max(axis=1)
    show([*table.reset_index().to_dict("records"), {"pair": "Mean"} | table.mean().to_dict()])
    show(list(imputation))
    faults += [f"R@1 on {pair}" for pair in table.index[table["Auto"] < table["Best"] - table["Standard error"]]]
    faults += ["mean R@1"] * bool(table["Auto"].mean() < max(SHARE_OF_BEST * table["Best"].mean(), table["CCA"].mean()))
    faults += [f"R2 on {each['pair']}" for each in imputation if each["Auto"] < each["RidgeCV"] - RIDGE_MARGIN]
    ours, theirs = _subtypes_right()
    print(f"\nOf breast_tcga's 70 test rows, Auto's labels get {ours} right and logistic regression {theirs}.")
    first = cross_validate(Auto(random_state=0), _read("citeseq/rna.csv.gz", "citeseq/adt.csv")).correlations[0]
    print(f"On citeseq's raw counts, the first correlation is {first:.3f}.")
    faults += ["the subtypes"] * (ours < theirs - ROWS_BEHIND) + ["citeseq"] * bool(first < FIRST_CORRELATION)
    if faults:
        raise CorrNetLabError(f"Auto misses its target for {'; '.join(faults)}.")


def _read(*names: str, **settings: Any) -> Any:
    return read_views([f"omics/{name}" for name in names], id_column="id", **settings)


def _pairs() -> Iterator[tuple[str, Any]]:
    for name, files in PAIRS.items():
        yield name, _read(*files, impute="mean")
    # Its rows are sorted by tissue, so the default folds are stretches of them.
    yield "multidrug, shuffled folds", _read(*PAIRS["multidrug"], impute="mean", serial=False)
    data = MFeat(features=["fou", "kar"]).load()
    yield (
        "mfeat, fou and kar",
        list(map(np.vstack, zip(data.train.views, data.validation.views, data.test.views, strict=True))),
    )


def _compared(name: str, views: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """All meet the same folds. R2 is the percent of the second view's standardised variance that the first predicts."""
    results = {
        label: cross_validate(model, views) for label, model in (SINGLE | {"Auto": Auto(random_state=0)}).items()
    }
    recalls = {label: (each.metrics["r1_1_to_2"] + each.metrics["r1_2_to_1"]) / 2 for label, each in results.items()}
    auto = results["Auto"]
    error = np.sqrt(recalls["Auto"] * (100 - recalls["Auto"]) / sum(map(len, auto.folds)))
    explained = 100 * (1 - auto.metrics["mse_1_to_2"] / auto.metrics["mse_means_2"])
    imputation = {"pair": name, "RidgeCV": _ridge_r2(views, auto.folds), "Auto": explained}
    return {"pair": name} | recalls | {"Standard error": error}, imputation


def _ridge_r2(views: Any, folds: list[np.ndarray]) -> float:
    left = total = 0.0
    for held in folds:
        train = np.delete(np.arange(len(views[0])), held)
        scalers = [make_pipeline(SimpleImputer(), StandardScaler()).fit(np.asarray(view)[train]) for view in views]
        x, y = (scaler.transform(np.asarray(view)) for scaler, view in zip(scalers, views, strict=True))
        y = y[:, y[train].std(axis=0) > 0]
        guess = RidgeCV(np.logspace(-2, 6, 33)).fit(x[train], y[train]).predict(x[held])
        left, total = left + np.square(guess - y[held]).sum(), total + np.square(y[held]).sum()
    return 100 * (1 - left / total)


def _subtypes_right() -> tuple[int, int]:
    """Auto learns from all three views. The test rows lack the proteins."""
    train, test = (
        _read(*(f"breast_tcga/{split}_{view}.csv" for view in names), labels=f"omics/breast_tcga/{split}_subtype.csv")
        for split, names in (("train", ["mrna", "mirna", "protein"]), ("test", ["mrna", "mirna"]))
    )
    ours = predict_labels(cross_validate(Auto(random_state=0), train).model, [*test, None])["label"]
    logistic = make_pipeline(StandardScaler(), LogisticRegression()).fit(np.hstack(train[:2]), train.labels)
    return int(np.sum(ours == test.labels)), int(np.sum(logistic.predict(np.hstack(test)) == test.labels))
