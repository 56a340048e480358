from typing import Any

import numpy as np

from corrnet_lab import checks
from corrnet_lab.data.dataset import Split, Splits
from corrnet_lab.models.base import MultiViewModel
from corrnet_lab.tasks.base import Task, on_held_out


class Reconstruction(Task):
    """Rebuild both views from the first alone (Chandar et al. 2016, section 5.2).

    `self_*` is the error on the first view and `cross_*` on the second. `*_mse` is the mean squared error
    per column. `*_norm` is the mean Euclidean norm of a row's error, which matches the paper's "MSE".
    """

    def __init__(self, examples: bool = False) -> None:
        """With `examples`, the record keeps the rebuilt second view of each class's first test row."""
        checks.one_of("examples", examples, True, False)
        self.keeps_examples = examples

    def check(self, model: MultiViewModel) -> None:
        model.check_rebuilds()
        model.check_encodes(0)

    def evaluate(self, model: Any, data: Splits) -> dict[str, float]:
        def measure(split: Split) -> dict[str, float]:
            metrics = {}
            rebuilt = model.reconstruct([split.views[0], None])
            for name, guess, truth in zip(("self", "cross"), rebuilt, split.views, strict=True):
                squared = np.square(guess - truth, dtype=np.float64)
                metrics[f"{name}_norm"] = np.sqrt(squared.sum(axis=1)).mean()
                metrics[f"{name}_mse"] = squared.mean()
            return metrics

        return on_held_out(measure, data)

    def examples(self, model: Any, data: Splits) -> dict[str, Any] | None:
        if not self.keeps_examples:
            return None
        rows = np.unique(data.test.labels, return_index=True)[1]
        rebuilt = model.reconstruct([data.test.views[0][rows], None])[1]
        return {"rows": rows.tolist(), "rebuilt": rebuilt.astype(np.float64).round(2).tolist()}
