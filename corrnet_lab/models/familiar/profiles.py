"""Which profile a view gets, and which check."""

from typing import Any

import numpy as np

from corrnet_lab.models.familiar import units, vocabulary
from corrnet_lab.numerics.blocks import Matrix
from corrnet_lab.numerics.named import encoder_of
from corrnet_lab.text.corpus import Corpus


def profile_of(view: Any, matrix: Matrix, fill: np.ndarray | None) -> units.Profile | vocabulary.Profile | None:
    if encoder_of(view):  # its features have no other units
        return None
    return vocabulary.profile_of(view) if isinstance(view, Corpus) else units.profile_of(matrix, fill)


def check(model: Any, index: int, view: Any, matrix: Matrix) -> None:
    """`matrix` is the checked form of `view`. An older saved model lacks some of the lists."""
    profile, was_text, fill = (
        per_view[index] if index < len(per_view or []) else None
        for per_view in (model.profiles_, model.text_views_, model.fill_values_)
    )
    label, names = f"views[{index}]", model.feature_names_per_view_[index]
    if isinstance(view, Corpus):
        vocabulary.check(view, label, names, profile if was_text else None)
    elif profile and not was_text:
        units.check(matrix, label, names, profile, fill)
