import math
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
import torch

from corrnet_lab import checks
from corrnet_lab.checks import AUTO
from corrnet_lab.declaring import setting
from corrnet_lab.models import scaling
from corrnet_lab.models.base import FitInput, MultiViewModel
from corrnet_lab.models.contrastive.bags import Bags, shared_stems
from corrnet_lab.models.contrastive.batches import MaskedPool
from corrnet_lab.models.contrastive.network import MIN_TEMPERATURE, RIDGE, ContrastiveNetwork, UsersEncoder
from corrnet_lab.models.contrastive.start import Start, can_start, chosen_start, start_bytes, start_maps
from corrnet_lab.models.encoders import WithEncoders
from corrnet_lab.models.neural import FULL_BATCH
from corrnet_lab.models.projection import CanonicalProjection
from corrnet_lab.models.sizes import Size
from corrnet_lab.numerics.blocks import Matrix, map_rows, row_blocks
from corrnet_lab.numerics.canonical import solve_shared
from corrnet_lab.numerics.columns import regression
from corrnet_lab.training.batches import Pool, RowSource
from corrnet_lab.training.network import Network

# A binary view with at least so many columns is a bag of words.
BAG_COLUMNS = 500
DECODER_ROWS = 50_000


class CorrNetPlus(WithEncoders, CanonicalProjection):
    """Our successor to CorrNet: contrastive encoders, for any number of views.

    Each view has an encoder. For each pair of views, a row must pick its partner out of the batch by cosine
    (InfoNCE), so that rows which do not match are pushed apart and units gain nothing by copying each other.
    On tables, the encoders learn a residual of a ridge CCA. docs/corrnet-plus.md has its objective and its sources.

    With no hidden layer, a bag's code is a sum of word vectors. Without `corr_weight` the loss sees only directions,
    and codes have length 1. A number as `weighting` adds a linear CCA of the outputs.

    "auto" is Adam, whose rate falls to 0 from 0.01, or from 0.003 with bags of words. It trains for 20 epochs, or for
    enough to give 160 updates: more would learn a few rows by heart.

    Attributes:
        start_: That CCA's `reg`, `weighting` and `strength`, and the `trust` that multiplies the residual, or None.
    """

    cli_name = "corrnet_plus"
    positional = ("n_components", "hidden", "epochs", "batch_size")
    n_fit_views = None
    uses_unpaired = True
    aligns_outputs = True

    start_: Start | None = None

    hidden: Sequence[int] = setting((512, 512), "The widths of each encoder's hidden layers.", checks.widths())
    batch_size: int | str = setting(
        AUTO, 'Rows in a batch. "auto" is an eighth of them, from 8 to 500.', checks.integer(2, AUTO, FULL_BATCH)
    )
    temperature: float = setting(
        0.15,
        "Divides the cosines. A low one separates items, and a high one broader classes.",
        checks.number(MIN_TEMPERATURE),
        search=(0.03, 1.0),
    )
    masking: float = setting(
        0.1,
        "The share of a row's columns, or of a bag's words, that each step hides.",
        checks.decay(),
        search=(0.0, 0.5),
    )
    corr_weight: float = setting(
        0.0, "The weight of the sum of the outputs' canonical correlations.", checks.number(0), search=[0.0, 1.0]
    )
    weight_decay: float = setting(
        0.3, "Each update shrinks the weights by this share of the learning rate.", checks.number(0), search=(0.01, 1.0)
    )
    stems: bool = setting(
        True, "Whether words of a Corpus that begin alike share a part of their vectors, across views too."
    )
    bag_size: bool = setting(
        False, "Whether the encoder is told a bag's size, which helps where partners are equally long."
    )
    linear_start: bool = setting(True, "Whether the encoders of tables learn only a residual of a ridge CCA.")

    @property
    def has_word_vectors(self) -> bool:  # type: ignore[override]
        return not (self.hidden or self.bag_size or self._replaces_encoders)

    def _bags(self, kinds: list[str], widths: Sequence[int]) -> list[bool]:
        return [
            kind == scaling.BINARY and width >= BAG_COLUMNS and not (self.image_height or self.encoder)
            for kind, width in zip(kinds, widths, strict=True)
        ]

    def _starts(self, kinds: list[str], n_rows: int, widths: Sequence[int]) -> bool:
        """Images and walks aim at classes, and a CCA of the true pairs would hold on to single items."""
        are_tables = not (self.image_height or self.walk or self.encoder or any(self._bags(kinds, widths)))
        return self.linear_start and are_tables and can_start(n_rows, widths)

    def _recipe(self, kinds: list[str]) -> dict[str, Any]:
        bags = self._bags(kinds, self.n_features_per_view_)
        stems = [entries for entries, _ in self._stems(bags)]
        recipe = super()._recipe(kinds) | self._descent("adam", 0.003 if any(bags) else 0.01)
        return recipe | {
            "sizes": [*recipe["hidden"], recipe["n_components"]],
            "bags": bags,
            "n_stems": len(torch.cat(stems).unique()),
            "stem_entries": list(map(len, stems)),
            "standardize": [kind not in scaling.FILLS_UNIT for kind in kinds],
            "unit_length": not self.corr_weight,
            "started": bool(self.start_),
        }

    def _stems(self, bags: list[bool]) -> list[tuple[torch.Tensor, torch.Tensor]]:
        views = zip(self.feature_names_per_view_, self.text_views_ or [], bags, strict=True)
        return shared_stems([words if self.stems and words and text and bag else [] for words, text, bag in views])

    def _prepare(self, network: Any, data: FitInput) -> None:
        for encoder, stems in zip(network.encoders, self._stems(self.recipe_["bags"]), strict=True):
            if len(stems[0]):
                encoder.stem_numbers, encoder.stem_starts = stems
        if self.start_:
            self._set_start(network, data.views, self.start_)

    @torch.no_grad()
    def _set_start(self, network: Any, views: list[Matrix], start: Start) -> None:
        solution = start_maps(views, start, self.n_components, any(self.recipe_["standardize"]))
        maps = zip(network.starts, solution.means, solution.weights, self.moments_, strict=True)
        for layer, mean, weights, moments in maps:  # a layer reads standardised rows
            layer.weights.copy_(torch.tensor(weights.T * (moments["std"] if moments else 1)))
            layer.offset.copy_(torch.tensor(((moments["mean"] if moments else 0) - mean) @ weights))
        network.residual_gains.fill_(start["trust"] ** 2)

    def _auto_epochs(self, n_batches: int) -> int:
        return max(20, math.ceil(160 / n_batches))

    def _batch_rows(self, n_rows: int) -> int:
        return min(max(n_rows // 8, 8), 500) if self.batch_size == AUTO else super()._batch_rows(n_rows)

    def _build(self) -> list[Network]:
        network = ContrastiveNetwork(self.n_features_per_view_, self.recipe_)
        for view in range(self.n_views) if self._replaces_encoders else ():
            network.encoders[view] = UsersEncoder(self._replacement(view))
        network.foreign = bool(self.encoder)
        return [network]

    def _memory(self, sizes: list[Size]) -> float:
        columns = sum(size.n_columns for size in sizes)
        decoding = 8 * columns * self.n_components * (len(sizes) + 2)
        decoding -= int(sum(map(self._held, sizes)))  # training's copies have gone by then
        shape = sizes[0].n_rows, [size.n_columns for size in sizes]
        starting = start_bytes(*shape) if self._starts([size.kind for size in sizes], *shape) else 0
        return max(super()._memory(sizes), decoding, starting)

    def _batch_width(self) -> int:
        return sum(self.n_features_per_view_) - sum(compress(self.n_features_per_view_, self.recipe_["bags"]))

    def _fit(self, data: FitInput) -> None:
        kinds, self.start_ = self._kinds(data.parts), None
        if self._starts(kinds, data.views[0].shape[0], self.n_features_per_view_):
            standardize = any(kind not in scaling.FILLS_UNIT for kind in kinds)
            self.start_ = chosen_start(data.views, self.n_components, standardize)
        super()._fit(data)
        if self.start_:  # part of the way back to the start, as in WiSE-FT (Wortsman et al. 2022)
            self.tensors_["residual_gains"] *= self.start_["trust"]
        for fill in compress(self.fill_values_ or [], self.recipe_["bags"]):
            if fill is not None:
                fill.round(out=fill)  # a word is in a bag or not
        views = [matrix[:: math.ceil(matrix.shape[0] / DECODER_ROWS)] for matrix in data.views]
        codes = [self._outputs(matrix, view) for view, matrix in enumerate(views)]
        self._keep(solve_shared(codes, RIDGE, True, self.n_components), self.n_components)
        self.decoders_ = [[regression(source, target) for target in views] for source in codes]

    def _batches(self, sources: list[RowSource | None], batch_rows: int, *steps: Any) -> Pool:
        return MaskedPool(sources, batch_rows, *steps, masking=self.masking, keeps_whole=bool(self.start_))

    def _rows(self, matrix: Matrix, view: int, device: torch.device) -> RowSource:
        return Bags(matrix, device) if self.recipe_["bags"][view] else super()._rows(matrix, view, device)

    def _check_collapse(self, views: list[Matrix]) -> None:
        """Equal codes are the worst that this loss knows, so it cannot be drawn to them."""

    def _codes(self, matrix: Matrix, view: int, given: Any) -> np.ndarray:
        outputs = self._outputs(matrix, view)
        return self._project(outputs, view).astype(np.float32) if self._projects else outputs

    def _torch_layers(self, view: int) -> list[Any]:
        if self.recipe_["bags"][view]:
            return MultiViewModel._torch_layers(self, view)
        return super()._torch_layers(view) + self._projection_layers(view)

    def _outputs(self, matrix: Matrix, view: int) -> np.ndarray:
        if not self.recipe_["bags"][view]:
            return map_rows(self._network_encoder(view), matrix)
        network = self._trained_network()
        bags = Bags(matrix, network.ridge.device)
        blocks = (torch.arange(bags.count)[rows] for rows in row_blocks(bags.count, max(self.recipe_["sizes"])))
        return np.concatenate([network.encode(bags.take(rows), view).cpu().numpy() for rows in blocks])

    def _word_matrix(self, view: int) -> np.ndarray:
        network = self._trained_network()
        vectors = network.encoders[view].word_vectors(network.stems)
        if self.start_:
            vectors = network.starts[view].weights.T + network.residual_gains * vectors
        return vectors.cpu().numpy()
