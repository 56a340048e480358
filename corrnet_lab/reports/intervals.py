"""A paired interval for the difference between two cells, over test items and seeds."""

import statistics
from collections.abc import Sequence

import numpy as np

from corrnet_lab.runs.records import Record

LEVEL = 0.95


def resampled_scores(records: Sequence[Record], metric: str) -> np.ndarray | None:
    """The mean over the seeds on each resample of the test items, if the records keep that."""
    kept = [_resampled(record, metric) for record in records]
    return np.mean(kept, axis=0) if kept and all(kept) else None


def _resampled(record: Record, metric: str) -> list[float]:
    if hits := ((record.get("examples") or {}).get("hits") or {}).get(metric):  # as earlier releases wrote them
        from corrnet_lab.analysis.resampling import means  # a stored run must not wait for SciPy

        return list(means([100 * int(count) / hits["out_of"] for count in hits["counts"]]))
    return record.get("resampled", {}).get(metric, [])


def half_width(differences: np.ndarray, *by_seed: Sequence[float]) -> float:
    """Of the interval, from the difference on each resample, and from each cell's value for each seed.

    The variance is that of the resamples plus each mean's over its seeds. The degrees of freedom are Satterthwaite's,
    so three seeds that disagree give a wide interval.
    """
    from scipy.special import stdtrit

    parts = [(float(np.var(differences, ddof=1)), len(differences) - 1)]
    parts += [(statistics.variance(values) / len(values), len(values) - 1) for values in by_seed if len(values) > 1]
    if not (total := sum(variance for variance, _ in parts)):
        return 0.0
    freedom = total**2 / sum(variance**2 / count for variance, count in parts)
    return float(stdtrit(freedom, (1 + LEVEL) / 2)) * total**0.5
