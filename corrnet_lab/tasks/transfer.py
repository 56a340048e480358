from itertools import product

import joblib
import numpy as np
from sklearn.model_selection import KFold
from sklearn.svm import LinearSVC

from corrnet_lab.data.dataset import Split, Splits
from corrnet_lab.models.base import MultiViewModel
from corrnet_lab.tasks.base import Task, on_held_out
from corrnet_lab.tasks.correlation import Correlation

# Two folds rank settings as well as five, in a quarter of the time, at slightly lower accuracies.
TEST_FOLDS, VALIDATION_FOLDS = 5, 2


class Transfer(Task):
    """Train a classifier on one view's codes and test it on the other's (Chandar et al. 2016, 5.4).

    The test rows form five contiguous folds. scikit-learn's default LinearSVC learns from one view of four
    folds and is scored on both views of the fifth, in percent. `transfer` is the mean of the two crossings.
    The correlation task's metrics are included.
    """

    def evaluate(self, model: MultiViewModel, data: Splits) -> dict[str, float]:
        def measure(split: Split) -> dict[str, float]:
            n_folds = TEST_FOLDS if split is data.test else VALIDATION_FOLDS
            return transfer_accuracies(model.transform(split.views), split.labels, n_folds)

        return on_held_out(measure, data) | Correlation().evaluate(model, data)


def transfer_accuracies(codes: list[np.ndarray], labels: np.ndarray, n_folds: int) -> dict[str, float]:
    def accuracies(source: np.ndarray, train: np.ndarray, test: np.ndarray) -> list[float]:
        # The primal solver is the default at these sizes, and unlike the dual one it is deterministic.
        classifier = LinearSVC(dual=False).fit(source[train], labels[train])
        return [classifier.score(target[test], labels[test]) for target in codes]

    jobs = (joblib.delayed(accuracies)(code, *fold) for code, fold in product(codes, KFold(n_folds).split(labels)))
    scores = joblib.Parallel(n_jobs=-1, backend="threading")(jobs)  # liblinear releases the GIL
    percent = 100 * np.reshape(scores, (2, n_folds, 2)).mean(axis=1)
    return {
        "left_to_right": percent[0, 1],
        "right_to_left": percent[1, 0],
        "transfer": (percent[0, 1] + percent[1, 0]) / 2,
        "left_to_left": percent[0, 0],
        "right_to_right": percent[1, 1],
    }
