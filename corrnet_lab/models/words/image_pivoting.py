from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence

from corrnet_lab import checks
from corrnet_lab.checks import AUTO
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.base import FitInput
from corrnet_lab.models.neural import NeuralModel
from corrnet_lab.models.words.base import WordModel
from corrnet_lab.numerics.blocks import Matrix
from corrnet_lab.text.corpus import Corpus
from corrnet_lab.training.batches import Pool
from corrnet_lab.training.network import Network
from corrnet_lab.training.sequences import Sentences

MARGINS = {"cosine": 0.2, "order": 0.05}
MAX_WORDS = 100
SENTENCES_AT_ONCE = 500


class ImagePivoting(WordModel, NeuralModel):
    """Sentences of two languages, each ranked against their image (Gella, Sennrich, Keller and Lapata 2017).

    `fit` takes a `Corpus` for each language and the images' features. A sentence's code is the last state of its
    language's GRU, and an image's is a linear map of its features; both have length 1. The loss is a hinge on every
    false pair in the batch, where rows with the same image are never false. `transform` needs no images.

    It does not stop on validation recall, and reads the first 100 words of a sentence. similarity="order" is the
    asymmetric -|max(0, caption - image)|^2 on absolute values. The "auto" optimiser is Adam at 0.001.
    """

    n_fit_views = 3
    n_encoded = 2
    has_word_vectors = False
    reads_sentences = True

    n_components: int = setting(1024, "Units of each GRU.")
    epochs: int | str = setting(15)
    batch_size: int | str = setting(64)
    word_size: int = setting(300, "The width of the word vectors.", checks.integer(1))
    parallel: bool = setting(True, "Whether the two languages are also ranked against each other.")
    similarity: str = setting("cosine", "How two codes are compared.", list(MARGINS))
    margin: float | str = setting(
        AUTO, '"auto" is 0.2 for "cosine" and 0.05 for "order".', checks.positive(AUTO), search=(0.02, 0.5)
    )

    def _recipe(self, kinds: list[str]) -> dict[str, Any]:
        derived = {
            "standardize": [False, False, True],
            "margin": float(self._chosen("margin", MARGINS[self.similarity])),
        }
        return super()._recipe(kinds) | self._descent("adam", 0.001) | derived

    def _pools(self, data: FitInput, device: torch.device) -> list[Pool]:
        texts = [_sentences(corpus, device) for corpus in self._corpora(data)]
        return [Pool([*texts, self._rows(data.views[2], 2, device)], self._batch_rows(texts[0].count))]

    def _build(self) -> list[Network]:
        return [PivotNetwork(self.n_features_per_view_, self.recipe_)]

    def _check_collapse(self, views: list[Matrix]) -> None:
        """Bags have lost the order that the network reads. Codes of length 1 show a collapse in the loss."""

    def _torch_layers(self, view: int) -> list[Any]:
        raise CorrNetLabError("ImagePivoting reads sentences, so no module of rows can equal its transform.")

    def _codes(self, matrix: Matrix, view: int, given: Any) -> np.ndarray:
        if not isinstance(given, Corpus):
            raise CorrNetLabError(f"ImagePivoting reads sentences, so views[{view}] must be a Corpus.")
        network = self._trained_network()
        sentences = _sentences(given.in_vocabulary(self.feature_names_per_view_[view] or []), network.margin.device)
        blocks = torch.arange(sentences.count).split(SENTENCES_AT_ONCE)
        return torch.cat([network.encode(sentences.take(block), view) for block in blocks]).cpu().numpy()


def _sentences(corpus: Corpus, device: torch.device) -> Sentences:
    return Sentences(corpus, int(np.clip(np.diff(corpus.bounds).max(), 1, MAX_WORDS)), device)


class PivotNetwork(Network):
    traceable = False
    max_gradient_norm = 2.0

    def __init__(self, widths: list[int], recipe: dict[str, Any]) -> None:
        super().__init__()
        self.recipe, size, word_size = recipe, recipe["n_components"], recipe["word_size"]
        self.vectors = nn.ParameterList(torch.zeros(n_words + 1, word_size) for n_words in widths[:2])
        # On the meta device, the constructor draws nothing from torch's global generator.
        self.readers = nn.ModuleList(nn.GRU(word_size, size, device="meta").to_empty(device="cpu") for _ in range(2))
        self.image = nn.Parameter(torch.zeros(size, widths[2]))
        self.margin = nn.Buffer(torch.tensor(recipe["margin"]))

    def initialize(self, generator: torch.Generator) -> None:
        for name, weight in self.named_parameters():
            bound = 0.1 if name.startswith("vectors") else self.recipe["n_components"] ** -0.5
            nn.init.uniform_(weight, -bound, bound, generator)

    def encode(self, rows: Tensor, view: int) -> Tensor:
        codes = functional.normalize(functional.linear(rows, self.image) if view == 2 else self._read(rows, view))
        return codes.abs() if self.recipe["similarity"] == "order" else codes

    def _read(self, sentences: Tensor, view: int) -> Tensor:
        # A sentence with no known word is read as one blank.
        lengths = (sentences < len(self.vectors[view]) - 1).sum(1).clamp(min=1).cpu()
        packed = pack_padded_sequence(sentences, lengths, batch_first=True, enforce_sorted=False)
        return self.readers[view](packed._replace(data=functional.embedding(packed.data, self.vectors[view])))[1][0]

    def loss(self, batch: Any) -> Tensor:
        first, second, image = (self.encode(rows, view) for view, rows in enumerate(batch))
        false = (batch[2][:, None] != batch[2]).any(2)
        total = self.ranking_loss(image, first, false) + self.ranking_loss(image, second, false)
        return total + self.ranking_loss(first, second, false) if self.recipe["parallel"] else total

    def ranking_loss(self, first: Tensor, second: Tensor, false: Tensor) -> Tensor:
        ordered = self.recipe["similarity"] == "order"
        scores = -(second - first[:, None]).relu().square().sum(2) if ordered else first @ second.T
        needed = scores.diagonal() - self.margin
        return (((scores - needed).relu() + (scores - needed[:, None]).relu()) * false).sum()
