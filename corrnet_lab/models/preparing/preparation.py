"""Scaling counts and then removing a condition, both as the training rows suggest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from corrnet_lab.data.user_files.names import listed
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models import scaling
from corrnet_lab.models.names import column_names, in_training_order, is_numbered
from corrnet_lab.models.preparing import confounds, counts
from corrnet_lab.models.views import as_numbers, check_paired
from corrnet_lab.numerics.blocks import Matrix
from corrnet_lab.numerics.columns import filled, known_means
from corrnet_lab.numerics.named import named_like
from corrnet_lab.text.corpus import Corpus


@dataclass(frozen=True)
class Preparation:
    """Arrays and JSON values, so that it can be saved.

    Attributes:
        views: For each view its `names` and `width`, and any scaling of its `counts` and `effect` of the condition.
        condition: Its columns' `names`, their `moments`, which are `binary`, and whether gaps are `imputed`.
    """

    views: list[dict[str, Any]]
    condition: dict[str, Any] | None = None

    @classmethod
    def of(
        cls, views: Sequence[Any], are_counts: Sequence[bool], max_columns: int, condition: Any, impute: str | None
    ) -> Self:
        """`condition` is None, or from `confounds_of`."""
        known = None
        if condition is not None:
            values = condition.to_numpy()
            moments = scaling.moments_of([filled(values, known_means(values))])
            known = {"names": list(condition.columns), "moments": moments, "imputed": bool(impute)}
            known["binary"] = (np.isin(values, [0, 1]) | np.isnan(values)).all(axis=0)
        steps = [
            {"names": column_names(view), "width": np.shape(view)[1], "numbered": is_numbered(view)}
            | {"is_text": isinstance(view, Corpus), "counts": None, "effect": None}
            for view in views
        ]
        fitted = cls(steps, known)
        if known:
            confounds.check_rank(given := fitted.given(condition))
        for index, (view, step, wanted) in enumerate(zip(views, steps, are_counts, strict=False)):
            if wanted:
                step["counts"] = counts.scaling_of(fitted._matrix(view, index), max_columns, f"views[{index}]")
            if known:
                step["effect"] = confounds.effect_of(given, fitted._logged(view, index))
        return fitted

    def changes(self, index: int) -> bool:
        return index < len(self.views) and bool(self.views[index]["counts"] or self.views[index]["effect"])

    def applied(self, view: Any, index: int, condition: Any = None) -> Any:
        if view is None or not self.changes(index):
            return view
        step, matrix = self.views[index], self._logged(view, index)
        if step["effect"]:
            check_paired([view, condition], [matrix, given := self.given(condition)], min_rows=1)
            matrix = confounds.removed(given, matrix, step["effect"])
        names = step["names"] or [f"column {number}" for number in range(1, step["width"] + 1)]
        columns = [names[place] for place in step["counts"]["kept"]] if step["counts"] else step["names"]
        return named_like(view, matrix, columns)

    def undone(self, rows: np.ndarray, index: int, condition: Any = None) -> np.ndarray:
        """Prepared rows in the view's own units."""
        step = self.views[index]
        rows = rows + self.given(condition) @ step["effect"]["slopes"] if step["effect"] else rows
        return counts.as_counts(rows, step["counts"]) if step["counts"] else rows

    def given(self, condition: Any) -> np.ndarray:
        """The condition, standardised."""
        assert self.condition
        names, moments = self.condition["names"], self.condition["moments"]
        if condition is None:
            raise CorrNetLabError(f"The model removes a condition ({names[0]!r}...), so new rows need theirs too.")
        frame = confounds.named_frame(condition)
        values = as_numbers(in_training_order(frame, "condition", names, len(names)), "condition")
        if (unseen := self.condition["binary"] & ~np.isin(values, [0, 1]) & ~np.isnan(values)).any():
            row, column = np.argwhere(unseen)[0]
            raise CorrNetLabError(
                f"The condition has {values[row, column]:g} in the column {names[column]!r}. The model knows 0 and 1."
            )
        if not np.isfinite(values := filled(values, moments["mean"]) if self.condition["imputed"] else values).all():
            row, column = np.argwhere(~np.isfinite(values))[0]
            raise CorrNetLabError(f"The condition has no value of {names[column]!r} in row {row + 1}.")
        return scaling.standardize(values, moments)

    def check_counts(self, views: Sequence[Any]) -> None:
        """Scaling hides other units, so fractions are looked for before it."""
        for index, (view, step) in enumerate(zip(views, self.views, strict=False)):
            wants_whole = view is not None and step["counts"] and step["counts"]["were_whole"]
            if wants_whole and not counts.are_whole(self._matrix(view, index)):
                raise CorrNetLabError(f"The model takes raw counts, and views[{index}] has fractions, as logs do.")

    def _logged(self, view: Any, index: int) -> Matrix:
        matrix, scale = self._matrix(view, index), self.views[index]["counts"]
        return counts.logged(matrix, scale, f"views[{index}]") if scale else matrix

    def _matrix(self, view: Any, index: int) -> Matrix:
        """With its gaps, which the model fills or refuses."""
        step, label = self.views[index], f"views[{index}]"
        if isinstance(view, Corpus):
            return view.in_vocabulary(step["names"] or []).bags()
        if step["names"] or step["numbered"]:
            view = in_training_order(view, label, step["names"], step["width"])
        if (matrix := as_numbers(view, label)).shape[1] != step["width"]:
            raise CorrNetLabError(f"{label} has {matrix.shape[1]} columns, but the model expects {step['width']}.")
        return matrix


def preparation_notes(preparation: Preparation | None) -> list[str]:
    notes = []
    for number, step in enumerate(preparation.views if preparation else [], 1):
        if scale := step["counts"]:
            kept = f". The {len(scale['kept']):,} most variable of its {step['width']:,} columns are kept"
            notes.append(
                f"View {number} is treated as counts: each row is scaled to a total of {scale['total']:,.0f} and "
                f"logged{kept * (len(scale['kept']) < step['width'])}."
            )
    if preparation and preparation.condition:
        names = listed(preparation.condition["names"])
        notes.append(f"The linear effect of the condition ({names}) is removed from every view before the fit.")
    return notes
