"""Finding a model's training columns in a later data frame."""

from collections import Counter
from typing import Any

from sklearn.utils import _safe_indexing

from corrnet_lab.data.categories import with_indicators
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.text.corpus import Corpus


def column_names(view: Any) -> list[str] | None:
    """A corpus's words, or a data frame's column labels as text. The default 0, 1, 2... name nothing."""
    if isinstance(view, Corpus):
        return list(view.words) or None
    return None if is_numbered(view) else _names(view) or None


def is_numbered(view: Any) -> bool:
    """Whether it is a data frame with the labels that pandas gives by default."""
    return hasattr(view, "iloc") and (labels := _labels(view)) == list(range(len(labels)))


def in_training_order(view: Any, label: str, names: list[str] | None, width: int) -> Any:
    """`view` with just the columns that a model was fitted on: `names`, or else `width` with default labels.

    Default labels may be no labels at all. So where either side has them, columns go by position unless the labels
    say otherwise.
    """
    wanted = names or list(map(str, range(width)))
    if not (given := _names(view)) or given == wanted:
        return view
    if names and not set(wanted).issubset(given):
        given = _names(view := with_indicators(view, wanted, label))
    if missing := set(wanted).difference(given):
        moved = {name for name, in_training in zip(given, wanted, strict=False) if name != in_training}.intersection(
            wanted
        )
        if is_numbered(view) or not (names or moved):
            return view
        raise CorrNetLabError(
            f"{label} lacks the column {min(missing)!r}, which the model was fitted on. "
            "Add or rename it, or pass an array if the positions are right."
        )
    return _safe_indexing(view, _places(given, wanted, label), axis=1)


def _places(given: list[str], wanted: list[str], label: str) -> list[int]:
    counts = Counter(wanted)
    places = [place for place, name in enumerate(given) if name in counts]
    if [given[place] for place in places] == wanted:
        return places
    if repeated := [name for name, count in (counts | Counter(given[place] for place in places)).items() if count > 1]:
        raise CorrNetLabError(
            f"The name {repeated[0]!r} stands for several columns, so those of {label} cannot be matched by name. "
            "Give the training columns in their training order, or give each column its own name."
        )
    by_name = {given[place]: place for place in places}
    return [by_name[name] for name in wanted]


def _labels(view: Any) -> list[Any]:
    # An Arrow table's `columns` are its values.
    labels = getattr(view, "column_names" if hasattr(type(view), "column_names") else "columns", [])
    return labels.tolist() if hasattr(labels, "tolist") else list(labels)


def _names(view: Any) -> list[str]:
    """Text can be saved, and finds the same columns again in a file's header."""
    labels = _labels(view)
    if set(map(type, labels)) == {str}:
        return labels
    names = ["/".join(map(str, label)) if isinstance(label, tuple) else str(label) for label in labels]
    return names if len(set(names)) >= len(set(labels)) else list(map(repr, labels))  # 1 is not "1"
