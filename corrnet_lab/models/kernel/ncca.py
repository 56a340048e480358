import numpy as np
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors

from corrnet_lab import checks
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models import scaling
from corrnet_lab.models.base import Encoder, FitInput
from corrnet_lab.models.projection import SolvedModel, component_limit
from corrnet_lab.models.sizes import Size
from corrnet_lab.numerics.blocks import Matrix, dense
from corrnet_lab.numerics.canonical import MAX_ENTRIES, RANK_TOLERANCE, Canonical, with_fixed_signs
from corrnet_lab.numerics.truncated import truncated_svd

BALANCING_ROUNDS = 15
DIRECT_SVD_ROWS = 300
# About how many products ARPACK gets to reach full precision, and then the error that will do.
EXACT_PRODUCTS, ROUGH_TOLERANCE = 5000, 9e-4


class NCCA(SolvedModel):
    """Nonparametric CCA (Michaeli, Wang and Livescu 2016).

    Row i of A holds Gaussian weights for the nearest training rows of item i in one view, and B likewise for the
    other. S = A B' is balanced until its rows and columns sum to 1, and its singular vectors after the constant
    one are the codes. A new row is placed by its own neighbours, so the model keeps the training rows.
    """

    positional = ("n_components", "n_neighbors", "bandwidth")
    max_rows = 200_000  # the search for neighbours takes time in proportion to its square
    saving_memory = "Use NKCCA (model=nkcca), or fewer rows."

    n_neighbors: int = setting(20, "The training rows that place a row.", checks.integer(2), search=(5, 200))
    bandwidth: float = setting(
        0.5, "Of the weights, for rows whose root mean square length is 1.", checks.positive(), search=(0.1, 2.0)
    )
    variance: float = setting(
        0.8, "The share of each view's variance that PCA keeps first.", checks.share(), search=(0.5, 1.0)
    )

    def _check_limits(self, sizes: list[Size]) -> None:
        for size in sizes:
            if size.entries > MAX_ENTRIES:
                raise CorrNetLabError(
                    f"NCCA takes at most {MAX_ENTRIES:,} entries a view; got {size.n_rows:,} x {size.n_columns:,}. "
                    + self.saving_memory
                )

    def _memory(self, sizes: list[Size]) -> float:
        def pca(size: Size) -> int:
            return size.entries + 5 * size.n_columns**2 if size.n_rows > size.n_columns else 6 * size.entries

        graph = sizes[0].n_rows * (8 * self.n_neighbors + 8 * component_limit(self.n_components))
        return 8 * max(*map(pca, sizes), graph)

    def _fit(self, data: FitInput) -> None:
        self.moments_ = [scaling.distance_moments(view) for view in data.views]
        self.axes_ = [self._axes(matrix, view) for view, matrix in enumerate(data.views)]
        self.points_ = [self._placed(matrix, view) for view, matrix in enumerate(data.views)]
        first, second = (self._neighbourhoods(points, view) for view, points in enumerate(self.points_))
        for _ in range(BALANCING_ROUNDS):
            second = _balanced(second, first.sum(axis=0))
            first = _balanced(first, second.sum(axis=0))
        left, values, right = _triplets(first, second, component_limit(self.n_components))
        scale = np.sqrt(len(left)) / values
        self.totals_ = [second.sum(axis=0), first.sum(axis=0)]
        weights = with_fixed_signs([second.T @ right * scale, first.T @ left * scale])
        self._keep(Canonical([], weights, values.clip(max=1)), self.n_components)

    def _axes(self, matrix: Matrix, view: int) -> np.ndarray:
        pca = PCA(svd_solver="covariance_eigh" if matrix.shape[0] > matrix.shape[1] else "full")
        variances = pca.fit(scaling.standardize(dense(matrix), self.moments_[view])).explained_variance_
        count = 1 + np.searchsorted(np.cumsum(variances)[:-1], self.variance * variances.sum())
        return np.ascontiguousarray(pca.components_[:count].T / np.sqrt(variances[:count].sum()))

    def _placed(self, rows: Matrix, view: int) -> np.ndarray:
        return scaling.standardize(dense(rows), self.moments_[view]) @ self.axes_[view]

    def _neighbourhoods(self, points: np.ndarray, view: int) -> sparse.csr_array:
        known = self.points_[view]
        count = min(self.n_neighbors, len(known))
        distances, columns = NearestNeighbors(n_neighbors=count).fit(known).kneighbors(points)
        # Relative to the nearest, so that a far row's weights do not all vanish.
        weights = np.exp((distances[:, :1] ** 2 - distances**2) / (2 * self.bandwidth**2))
        weights /= weights.sum(axis=1, keepdims=True)
        starts = np.arange(0, weights.size + 1, count)
        return sparse.csr_array((weights.ravel(), columns.ravel(), starts), (len(points), len(known)))

    def _encoder(self, view: int) -> Encoder:
        def encode(rows: np.ndarray) -> np.ndarray:
            near = self._neighbourhoods(self._placed(rows, view), view)
            return self._weighted(_balanced(near, self.totals_[view]) @ self.weights_[view])

        return encode


def _balanced(neighbourhoods: sparse.csr_array, totals: np.ndarray) -> sparse.csr_array:
    return sparse.diags_array(1 / (neighbourhoods @ totals)) @ neighbourhoods


def _triplets(first: sparse.csr_array, second: sparse.csr_array, limit: int) -> tuple[np.ndarray, ...]:
    """Of S less its constant part, which a graph in several pieces would otherwise mix with other directions."""
    n_rows = first.shape[0]
    if n_rows <= max(DIRECT_SVD_ROWS, 2 * limit):
        left, values, right = np.linalg.svd((first @ second.T).toarray() - 1 / n_rows)
    else:
        operator = sparse.linalg.LinearOperator(
            (n_rows, n_rows),
            matvec=lambda vector: first @ (second.T @ vector) - vector.mean(),
            rmatvec=lambda vector: second @ (first.T @ vector) - vector.mean(),
        )
        try:
            left, values, right = truncated_svd(operator, limit, maxiter=max(10, EXACT_PRODUCTS // max(limit, 10)))
        except sparse.linalg.ArpackNoConvergence:
            # Narrow weights leave many values all but tied at 1. Any of their vectors will do, and sorting them stalls.
            left, values, right = truncated_svd(operator, limit, tol=ROUGH_TOLERANCE)
    kept = np.flatnonzero(values**2 > RANK_TOLERANCE)[:limit]
    return left[:, kept], values[kept], right[kept].T
