"""Turning what users pass as views into checked matrices."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import _safe_indexing, check_array

from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.names import column_names, in_training_order
from corrnet_lab.numerics.blocks import Matrix, first_entry
from corrnet_lab.numerics.columns import filled, known_means
from corrnet_lab.numerics.rounding import ROUNDING_ERRORS
from corrnet_lab.text.corpus import Corpus


class Views:
    """Paired views that scikit-learn's model selection splits by rows. A plain list it would split by views."""

    def __init__(self, views: Sequence[Any]) -> None:
        check_list(views, 2, None)
        self.views = [view.tocsr() if sparse.issparse(view) else view for view in views]
        check_paired(views, [np.empty((np.shape(view)[0], 0)) for view in views], min_rows=1)
        self.shape = np.shape(views[0])[:1]

    def __getitem__(self, rows: Any) -> "Views":
        numbers = np.atleast_1d(np.arange(self.shape[0])[rows])
        return Views([rows_of(view, numbers) for view in self.views])


def rows_of(view: Any, rows: np.ndarray) -> Any:
    return view.take(rows) if isinstance(view, Corpus) else _safe_indexing(view, rows)


def is_table(views: Any) -> bool:
    """Whether this is scikit-learn's form, in which the first view comes alone."""
    return not isinstance(views, list | tuple | Views)


def as_list(views: Any, second: Any = None) -> Any:
    """scikit-learn's form, in which the second view is `y`, and `Views` both become a list."""
    if isinstance(views, Views):
        return views.views
    return [views, _as_columns(second)] if is_table(views) and second is not None else views


def _as_columns(y: Any) -> Any:
    """scikit-learn passes a single target as a vector."""
    if isinstance(y, list | tuple) and all(map(np.isscalar, y)):
        y = np.asarray(y)
    if getattr(y, "ndim", 2) != 1:
        return y
    return y.to_frame(0) if hasattr(y, "iloc") else (y if hasattr(y, "reshape") else np.asarray(y)).reshape(-1, 1)


def check_list(views: Any, fewest: int, most: int | None, argument: str = "views") -> None:
    if not isinstance(views, list | tuple) or not fewest <= len(views) <= (most or len(views)):
        given = f"{len(views)} entries" if isinstance(views, list | tuple) else type(views).__name__
        wanted = fewest if fewest == most else f"{fewest} to {most}" if most else f"{fewest} or more"
        example = ", ".join("XYZ"[:fewest])
        raise CorrNetLabError(f"{argument} must be a list of {wanted} views, such as [{example}]; got {given}.")


def corpora_in(views: Sequence[Any]) -> list[Corpus | None]:
    return [view if isinstance(view, Corpus) else None for view in views]


def as_matrix(
    view: Any,
    label: str,
    width: int | None = None,
    names: list[str] | None = None,
    numbered: bool = False,
    fill: np.ndarray | None = None,
) -> Matrix:
    """A finite, numeric, two-dimensional `view`, copied only where it must be.

    `width`, `names` and `numbered` describe the view that the model was fitted on. `fill` has a value for each
    column's gaps.
    """
    if view is None:
        raise CorrNetLabError(f"{label} is None, but this needs every view.")
    if isinstance(view, Corpus):
        if width is not None and names is None:
            raise CorrNetLabError(f"{label} is a Corpus, but the model was fitted on columns that have no words.")
        view = (view.in_vocabulary(names) if names else view).bags()
    elif width and (names or numbered):
        view = in_training_order(view, label, names, width)
    matrix = as_numbers(view, label)
    if width is not None and matrix.shape[1] != width:
        raise CorrNetLabError(f"{label} has {matrix.shape[1]} columns, but the model expects {width}.")
    matrix = matrix if fill is None else filled(matrix, fill)
    if place := first_entry(matrix, lambda values: ~np.isfinite(values)):
        column = repr(known[place[1]]) if (known := column_names(view)) else place[1]
        raise CorrNetLabError(
            f"{label} holds {matrix[place]} in row {place[0]}, column {column}. "
            "Drop or impute missing and infinite values."
        )
    return matrix


def fill_values(view: Any, label: str) -> np.ndarray | None:
    return None if view is None or isinstance(view, Corpus) else known_means(as_numbers(view, label))


