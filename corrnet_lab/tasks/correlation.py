import numpy as np

from corrnet_lab.data.dataset import Split, Splits
from corrnet_lab.models.base import MultiViewModel
from corrnet_lab.numerics.canonical import solve_cca
from corrnet_lab.numerics.columns import effective_dimension, unit_correlations
from corrnet_lab.tasks.base import Task, on_held_out


class Correlation(Task):
    """How strongly the two views' codes agree (Chandar et al. 2016, section 5.3).

    `sum_correlation` adds up each unit's Pearson correlation, as the paper does, and so counts a copied
    unit again. `canonical_correlation` is the same sum after a linear CCA fitted on the training codes,
    which counts each direction once. `effective_dimension` says how many units' worth the codes span.
    """

    cli_name = "mnist_correlation"
    dataset = "mnist"
    rank_by = "val_canonical_correlation"
    headline = ("sum_correlation", "canonical_correlation")

    def evaluate(self, model: MultiViewModel, data: Splits) -> dict[str, float]:
        weights = solve_cca(model.transform(data.train.views[:2]), reg=0).weights

        def measure(split: Split) -> dict[str, float]:
            codes = model.transform(split.views[:2])
            canonical = [code @ matrix for code, matrix in zip(codes, weights, strict=True)]
            return {
                "sum_correlation": unit_correlations(*codes).sum(),
                "canonical_correlation": unit_correlations(*canonical).sum(),
                "effective_dimension": float(np.mean([effective_dimension(code) for code in codes])),
            }

        return on_held_out(measure, data)
