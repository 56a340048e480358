from typing import Any

import numpy as np

from corrnet_lab.data.dataset import Split, Splits
from corrnet_lab.tasks.cosines import Embed, Graded, RetrievalTask, embedders
from corrnet_lab.tasks.ranking import CUTOFFS, retrieve


class Retrieval(RetrievalTask):
    """Each held-out row of one view queries all of the other's by cosine.

    `r1`, `r5` and `r10` are the percentages whose partner is among so many first, over both directions.
    """

    def grade(self, model: Any, data: Splits) -> Graded:
        choices = embedders(model, data)
        validated = {key: _recalls(embed, data.validation) for key, embed in choices.items()}
        best = max(validated, key=lambda key: validated[key]["r1"])
        metrics = _recalls(choices[best], data.test) | {f"val_{name}": value for name, value in validated[best].items()}
        return metrics, {"weighting": best}


def _recalls(embed: Embed, split: Split) -> dict[str, float]:
    codes = [embed(rows, view) for view, rows in enumerate(split.views[:2])]
    rivals = np.array([retrieve(codes[view], codes[1 - view]).rivals for view in (0, 1)])
    return {f"r{cutoff}": float(100 * np.mean(rivals < cutoff)) for cutoff in CUTOFFS}