def rounding_errors(view: Any, matrix: Matrix) -> np.ndarray | float:
    """Those of the types that the columns came in, which their checked `matrix` may have widened."""

    def error(dtype: Any) -> float:
        plain = getattr(dtype, "numpy_dtype", getattr(dtype, "subtype", dtype))  # pandas wraps NumPy's types
        return ROUNDING_ERRORS.get(getattr(plain, "name", str(plain).removeprefix("torch.")), 0.0)

    if hasattr(view, "iloc"):
        return np.maximum(list(map(cache(error), view.dtypes.tolist())), ROUNDING_ERRORS["float64"])
    return error(getattr(view, "dtype", None)) or error(matrix.dtype)


def check_paired(views: Sequence[Any], matrices: Sequence[Matrix], min_rows: int) -> None:
    """Row i of each view must describe the same item."""
    counts = [matrix.shape[0] for matrix in matrices]
    if len(set(counts)) > 1:
        raise CorrNetLabError(f"Paired views need the same number of rows; got {counts}.")
    if counts[0] < min_rows:
        raise CorrNetLabError(f"At least {min_rows} paired rows are needed; got {counts[0]}.")
    texts = [[len(corpus.lengths), corpus.merge] for corpus in corpora_in(views) if corpus]
    if any(text != texts[0] for text in texts):
        raise CorrNetLabError(
            f"Parallel corpora need the same numbers of sentences, and of those to a bag; got {texts}."
        )
    check_row_labels(views)


def check_row_labels(tables: Sequence[Any]) -> None:
    indexes = [table.index for table in tables if hasattr(table, "iloc")]
    for index in indexes[1:]:
        if len(index) == len(indexes[0]) and _contradict(index, indexes[0]):
            raise CorrNetLabError(
                "The data frames share row labels in different orders, and rows pair by position. "
                "Align them with Y.loc[X.index], or pass arrays if the positions are right."
            )


def _contradict(first: Any, second: Any) -> bool:
    """Whether two frames' row labels pair the rows differently than their positions do."""
    if first.equals(second):
        return False
    shared = first.isin(second.to_flat_index()) if first.nlevels == second.nlevels else np.zeros(len(first), bool)
    if any(np.array_equal(index, np.arange(len(index))) for index in (first, second)):
        return bool(shared.all())  # 0, 1, 2... may be no labels at all, so a partial overlap means nothing
    return bool((shared & (first.to_numpy() != second.to_numpy())).any())


def as_numbers(view: Any, label: str) -> Matrix:
    """A matrix that may have gaps."""
    if hasattr(view, "detach"):
        view = _from_tensor(view)
    elif hasattr(view, "columns") and hasattr(view, "iloc") and set(view.dtypes) == {np.dtype(np.float64)}:
        view = view.to_numpy()  # scikit-learn would inspect each column in Python
    elif hasattr(view, "columns") and hasattr(view, "iloc"):
        view = view.set_axis(range(view.shape[1]), axis=1)  # and refuse a repeated name
    elif np.ma.isMaskedArray(view):
        view = np.ma.filled(view.astype(np.float64), np.nan)
    if getattr(view, "ndim", 2) != 2:
        raise CorrNetLabError(f"{label} must have rows and columns; got the shape {view.shape}.")
    if type(view) is np.ndarray and view.dtype.kind == "f" and view.size:
        return view  # which saves a small fit a fifth of its time
    try:
        matrix = check_array(view, accept_sparse="csr", ensure_all_finite=False)
    except (ValueError, TypeError) as error:
        raise CorrNetLabError(f"{label} is not a table of numbers: {str(error).splitlines()[0]}") from error
    if matrix.dtype.kind not in "biuf":
        raise CorrNetLabError(f"{label} is not a table of numbers: it holds {matrix.dtype}.")
    if sparse.issparse(matrix):
        matrix = sparse.csr_array(matrix, copy=not matrix.has_canonical_format)
        matrix.sum_duplicates()
    return matrix


def _from_tensor(tensor: Any) -> Matrix:
    tensor = tensor.detach().cpu()
    if tensor.is_floating_point() and tensor.element_size() < 4:  # NumPy has no bfloat16
        tensor = tensor.float()
    if str(tensor.layout) == "torch.strided":
        return tensor.numpy()
    tensor = tensor.to_sparse_coo().coalesce()
    return sparse.csr_array((tensor.values().numpy(), tuple(tensor.indices().numpy())), shape=tensor.shape)
