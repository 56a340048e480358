"""Dividing the user's paired rows into training, validation and test rows."""

from typing import NamedTuple

import numpy as np

from corrnet_lab.analysis.sample import Sample, sample_of
from corrnet_lab.data.dataset import Split
from corrnet_lab.data.user_files.paired import PairedViews
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.inference.design import design_of
from corrnet_lab.inference.study import counts_in, study_of, with_expanded_condition
from corrnet_lab.models.preparing.preparation import Preparation, preparation_notes


class Division(NamedTuple):
    """`splits` are the training, validation and test rows. `training` is the first with its unpaired rows."""

    splits: list[Split]
    training: Sample
    preparation: Preparation | None
    notes: list[str]


def divided(views: PairedViews, as_third_view: bool = False) -> Division:
    """The last of the folds of `task=embed` tests, and the one before it validates. No seed has a say.

    The training rows decide how counts are scaled and how a condition is removed, unless that serves `as_third_view`.
    """
    views = with_expanded_condition(views) if as_third_view and views.settings.condition else views
    condition = views[-1] if views.settings.condition else None
    study = study_of(views, n_compared=None if condition is None else -1, condition=condition)
    counts = counts_in(views, None, len(study.matrices))
    sample = sample_of(views, design := design_of(study), None, None if as_third_view else condition, counts)
    labels = None if study.labels is None else study.labels[design.rows]
    if len(folds := sample.folds(labels)) < 3:
        raise CorrNetLabError(
            f"The {sample.n_rows} paired rows cannot be divided into training, validation and test rows. "
            "Give more rows or more groups, or use task=embed."
        )
    preparation = sample.without(held := np.concatenate(folds[-2:])).preparation(sample.stated_counts)
    training = (sample := sample.prepared(preparation)).without(held)
    grouped = len(np.unique(sample.groups)) < sample.n_rows

    def held_out(rows: np.ndarray) -> Split:
        # A file is often sorted by class, and a task may cut these rows into contiguous folds. A series stays in order.
        rows = rows if sample.series and labels is None else np.random.RandomState(0).permutation(rows)
        return Split(
            sample.rows(rows), np.empty(0) if labels is None else labels[rows], sample.groups[rows] if grouped else None
        )

    train = Split(
        training.trimmed_views(),
        np.empty(0) if labels is None else labels[~np.isin(sample.groups, sample.groups[held])],
    )
    sizes = f"{training.n_rows:,} rows train, {len(folds[-2]):,} validate and {len(folds[-1]):,} test."
    notes = [*design.notes, *preparation_notes(preparation), sizes]
    return Division([train, *map(held_out, folds[-2:])], training, preparation, notes)
