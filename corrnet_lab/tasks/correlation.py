from collections.abc import Iterator

import numpy as np

from corrnet_lab.analysis import resampling
from corrnet_lab.data.dataset import Split, Splits
from corrnet_lab.models.base import MultiViewModel
from corrnet_lab.numerics.canonical import solve_cca
from corrnet_lab.numerics.columns import effective_dimension, unit_correlations
from corrnet_lab.tasks.base import Outcome, Task, as_validation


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

    def grade(self, model: MultiViewModel, data: Splits) -> Outcome:
        (test, canonical), (validation, _) = _measured(model, data, [data.test, data.validation])
        counts = resampling.resamples(len(canonical[0]), data.test.groups)
        resampled = {"canonical_correlation": resampling.correlations(canonical[0], canonical[1], counts).sum(axis=1)}
        return Outcome(test | as_validation(validation), resampled=resampled)

    def validate(self, model: MultiViewModel, data: Splits) -> dict[str, float]:
        return as_validation(next(_measured(model, data, [data.validation]))[0])


def _measured(
    model: MultiViewModel, data: Splits, splits: list[Split]
) -> Iterator[tuple[dict[str, float], list[np.ndarray]]]:
    """The metrics of each split, and its canonical variates."""
    weights = solve_cca(model.transform(data.train.views[:2]), reg=0).weights
    for split in splits:
        codes = model.transform(split.views[:2])
        canonical = [code @ matrix for code, matrix in zip(codes, weights, strict=True)]
        metrics = {
            "sum_correlation": unit_correlations(*codes).sum(),
            "canonical_correlation": unit_correlations(*canonical).sum(),
            "effective_dimension": float(np.mean([effective_dimension(code) for code in codes])),
        }
        yield metrics, canonical
