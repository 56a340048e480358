"""What `Auto` chooses from a fit's training rows: which views to treat as counts, and then its model."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from corrnet_lab.analysis.auto.candidates import CANDIDATES, LINEAR
from corrnet_lab.analysis.auto.comparing import Entry, as_gaussian, best_entry, errors_of, side_by_side, simplest
from corrnet_lab.analysis.sample import Sample
from corrnet_lab.analysis.validation import Fold, validation_rows
from corrnet_lab.checks import AUTO
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.linear.tied_cca import share_an_encoder
from corrnet_lab.models.preparing.counts import are_plainly_counts, logged, look_like_counts, row_totals, scaling_of
from corrnet_lab.models.projection import AUTO_COMPONENTS
from corrnet_lab.models.views import as_numbers
from corrnet_lab.numerics.blocks import Matrix
from corrnet_lab.text.corpus import Corpus
from corrnet_lab.tuning.space import Space

# A comparison takes at most so many rows, and so many of a fold's held-out ones.
COMPARED_ROWS, SCORED_ROWS = 10_000, 1000
ROWS_PER_COMPONENT = 2
# To overrule what a view looks like takes so many standard errors.
CLEARLY = 3
MAX_CHOICES = 4
FEW_RIDGES: Space = {"reg": [0.1, 1.0, 10.0]}


def size_for(n_components: int | str, n_rows: int, widths: Sequence[int], tied: bool = False) -> int:
    """More components than `adapt` gives, since a weighting keeps the weak ones from doing harm."""
    automatic = widths[0] if tied else max(1, min(AUTO_COMPONENTS, sorted(widths)[-2], n_rows // ROWS_PER_COMPONENT))
    return automatic if n_components == AUTO else int(n_components)


def compared(sample: Sample, kinds: Sequence[str], n_components: int | str, seed: int) -> list[dict[str, Any]]:
    """A row for each candidate, and one for the best two together. Its `members` are each a kind and its settings.

    A row has a `score` and the `error` of its difference from the best, or says why it was `skipped`. One is `chosen`.
    """
    widths = [np.shape(view)[1] for view in sample.trimmed_views()]
    folds, groups = _folds(sample)
    if not (kinds := [kind for kind in kinds if share_an_encoder(sample.views) or not CANDIDATES[kind].tied]):
        raise CorrNetLabError("These candidates need two views with the same pretrained encoder.")
    entries: dict[tuple[str, ...], Entry] = {}
    skipped = {}
    for kind in (kind for kind in CANDIDATES if kind in kinds):
        make, space, lack, tied = CANDIDATES[kind]
        size = size_for(n_components, sample.n_rows, widths, tied)
        try:
            if reason := len(kinds) > 1 and lack(sample.n_rows, widths):
                raise CorrNetLabError(reason)
            sample.check_size(model := make(sample.n_rows, len(widths), size, seed))
            if not folds:
                return [{"members": [[kind, {}]], "chosen": True}]
            entries[kind,] = best_entry(model, space, folds)
        except CorrNetLabError as error:
            skipped[kind] = str(error).rstrip(".")
    if not entries:
        raise CorrNetLabError(f"No candidate can be fitted. The first: {next(iter(skipped.values()))}.")
    if not share_an_encoder(sample.views):  # whose features are meant for cosines
        entries |= {key: as_gaussian(entry) for key, entry in entries.items() if key[0] in LINEAR}
    if len(best := sorted(entries, key=lambda key: -entries[key].score)[:2]) == 2:
        entries[best[0] + best[1]] = side_by_side(*(entries[key] for key in best))
    gains = [entry.gains for entry in entries.values()]
    rows = [
        {"members": [[kind, entries[kind,].settings] for kind in key], "score": entry.score, "error": error}
        for (key, entry), error in zip(entries.items(), errors_of(gains, groups), strict=True)
    ]
    rows[simplest(gains, groups)]["chosen"] = True
    return rows + [{"members": [[kind, {}]], "skipped": reason} for kind, reason in skipped.items()]


def counts_chosen(sample: Sample) -> list[bool]:
    """For each view, whether to treat it as counts. Where that is open, a linear model is tried with and without.

    Plain counts are scaled, and other whole numbers are not, unless the other way is clearly better. The trial leaves
    out the rows' totals: how deeply a row was counted helps to find its partner, and is no finding.
    """
    sample = _thinned(sample)
    matrices, each = _matrices(sample), []
    for view, matrix, stated in zip(sample.views, matrices, sample.counts, strict=True):
        is_open = stated == AUTO and not isinstance(view, Corpus) and look_like_counts(matrix)
        each.append([usual := are_plainly_counts(matrix), not usual] if is_open else [stated is True])
    choices = list(map(list, product(*each)))
    choices = choices if len(choices) <= MAX_CHOICES else [choices[0], choices[-1]]
    if len(choices) == 1 or not sample.folds():
        return choices[0]
    forms = [
        _forms(matrix, sample.max_columns) if True in own else [matrix]
        for matrix, own in zip(matrices, each, strict=True)
    ]
    totals = [row_totals(matrix, "A view") for matrix, own in zip(matrices, each, strict=True) if True in own]
    depths = pd.DataFrame(np.column_stack([*totals, *np.log1p(totals)])).add_prefix(" depth ")
    condition = depths if sample.condition is None else depths.join(sample.condition.reset_index(drop=True))
    sample, gains = replace(sample, condition=condition), []
    for choice in choices:
        tried = replace(sample, views=[own[scaled] for own, scaled in zip(forms, choice, strict=True)])
        size = size_for(AUTO, sample.n_rows, [view.shape[1] for view in tried.views])
        try:
            folds, groups = _folds(tried.prepared(tried.preparation([False] * len(choice))))
            gains.append(
                best_entry(CANDIDATES["linear"].make(sample.n_rows, len(choice), size, 0), FEW_RIDGES, folds).gains
            )
        except CorrNetLabError:  # another view may be too wide to solve
            return choices[0]
    return choices[simplest(gains, groups, CLEARLY)]


def _forms(matrix: Matrix, max_columns: int) -> list[Matrix]:
    """Raw and scaled, on the same columns."""
    scaling = scaling_of(matrix, max_columns, "A view")
    return [matrix[:, scaling["kept"]], logged(matrix, scaling, "A view")]


def _matrices(sample: Sample) -> list[Matrix]:
    return [view.bags() if isinstance(view, Corpus) else as_numbers(view, "A view") for view in sample.trimmed_views()]


def _thinned(sample: Sample) -> Sample:
    return sample.thinned(COMPARED_ROWS) if sample.n_rows > COMPARED_ROWS else sample


def _folds(sample: Sample) -> tuple[list[Fold], np.ndarray]:
    """And the group of each held-out row. Their views are plain matrices, which many fits read sooner."""
    sample = _thinned(sample)
    sample = replace(sample, views=_matrices(sample), unpaired=None)
    held = validation_rows(sample, len(sample.groups), SCORED_ROWS)
    folds = [(sample.without(whole), sample.rows(scored)) for whole, scored in held]
    rows = np.concatenate([np.empty(0, int), *(scored for _, scored in held)])
    return folds, sample.groups[rows]
