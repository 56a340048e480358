"""The one rule by which every setting is chosen."""

import math
from collections.abc import Callable, Iterable, Sequence


def winner(scores: Sequence[float | None], tolerance: float = 0.0) -> int:
    """The place of the first validation score that is within `tolerance` of the highest. A missing one is the worst."""
    known = [-math.inf if score is None or math.isnan(score) else score for score in scores]
    return next(place for place, score in enumerate(known) if score >= max(known) - tolerance)


def chosen[Option](options: Iterable[Option], score: Callable[[Option], float]) -> Option:
    """For a choice that needs no further fit. List the plainest option first, since it wins a tie."""
    options = list(options)
    return options[winner(list(map(score, options))) if len(options) > 1 else 0]
