from typing import Any

import numpy as np

from corrnet_lab.data.dataset import Split, Splits
from corrnet_lab.declaring import setting
from corrnet_lab.models.base import MultiViewModel
from corrnet_lab.models.views import rows_of
from corrnet_lab.numerics.blocks import dense
from corrnet_lab.tasks.base import Outcome, Task, on_held_out


class Reconstruction(Task):
    """Rebuild both views from the first alone (Chandar et al. 2016, section 5.2).

    `self_*` is the error on the first view and `cross_*` on the second. `*_mse` is the mean squared error
    per column. `*_norm` is the mean Euclidean norm of a row's error, which matches the paper's "MSE".
    """

    cli_name = "mnist_reconstruction"
    dataset = "mnist"
    rank_by = "val_cross_norm"
    headline = ("self_norm", "cross_norm")

    examples: bool = setting(False, "Whether the record keeps the rebuilt second view of each class's first test row.")

    def check(self, model: MultiViewModel) -> None:
        model.check_rebuilds()
        model.check_encodes(0)

    def evaluate(self, model: Any, data: Splits) -> dict[str, float]:
        def measure(split: Split) -> dict[str, float]:
            metrics = {}
            rebuilt = model.reconstruct([split.views[0], None])
            for name, guess, truth in zip(("self", "cross"), rebuilt, model.checked(split.views[:2]), strict=False):
                squared = np.square(guess - dense(truth), dtype=np.float64)
                metrics[f"{name}_norm"] = np.sqrt(squared.sum(axis=1)).mean()
                metrics[f"{name}_mse"] = squared.mean()
            return metrics

        return on_held_out(measure, data)

    def grade(self, model: Any, data: Splits) -> Outcome:
        if not self.examples:
            return Outcome(self.evaluate(model, data))
        rows = np.unique(data.test.labels, return_index=True)[1]
        rebuilt = model.reconstruct([rows_of(data.test.views[0], rows), None])[1]
        examples = {"rows": rows.tolist(), "rebuilt": rebuilt.astype(np.float64).round(2).tolist()}
        return Outcome(self.evaluate(model, data), examples)
