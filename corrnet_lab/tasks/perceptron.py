"""The multiclass averaged perceptron of Klementiev, Titov and Bhattarai (2012)."""

from itertools import pairwise
from typing import Any

import numpy as np

from corrnet_lab.numerics.blocks import Matrix

EPOCHS = 10


def averaged_perceptron(features: Matrix, labels: np.ndarray, n_classes: int, epochs: int = EPOCHS) -> np.ndarray:
    """The mean over all steps of the weights, a column per class. Rows are visited in their order.

    There is no bias. Weights start at zero, and ties go to the first class.
    """
    weights, total = np.zeros((2, n_classes, features.shape[1]))
    examples = list(zip(_rows(features), labels.tolist(), strict=True)) * epochs
    for step, ((columns, values), label) in enumerate(examples):
        if (guess := weights[:, columns].dot(values).argmax()) != label:
            lasting = (len(examples) - step) * values  # an update is part of the weights at all later steps
            weights[label, columns] += values
            weights[guess, columns] -= values
            total[label, columns] += lasting
            total[guess, columns] -= lasting
    return total.T / len(examples)


def _rows(features: Matrix) -> list[tuple[Any, np.ndarray]]:
    """Each row as the columns that it touches and its values there."""
    if isinstance(features, np.ndarray):
        return [(slice(None), row) for row in features]
    return [(features.indices[start:end], features.data[start:end]) for start, end in pairwise(features.indptr)]
