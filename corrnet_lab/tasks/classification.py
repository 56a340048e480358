"""What the first view's codes say of the classes."""

import warnings
from functools import cache
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import SpectralClustering
from sklearn.metrics.cluster import contingency_matrix, normalized_mutual_info_score
from sklearn.multiclass import OneVsOneClassifier
from sklearn.neighbors import kneighbors_graph
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from corrnet_lab.analysis import resampling
from corrnet_lab.data.dataset import Split, Splits
from corrnet_lab.tasks.base import Outcome, Task
from corrnet_lab.tuning.selection import chosen

COSTS = (1, 0.01, 100)
NEIGHBOURS = (10, 5, 20, 30, 50)


class Classification(Task):
    """Classify and cluster the first view's codes (Wang, Arora, Livescu and Bilmes 2015), in percent.

    `svm_error` is that of a one-versus-one linear SVM, which learns from all training labels. `clustering_accuracy`
    is for spectral clustering of the codes' nearest-neighbour graph, with the best matching of clusters to classes.
    Validation chooses the SVM's C and the number of neighbours.
    """

    dataset = "noisy_mnist"
    rank_by = "val_svm_error"
    headline = ("svm_error", "clustering_accuracy")

    def check_data(self, data: Splits) -> None:
        super().check_data(data)
        data.check_labels()

    def validate(self, model: Any, data: Splits) -> dict[str, float]:
        return {"val_svm_error": _classifier(_labelled(model, data.train), _labelled(model, data.validation))[1]}

    def grade(self, model: Any, data: Splits) -> Outcome:
        train, validation, test = (_labelled(model, split) for split in (data.train, data.validation, data.test))
        classifier, validation_error = _classifier(train, validation)
        wrong = 100.0 * (classifier.predict(test.views[0]) != test.labels)
        accuracy = cache(lambda n_neighbours: matched(clusters(validation, n_neighbours), validation.labels).mean())
        found = clusters(test, n_neighbours := chosen(NEIGHBOURS, accuracy))
        right, counts = 100.0 * matched(found, test.labels), resampling.resamples(len(wrong), test.groups)
        metrics = {
            "svm_error": wrong.mean(),
            "clustering_accuracy": right.mean(),
            "clustering_nmi": 100 * normalized_mutual_info_score(test.labels, found, average_method="max"),
            "val_svm_error": validation_error,
            "val_clustering_accuracy": 100 * accuracy(n_neighbours),
        }
        by_item = {"svm_error": wrong, "clustering_accuracy": right}
        return Outcome(metrics, resampled={name: resampling.means(each, counts) for name, each in by_item.items()})


def clusters(codes: Split, n_neighbours: int) -> np.ndarray:
    """As many as there are classes. Two rows are joined if either is among the other's nearest."""
    graph = kneighbors_graph(codes.views[0], min(n_neighbours, len(codes.labels) - 1))
    clustering = SpectralClustering(
        len(set(codes.labels)), affinity="precomputed", eigen_solver="lobpcg", eigen_tol=1e-4, random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # a graph in pieces is the best case
        return clustering.fit_predict(graph.maximum(graph.T))


def matched(found: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Whether each row's cluster is the one that the best one-to-one matching gives to its class."""
    classes, places = (np.unique(each, return_inverse=True)[1] for each in (labels, found))
    is_match = np.zeros_like(table := contingency_matrix(classes, places), bool)
    is_match[linear_sum_assignment(table, maximize=True)] = True
    return is_match[classes, places]


def _labelled(model: Any, split: Split) -> Split:
    rows, codes = split.labelled_rows, model.transform_view(split.views[0], 0)
    return Split([codes[rows].astype(np.float64)], split.labels[rows].astype(str), split.groups_of(rows))


def _classifier(train: Split, validation: Split) -> tuple[Any, float]:
    """The best, and its error on `validation`."""

    @cache
    def fitted(cost: float) -> tuple[Any, float]:
        svm = make_pipeline(StandardScaler(), OneVsOneClassifier(LinearSVC(C=cost, dual=False)))
        return svm.fit(train.views[0], train.labels), 100 * (1 - svm.score(validation.views[0], validation.labels))

    return fitted(chosen(COSTS, lambda cost: -fitted(cost)[1]))
