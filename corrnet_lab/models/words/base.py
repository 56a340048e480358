"""What the models of parallel text share."""

from typing import Any

import numpy as np

from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.base import Encoder, FitInput, MultiViewModel
from corrnet_lab.numerics.blocks import Matrix
from corrnet_lab.text.corpus import Corpus


class WordModel(MultiViewModel):
    """Learns from a `Corpus` for each language. The code of a bag is the sum of its words' vectors."""

    has_word_vectors = True
    needs_text = True
    accepts_sparse = True

    def _corpora(self, data: FitInput) -> list[Corpus]:
        corpora = [corpus for corpus in data.corpora[:2] if corpus]
        if len(corpora) < 2:
            raise CorrNetLabError(
                f"{type(self).__name__} learns from text, so each view must be a Corpus. "
                "On the command line, give files of text or, for Multi30k, dataset.text=tokens."
            )
        return corpora

    def _encoder(self, view: int) -> Encoder:
        matrix = self._word_matrix(view)
        return lambda bags: bags @ matrix

    def _codes(self, matrix: Matrix, view: int, given: Any) -> np.ndarray:
        return self._encoder(view)(matrix)

    def _torch_layers(self, view: int) -> list[Any]:
        from corrnet_lab.models.export import Affine

        return [Affine(self._word_matrix(view))]
