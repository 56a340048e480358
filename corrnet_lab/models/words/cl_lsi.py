import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import svd_flip

from corrnet_lab import checks
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.base import FitInput
from corrnet_lab.models.sizes import Size
from corrnet_lab.models.words.base import WordModel
from corrnet_lab.numerics.canonical import RANK_TOLERANCE
from corrnet_lab.numerics.truncated import truncated_svd


class CLLSI(WordModel):
    """Cross-language latent semantic indexing (Dumais, Letsche, Littman and Landauer 1997).

    Each language's binary bags are weighted by idf and scaled to length 1. With both languages side by side,
    their truncated SVD is U S V', and the rows of V S^power are the word vectors.
    """

    cli_name = "cl_lsi"
    positional = ("n_components", "power")
    deterministic = True
    saving_memory = "Use fewer words, or a smaller n_components."

    n_components: int = setting(40, "The width of the word vectors.", checks.integer(1))
    power: float = setting(
        0.0, "Weights each direction by its singular value to this power.", checks.number(0), search=(0.0, 3.0)
    )

    def _memory(self, sizes: list[Size]) -> float:
        sides = sizes[0].n_rows, sum(size.n_columns for size in sizes)
        return 12 * sum(size.stored or 0 for size in sizes) + 8 * 3 * sum(sides) * min(self.n_components, *sides)

    def _fit(self, data: FitInput) -> None:
        idfs = [corpus.inverse_document_frequencies() for corpus in self._corpora(data)]
        bags = sparse.hstack([normalize(view * idf) for view, idf in zip(data.views, idfs, strict=True)], "csr")
        if self.n_components >= min(bags.shape):
            raise CorrNetLabError(
                f"n_components={self.n_components} must be below both the {bags.shape[0]} bags and their "
                f"{bags.shape[1]} words."
            )
        _, values, axes = truncated_svd(bags, self.n_components)
        _, axes = svd_flip(None, axes, u_based_decision=False)
        vectors = axes.T * np.where(values**2 > RANK_TOLERANCE * values[0] ** 2, values**self.power, 0)
        self.vectors_ = np.split(vectors.astype(np.float32, order="C"), [len(idfs[0])])

    def _word_matrix(self, view: int) -> np.ndarray:
        return self.vectors_[view]
