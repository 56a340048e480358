"""How a view's values reach a network, chosen from the training rows."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np
from scipy import sparse

from corrnet_lab.numerics.blocks import Matrix
from corrnet_lab.numerics.columns import column_moments, column_ranges, is_binary, large_offsets, reciprocal, shifted

BINARY, UNIT, NARROW, REAL = "binary", "unit", "narrow", "real"
FILLS_UNIT = (BINARY, UNIT)
# Values that merely happen to lie in [0, 1], such as concentrations near 1e-6, need standardising.
MIN_UNIT_SPAN = 0.5


class Moments(TypedDict):
    mean: np.ndarray
    std: np.ndarray


def kind_of(parts: Sequence[Matrix]) -> str:
    """BINARY for zeros and ones; within [0, 1], UNIT or NARROW by the typical column's span; else REAL."""
    low, high = column_ranges(parts)
    if low.min() < 0 or high.max() > 1:
        return REAL
    if all(map(is_binary, parts)):
        return BINARY
    return UNIT if np.median((high - low)[high > low]) >= MIN_UNIT_SPAN else NARROW


def moments_of(parts: Sequence[Matrix]) -> Moments:
    mean, std = column_moments(parts)
    return {"mean": mean, "std": std}


def distance_moments(view: Matrix, may_scale: bool = True) -> Moments:
    """For a model of distances. A view that fills [0, 1] is only centred, which changes none and saves precision."""
    moments = moments_of([view])
    if not may_scale or kind_of([view]) in FILLS_UNIT:
        moments["std"] = np.ones(view.shape[1])
    return moments


def standardize(rows: np.ndarray, moments: Moments | None) -> np.ndarray:
    if moments is None:
        return rows
    centred = rows - moments["mean"]  # in float64: a large offset would swallow the signal in float32
    centred *= reciprocal(moments["std"])
    return centred


def keeping_zeros(view: sparse.csr_array, moments: Moments) -> Moments:
    """Moments that centre only the columns whose offset would cost precision. Distances stay the same."""
    return {"mean": large_offsets(view, moments["mean"]), "std": moments["std"]}


def standardize_sparse(rows: sparse.csr_array, moments: Moments) -> sparse.csr_array:
    """For moments from `keeping_zeros`."""
    scaled = shifted(rows, moments["mean"])
    scaled.data *= reciprocal(moments["std"])[scaled.indices]
    return scaled


def unstandardize(rows: np.ndarray, moments: Moments | None) -> np.ndarray:
    return rows if moments is None else rows * moments["std"] + moments["mean"]
