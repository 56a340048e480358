from typing import Any

import numpy as np

from corrnet_lab.analysis.ranking import CUTOFFS, retrieve
from corrnet_lab.data.dataset import Split, Splits
from corrnet_lab.tasks.base import Outcome
from corrnet_lab.tasks.cosines import Embedder, RetrievalTask, embedders


class Retrieval(RetrievalTask):
    """Each held-out row of one view queries all of the other's by cosine.

    `r1`, `r5` and `r10` are the percentages whose partner is among so many first, over both directions.
    """

    rank_by = "val_r1"
    headline = ("r1", "r5", "r10")

    def grade(self, model: Any, data: Splits) -> Outcome:
        choices = embedders(model, data)
        validated = {key: _recalls(embed, data.validation) for key, embed in choices.items()}
        best = max(validated, key=lambda key: validated[key]["r1"])
        metrics = _recalls(choices[best], data.test) | {f"val_{name}": value for name, value in validated[best].items()}
        return Outcome(metrics, chosen={"weighting": best})


def _recalls(embed: Embedder, split: Split) -> dict[str, float]:
    codes = [embed(rows, view) for view, rows in enumerate(split.views[:2])]
    rivals = np.array([retrieve(codes[view], codes[1 - view]).rivals for view in (0, 1)])
    return {f"r{cutoff}": float(100 * np.mean(rivals < cutoff)) for cutoff in CUTOFFS}
