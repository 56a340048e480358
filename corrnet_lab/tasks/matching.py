from itertools import permutations
from typing import Any

import numpy as np

from corrnet_lab.analysis import resampling
from corrnet_lab.analysis.ranking import CUTOFFS, retrieve
from corrnet_lab.data.dataset import Split, Splits
from corrnet_lab.declaring import setting
from corrnet_lab.tasks.base import Outcome, as_validation
from corrnet_lab.tasks.cosines import Embedder, RetrievalTask
from corrnet_lab.tuning.selection import chosen


class Retrieval(RetrievalTask):
    """Each held-out row of one view queries all of the other's by cosine.

    `r1`, `r5` and `r10` are the percentages whose partner is among so many first, over both directions.
    """

    rank_by = "val_r1"
    headline = ("r1", "r5", "r10")

    all_pairs: bool = setting(False, "Whether to average over all pairs of views, and not the first two alone.")

    def _n_views(self, model: Any) -> int:
        return (model.n_encoded or model.n_views) if self.all_pairs else 2

    def grade(self, model: Any, data: Splits) -> Outcome:
        choices, n_views = self.embedders(model, data), self._n_views(model)
        validated = {key: _recalls(_rivals(embed, data.validation, n_views)) for key, embed in choices.items()}
        best = chosen(validated, lambda key: validated[key]["r1"])
        rivals = _rivals(choices[best], data.test, n_views)
        counts = resampling.resamples(rivals.shape[1], data.test.groups)
        return Outcome(
            _recalls(rivals) | as_validation(validated[best]),
            chosen={"weighting": best},
            resampled={"r1": resampling.means(100 * np.mean(rivals == 0, axis=0), counts)},
        )


def _rivals(embed: Embedder, split: Split, n_views: int) -> np.ndarray:
    """For each direction and each row."""
    codes = [embed(rows, view) for view, rows in enumerate(split.views[:n_views])]
    return np.array([retrieve(*pair).rivals for pair in permutations(codes, 2)])


def _recalls(rivals: np.ndarray) -> dict[str, float]:
    return {f"r{cutoff}": float(100 * np.mean(rivals < cutoff)) for cutoff in CUTOFFS}
