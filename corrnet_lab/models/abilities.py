"""What a model says of itself, so that no task needs to know its class."""

from typing import Any, ClassVar

import numpy as np

from corrnet_lab.declaring import Configurable, Range, search_space

N_RIDGES = 5


class Abilities(Configurable):
    # How many views `fit` takes. None is any number from 2.
    n_fit_views: ClassVar[int | None] = 2
    # Any views after this many only guide the training, and have no codes.
    n_encoded: ClassVar[int | None] = None
    # Whether it correlates only what its third view leaves unexplained.
    removes_condition: ClassVar[bool] = False
    # Whether a model of any number of views also gets a benchmark's images, although no score compares those.
    learns_from_images: ClassVar[bool] = False
    uses_unpaired: ClassVar[bool] = False
    # Without this, `_fit` gets dense arrays.
    accepts_sparse: ClassVar[bool] = False
    # Whether its first two views must be a `Corpus`.
    needs_text: ClassVar[bool] = False
    # Whether its views must have the same columns, all of which its codes then keep by default.
    needs_same_columns: ClassVar[bool] = False
    # Whether it draws no random number, unless from its `random_state`. Without that setting, all seeds share a fit.
    deterministic: ClassVar[bool] = False
    # Whether it looks for what the views share at all.
    learns: ClassVar[bool] = True
    max_rows: ClassVar[int | None] = None
    # The remedy for a fit that is too large.
    saving_memory: ClassVar[str] = "Use fewer rows or columns."
    # A model that sets this gives `epochs_for`.
    trains_in_epochs: ClassVar[bool] = False
    # The setting to which the time of a fit is about proportional. A search cuts it to find the hopeless trials.
    effort: ClassVar[str | None] = None
    # The setting along which `fits_along` shares work.
    shares_work_along: ClassVar[str | None] = None
    # What `adapt` tries in place of an even spread over the range that this class declares for `reg`.
    few_ridges: ClassVar[tuple[float, ...]] = ()
    # Whether cosines of the codes mean something as they are, and not only after centring.
    centred: ClassVar[bool] = True
    # A model that sets this gives `_word_matrix`.
    has_word_vectors: ClassVar[bool] = False
    # A model that sets this gives `reconstruct`, and gets no linear decoders.
    has_own_decoders: ClassVar[bool] = False
    # A model that sets this gives `settings_for`, `counts_for` and `summary`, and is neither adapted nor tuned.
    chooses_itself: ClassVar[bool] = False
    # Whether most of its `column_weights` are exactly 0.
    selects_columns: ClassVar[bool] = False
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

    @property
    def members(self) -> list[Any]:
        """The models inside a fit, whether they were given or chosen."""
        return list(self.parts.values())

    @property
    def takes_third(self) -> bool:
        """Whether it, or a part of it, needs a third view, as which a condition then serves."""
        return any(each.n_fit_views == 3 for each in (self, *self.parts.values()))

    def column_weights(self, view: int) -> np.ndarray | None:
        """What one unit of each column adds to each code before any rotation, if the codes are linear."""
        return None

    def own_views(self, views: list[Any]) -> list[Any]:
        """Those that this model learns from: a model of two views leaves a dataset's third aside."""
        return list(views[: self.n_fit_views])

    def ridges(self, n_rows: int, n_columns: int) -> list[Any]:
        """The few ascending values of `reg` that `adapt` tries, for views of at most this size."""
        if not isinstance(space := search_space(self).get("reg", []), Range):
            return list(space)
        if space == search_space(owner := _stating_ridges(type(self))).get("reg") and owner.few_ridges:
            return list(owner.few_ridges)
        return sorted({space.at(share) for share in np.linspace(0, 1, N_RIDGES)})


def _stating_ridges(cls: type) -> Any:
    return next(base for base in cls.__mro__ if "few_ridges" in vars(base))
