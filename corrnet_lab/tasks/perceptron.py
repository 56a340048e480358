"""The multiclass averaged perceptron of Klementiev, Titov and Bhattarai (2012)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from corrnet_lab.numerics.blocks import Matrix

EPOCHS = 10


def averaged_perceptrons(features: Sequence[Matrix], labels: np.ndarray, epochs: int = EPOCHS) -> list[np.ndarray]:
    """For each table of `features` and its row of `labels`, the mean over all steps of the weights, a column per class.

    Rows are visited in their order. There is no bias. Weights start at zero, and ties go to the first class.
    The tables have one shape and are stepped through together, since a step costs little beside Python's overhead.
    """
    (n_rows, width), classes = features[0].shape, np.eye(labels.max() + 1)
    weights, shares = (
        np.zeros((len(classes), len(features), width + 1)),
        np.zeros((n_rows, len(classes), len(features))),
    )
    rows, truths = _rows(features), classes[:, labels.T].swapaxes(0, 1)
    for step in range(n_steps := epochs * n_rows):
        places, values = rows[row := step % n_rows]
        change = truths[row] - classes[:, np.vecdot(weights[places], values).argmax(axis=0)]
        weights[places] += change[:, :, None] * values
        shares[row] += (1 - step / n_steps) * change  # an update is part of the weights at all later steps
    return [table.T @ shares[:, :, number] for number, table in enumerate(features)]


def _rows(features: Sequence[Any]) -> list[tuple[Any, np.ndarray]]:
    """Row i of all tables, as the weights that it touches and its values there. Padding goes to a spare column."""
    n_rows, width = features[0].shape
    if not sparse.issparse(features[0]):
        return [(np.s_[:, :, :width], values) for values in np.stack(features, axis=1)]
    stacked, tables, rows = sparse.vstack(features, "csr"), np.arange(len(features))[:, None], []
    for row in range(n_rows):
        lengths = np.diff((part := stacked[row::n_rows]).indptr)
        filled = np.arange(lengths.max()) < lengths[:, None]
        columns, values = np.full(filled.shape, width), np.zeros(filled.shape)
        columns[filled], values[filled] = part.indices, part.data
        rows.append((np.s_[:, tables, columns], values))
    return rows
