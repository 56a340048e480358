"""What a model says of itself, so that no task needs to know its class."""

from typing import Any, ClassVar

import numpy as np

from corrnet_lab.declaring import Configurable, Range, search_space

N_CANDIDATES = 5


class Abilities(Configurable):
    # How many views `fit` takes. None is any number from 2.
    n_fit_views: ClassVar[int | None] = 2
    # Any views after this many only guide the training, and have no codes.
    n_encoded: ClassVar[int | None] = None
    # Whether it correlates only what its third view leaves unexplained.
    removes_condition: ClassVar[bool] = False
    uses_unpaired: ClassVar[bool] = False
    # Without this, `_fit` gets dense arrays.
    accepts_sparse: ClassVar[bool] = False
    # Whether its first two views must be a `Corpus`.
    needs_text: ClassVar[bool] = False
    # Whether it draws no random number, unless from its `random_state`. Without that setting, all seeds share a fit.
    deterministic: ClassVar[bool] = False
    # Whether it looks for what the views share at all.
    learns: ClassVar[bool] = True
    max_rows: ClassVar[int | None] = None
    # The remedy for a fit that is too large.
    saving_memory: ClassVar[str] = "Use fewer rows or columns."
    # A model that sets this gives `epochs_for`.
    trains_in_epochs: ClassVar[bool] = False
    # Whether cosines of the codes mean something as they are, and not only after centring.
    centred: ClassVar[bool] = True
    # A model that sets this gives `_word_matrix`.
    has_word_vectors: ClassVar[bool] = False
    # A model that sets this gives `reconstruct`, and gets no linear decoders.
    has_own_decoders: ClassVar[bool] = False
    # A model that sets this gives `translate`, and has no codes.
    translates: ClassVar[bool] = False

    @property
    def ordered(self) -> bool:
        """Whether its codes are canonical components, strongest first."""
        return False

    @property
    def parts(self) -> dict[str, Any]:
        """The models that it is made of, by the names of the settings that hold them."""
        return {}

    def own_views(self, views: list[Any]) -> list[Any]:
        """Those that this model learns from: a model of two views leaves a dataset's third aside."""
        return list(views[: self.n_fit_views])

    def candidates(self, name: str, n_rows: int, n_columns: int) -> list[Any]:
        """A few ascending values from a setting's search range, for views of at most this size."""
        if not isinstance(space := search_space(self).get(name, []), Range):
            return list(space)
        ends = space.low, space.high
        values = np.geomspace(*ends, N_CANDIDATES) if space.log else np.linspace(*ends, N_CANDIDATES)
        return sorted({round(value) if space.integer else float(f"{value:.6g}") for value in values})
