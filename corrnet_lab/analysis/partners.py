"""Each row's nearest rows in another view."""

from typing import Any

import numpy as np
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from corrnet_lab import checks
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.views import as_matrix
from corrnet_lab.numerics.blocks import dense

N_PARTNERS = 5


def nearest_partners(queries: Any, candidates: Any, n_partners: int = N_PARTNERS) -> tuple[np.ndarray, np.ndarray]:
    """For each row of one view's codes, the places of the nearest in another view's, and their distances.

    A distance is 1 less the cosine or, for a single component, the absolute difference. The nearest comes first.
    """
    checks.integer(1).require("n_partners", n_partners)
    queries, candidates = dense(as_matrix(queries, "queries")), dense(as_matrix(candidates, "candidates"))
    if queries.shape[1] != candidates.shape[1]:
        raise CorrNetLabError(f"Both need the same components; got {queries.shape[1]} and {candidates.shape[1]}.")
    search = NearestNeighbors(n_neighbors=min(n_partners, len(candidates)))
    if queries.shape[1] == 1:
        distances, places = search.fit(candidates).kneighbors(queries)
        return places, distances
    # On the unit sphere the nearest by distance are the nearest by cosine, and that search is far quicker.
    distances, places = search.fit(normalize(candidates)).kneighbors(normalize(queries))
    return places, distances**2 / 2
