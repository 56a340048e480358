"""A paired bootstrap interval for the difference between two rows of a table."""

from collections.abc import Sequence

import numpy as np

from corrnet_lab.runs.records import Record

N_RESAMPLES = 10_000
PERCENTILES = (2.5, 97.5)


def item_scores(records: Sequence[Record], metric: str) -> np.ndarray | None:
    """For each seed and test item, the percentage of its queries that succeeded, if the records keep that."""
    kept = [((record.get("examples") or {}).get("hits") or {}).get(metric) for record in records]
    hits = [each for each in kept if each]
    if not hits or len(hits) < len(kept):
        return None
    return np.array([[100 * int(count) / each["out_of"] for count in each["counts"]] for each in hits])


def paired_interval(differences: np.ndarray) -> tuple[float, float]:
    """The 95% interval of the mean of a seeds x items table, from which both seeds and items are drawn again."""
    # NumPy promises that this generator's stream never changes, so a table is rebuilt to the digit.
    random = np.random.RandomState(0)
    n_seeds, n_items = differences.shape
    means = [
        differences[random.randint(n_seeds, size=n_seeds)].mean(axis=0)[random.randint(n_items, size=n_items)].mean()
        for _ in range(N_RESAMPLES)
    ]
    low, high = np.percentile(means, PERCENTILES)
    return float(low), float(high)
