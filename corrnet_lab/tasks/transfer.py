from itertools import product

import joblib
import numpy as np
from sklearn.model_selection import GroupKFold, KFold
from sklearn.svm import LinearSVC

from corrnet_lab.analysis import resampling
from corrnet_lab.data.dataset import Split, Splits
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.base import MultiViewModel
from corrnet_lab.tasks.base import Outcome, Task, as_validation
from corrnet_lab.tasks.correlation import Correlation

# Two folds rank settings as well as five, in a quarter of the time, at slightly lower accuracies.
TEST_FOLDS, VALIDATION_FOLDS = 5, 2


class Transfer(Task):
    """Train a classifier on one view's codes and test it on the other's (Chandar et al. 2016, 5.4).

    The test rows form five contiguous folds, or folds of whole groups. scikit-learn's default LinearSVC learns from
    one view of four folds and is scored on both views of the fifth, in percent. `transfer` is the mean of the two
    crossings. The correlation task's metrics are included.
    """

    rank_by = "val_transfer"
    headline = ("left_to_right", "right_to_left")

    def check_data(self, data: Splits) -> None:
        super().check_data(data)
        for split, n_folds in ((data.test, TEST_FOLDS), (data.validation, VALIDATION_FOLDS)):
            _folds(split.labels, n_folds, split.groups)

    def grade(self, model: MultiViewModel, data: Splits) -> Outcome:
        test, correlation = data.test, Correlation().grade(model, data)
        metrics, crossed = _graded(model.transform(test.views[:2]), test.labels, TEST_FOLDS, test.groups)
        rows = test.labelled_rows
        resampled = resampling.means(crossed[rows], resampling.resamples(len(rows), test.groups_of(rows)))
        return Outcome(
            metrics | self._on_validation(model, data.validation) | correlation.metrics,
            resampled={"transfer": resampled, **correlation.resampled},
        )

    def validate(self, model: MultiViewModel, data: Splits) -> dict[str, float]:
        return self._on_validation(model, data.validation) | Correlation().validate(model, data)

    def _on_validation(self, model: MultiViewModel, split: Split) -> dict[str, float]:
        codes = model.transform(split.views[:2])
        return as_validation(transfer_accuracies(codes, split.labels, VALIDATION_FOLDS, split.groups))


def transfer_accuracies(
    codes: list[np.ndarray], labels: np.ndarray, n_folds: int, groups: np.ndarray | None = None
) -> dict[str, float]:
    return _graded(codes, labels, n_folds, groups)[0]


def _graded(
    codes: list[np.ndarray], labels: np.ndarray, n_folds: int, groups: np.ndarray | None
) -> tuple[dict[str, float], np.ndarray]:
    """The accuracies, and for each row the percentage of the two crossings that got it right."""
    folds, right = _folds(labels, n_folds, groups), np.zeros((2, 2, len(labels)))

    def classify(source: int, train: np.ndarray, test: np.ndarray) -> None:
        # The primal solver is the default at these sizes, and unlike the dual one it is deterministic.
        classifier = LinearSVC(dual=False).fit(codes[source][train], labels[train])
        right[source][:, test] = [classifier.predict(target[test]) == labels[test] for target in codes]

    jobs = (joblib.delayed(classify)(source, *fold) for source, fold in product((0, 1), folds))
    joblib.Parallel(n_jobs=-1, backend="threading")(jobs)  # liblinear releases the GIL
    percent = 100 * np.mean([right[..., test].mean(axis=2) for _, test in folds], axis=0)
    accuracies = {
        "left_to_right": percent[0, 1],
        "right_to_left": percent[1, 0],
        "transfer": (percent[0, 1] + percent[1, 0]) / 2,
        "left_to_left": percent[0, 0],
        "right_to_right": percent[1, 1],
    }
    return accuracies, 50 * (right[0, 1] + right[1, 0])


def _folds(labels: np.ndarray, n_folds: int, groups: np.ndarray | None) -> list[tuple[np.ndarray, np.ndarray]]:
    """The classifier's training rows and test rows. A row whose label is "" is in neither."""
    if not len(rows := Split([], labels).labelled_rows):
        raise CorrNetLabError("This task needs labels. Name them as dataset.labels=COLUMN, or use task=retrieval.")
    units = rows if groups is None else groups[rows]
    splitter, enough = (KFold if groups is None else GroupKFold)(n_folds), len(np.unique(units)) >= n_folds
    places = splitter.split(rows, groups=None if groups is None else units) if enough else []
    folds = [(rows[train], rows[test]) for train, test in places]
    if not folds or any(len(np.unique(labels[train])) < 2 for train, _ in folds):
        raise CorrNetLabError(
            f"The {len(rows)} labelled held-out rows cannot give a classifier {n_folds} folds with two classes. "
            "Give more rows or more groups, or use task=embed, which holds out every row in turn."
        )
    return folds
