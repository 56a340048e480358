"""A last linear step on a fitted model's codes."""

from collections.abc import Sequence
from typing import Any, TypedDict

import numpy as np

from corrnet_lab.errors import CorrNetLabError


class Rotation(TypedDict):
    """(codes - mean) @ weights + offset, for each encoded view. It holds for codes of this `weighting` only."""

    means: list[np.ndarray]
    weights: list[np.ndarray]
    offsets: list[np.ndarray]
    weighting: float | str | None


def rotation_of(model: Any, means: Sequence[Any], weights: Sequence[Any]) -> Rotation:
    """The one step that does what any rotation of `model` and then this one do."""
    # In the order that a saved file has, so that a loaded model gives the same bits.
    means, weights = ([np.array(each, np.float64, order="C") for each in given] for given in (means, weights))
    n_encoded = model.n_encoded or model.n_views
    fits = all(
        matrix.ndim == 2 and mean.shape == matrix.shape[:1] for mean, matrix in zip(means, weights, strict=False)
    )
    if not (fits and len(means) == len(weights) == n_encoded):
        raise CorrNetLabError(
            f"Give a mean and a matrix with a row for each of its entries, for each of {n_encoded} views; "
            f"got the shapes {[each.shape for each in means]} and {[each.shape for each in weights]}."
        )
    if not all(np.isfinite(each).all() for each in (*means, *weights)):
        raise CorrNetLabError("The means and weights of a rotation must be finite.")
    offsets = [np.zeros(matrix.shape[1]) for matrix in weights]
    if earlier := model.rotation_:
        steps = zip(earlier["offsets"], means, weights, strict=True)
        offsets = [(offset - mean) @ matrix for offset, mean, matrix in steps]
        weights = [first @ second for first, second in zip(earlier["weights"], weights, strict=True)]
        return earlier | {"weights": weights, "offsets": offsets}
    return {"means": means, "weights": weights, "offsets": offsets, "weighting": getattr(model, "weighting", None)}


def checked_rotation(model: Any) -> Rotation | None:
    if (rotation := model.rotation_) and getattr(model, "weighting", None) != rotation["weighting"]:
        raise CorrNetLabError(
            f"The codes were rotated with weighting={rotation['weighting']!r}. Restore it, or set rotation_ = None."
        )
    return rotation


def rotate(model: Any, codes: np.ndarray, view: int, centre: bool = True) -> np.ndarray:
    if not (rotation := checked_rotation(model)):
        return codes
    mean, weights = rotation["means"][view], rotation["weights"][view]
    if codes.shape[-1] != len(weights):
        raise CorrNetLabError(f"views[{view}] has {codes.shape[-1]} components, and its rotation takes {len(weights)}.")
    return (codes - mean) @ weights + rotation["offsets"][view] if centre else (codes @ weights).astype(codes.dtype)
