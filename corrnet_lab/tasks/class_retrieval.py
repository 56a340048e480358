from typing import Any

import numpy as np
from sklearn.preprocessing import normalize

from corrnet_lab.analysis import resampling
from corrnet_lab.data.dataset import Split, Splits
from corrnet_lab.numerics.blocks import row_blocks
from corrnet_lab.tasks.base import Outcome
from corrnet_lab.tasks.cosines import Embedder, RetrievalTask
from corrnet_lab.tuning.selection import chosen

NAMES = ("first_query_map", "second_query_map", "map")


class ClassRetrieval(RetrievalTask):
    """Each held-out row of one view ranks all of the other's by cosine, and a hit is any row of its class.

    The score is the mean average precision (Rasiwasia et al. 2010), from 0 to 1. `map` is the mean of both directions.
    """

    dataset = "wikipedia"
    rank_by = "val_map"
    headline = NAMES

    def check_data(self, data: Splits) -> None:
        super().check_data(data)
        data.check_labels()

    def grade(self, model: Any, data: Splits) -> Outcome:
        choices = self.embedders(model, data)
        validated = {key: _precisions(embed, data.validation).mean(axis=0) for key, embed in choices.items()}
        best = chosen(validated, lambda key: validated[key][-1])
        precisions = _precisions(choices[best], data.test)
        counts = resampling.resamples(len(precisions), data.test.groups_of(data.test.labelled_rows))
        metrics = dict(zip(NAMES, precisions.mean(axis=0), strict=True))
        metrics |= {f"val_{name}": value for name, value in zip(NAMES, validated[best], strict=True)}
        resampled = dict(zip(NAMES, resampling.means(precisions, counts).T, strict=True))
        return Outcome(metrics, chosen={"weighting": best}, resampled=resampled)


def _precisions(embed: Embedder, split: Split) -> np.ndarray:
    """For each row, in the order of `NAMES`."""
    rows = split.labelled_rows
    codes = [embed(view, index)[rows] for index, view in enumerate(split.views[:2])]
    both = [average_precisions(codes[view], codes[1 - view], split.labels[rows]) for view in (0, 1)]
    return np.column_stack([*both, np.mean(both, axis=0)])


def average_precisions(queries: np.ndarray, candidates: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Row i of both has `labels[i]`. Candidates that tie share the last of their ranks, so their order cannot help."""
    queries, candidates, parts = normalize(queries), normalize(candidates), []
    for rows in row_blocks(len(queries), len(candidates)):
        cosines = (queries[rows] @ candidates.T).astype(np.float32)  # equal vectors must tie
        order = np.argsort(-cosines, axis=1)
        hits, ranks = labels[order] == labels[rows, None], np.arange(len(candidates))
        ends_tie = np.diff(np.take_along_axis(cosines, order, axis=1), append=-np.inf) < 0
        last = np.minimum.accumulate(np.where(ends_tie, ranks, ranks[-1])[:, ::-1], axis=1)[:, ::-1]
        precisions = np.take_along_axis(hits.cumsum(axis=1), last, axis=1) / (last + 1)
        parts.append((precisions * hits).sum(axis=1) / hits.sum(axis=1))
    return np.concatenate(parts)
