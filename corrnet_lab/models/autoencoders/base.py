"""What CorrNet and its relatives share: one code for all views, from which each is decoded."""

from functools import partial
from typing import Any

import numpy as np
import torch

from corrnet_lab.checks import AUTO
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models import scaling
from corrnet_lab.models.base import FitInput
from corrnet_lab.models.neural import NeuralModel
from corrnet_lab.models.views import check_paired
from corrnet_lab.numerics.blocks import Matrix, map_rows, row_blocks
from corrnet_lab.numerics.columns import reciprocal
from corrnet_lab.training.batches import sparse_tensor

AUTHORS_RECIPE = {"tied": True, "optimizer": "rmsprop"}
STANDARDIZED_RECIPE = {"tied": False, "optimizer": "adam"}
LEARNING_RATES = {"sgd": 0.01, "rmsprop": 0.01, "adam": 0.003, "adagrad": 0.05}


class SharedCodeAutoencoder(NeuralModel):
    """Batches of unpaired rows are autoencoded, shuffled in among the paired ones (section 2.3).

    Where Chandar et al. (2016) and their code differ, this follows the code: the error is averaged over
    the batch, and the squared error is halved. It departs from both in standardising real-valued views,
    which get a linear decoder, and in leaving each epoch's incomplete last batch out.

    For `tied`, `optimizer` and `learning_rate`, "auto" is the authors' recipe unless a view is standardised.
    output_bias="means" spares a sparse view the epochs in which all weights learn only that most columns are 0.
    """

    uses_unpaired = True
    has_word_vectors = True
    centred = False
    has_own_decoders = True

    batch_size: int | str = setting(100)
    loss: str = setting(
        AUTO, '"auto" is the cross-entropy for a binary view.', [AUTO, "squared_error", "cross_entropy"]
    )
    standardize: bool | str = setting(
        AUTO,
        'Standardise and decode linearly, or else through a sigmoid. "auto" does unless a view fills [0, 1].',
        [AUTO, True, False],
    )
    tied: bool | str = setting(AUTO, "Whether each decoder is its encoder, transposed.", [AUTO, True, False])
    activation: str = setting(
        "sigmoid", "That of the shared layer.", ["sigmoid", "tanh", "identity"], search=["sigmoid", "tanh", "identity"]
    )
    output_bias: str = setting(
        "zeros", "Whether the decoders start at 0, as the authors' do, or at the columns' means.", ["zeros", "means"]
    )

    def reconstruct(self, views: Any) -> list[np.ndarray]:
        """All views in their own units, decoded from the code of those views that are not None."""
        given = {view: matrix for view, matrix in enumerate(self.checked(views)) if matrix is not None}
        check_paired(views, list(given.values()), min_rows=1)
        self.check_rebuilds()
        for view in given:
            self.check_encodes(view)
        network = self._trained_network()

        def rebuild(target: int, *blocks: np.ndarray) -> np.ndarray:
            inputs = {view: self._network_input(rows, view, network) for view, rows in zip(given, blocks, strict=True)}
            outputs = network.reconstruct([inputs.get(view) for view in range(self.n_views)], target)
            return scaling.unstandardize(outputs.cpu().numpy(), self.moments_[target])

        width = sum(self.n_features_per_view_)
        return [map_rows(partial(rebuild, target), *given.values(), width=width) for target in range(self.n_views)]

    def _prepare(self, network: Any, data: FitInput) -> None:
        for bias, matrix, moments in zip(network.output_biases, data.views, self.moments_, strict=True):
            if self.output_bias == "means" and moments is None:  # a standardised view's means are 0
                # Half a row of each value keeps the bias of a constant column finite.
                means = (matrix.sum(axis=0, dtype=np.float64) + 0.5) / (matrix.shape[0] + 1)
                bias.data.copy_(torch.tensor(means).logit())

    def _codes(self, matrix: Matrix, view: int, given: Any) -> np.ndarray:
        if isinstance(matrix, np.ndarray) or self.moments_[view]:
            return super()._codes(matrix, view, given)
        # Sparse rows that need no scaling are multiplied as they are, at a cost that their width does not affect.
        network = self._trained_network()
        device, width = network.hidden_bias.device, max([self.n_components, *self.recipe_.get("hidden", [])])
        blocks = (sparse_tensor(matrix[rows], device) for rows in row_blocks(matrix.shape[0], width))
        return np.concatenate([network.encode(block, view).cpu().numpy() for block in blocks])

    def _word_matrix(self, view: int) -> np.ndarray:
        self.check_encodes(view)
        matrix, moments = self.tensors_[f"encoders.{view}"], self.moments_[view]
        return (matrix if moments is None else matrix * reciprocal(moments["std"])).T.copy()

    def _recipe(self, kinds: list[str]) -> dict[str, Any]:
        standardize, cross_entropy = zip(*map(self._view_recipe, range(self.n_views), kinds), strict=True)
        defaults = STANDARDIZED_RECIPE if any(standardize) else AUTHORS_RECIPE
        recipe = super()._recipe(kinds) | self._descent(str(defaults["optimizer"]), LEARNING_RATES)
        return recipe | {
            "tied": self._chosen("tied", defaults["tied"]),
            "standardize": list(standardize),
            "cross_entropy": list(cross_entropy),
            # Glorot's bound, which the authors multiply by 4 for sigmoid units on inputs in [0, 1].
            "init_gain": [4 if self.activation == "sigmoid" and not scaled else 1 for scaled in standardize],
        }

    def _view_recipe(self, view: int, kind: str) -> tuple[bool, bool]:
        """Whether a view of this kind is standardised, and whether its error is the cross-entropy."""
        wants_sigmoid = self.standardize is False or self.loss == "cross_entropy"
        if wants_sigmoid and kind == scaling.REAL:
            setting = "standardize=False" if self.standardize is False else "loss='cross_entropy'"
            raise CorrNetLabError(f"{setting} needs values in [0, 1], and views[{view}] has others. Use 'auto'.")
        if wants_sigmoid and self.standardize is True:
            raise CorrNetLabError("loss='cross_entropy' cannot go with standardize=True. Leave one at 'auto'.")
        standardize = self.standardize is True or not (wants_sigmoid or kind in scaling.FILLS_UNIT)
        by_default = self.loss == AUTO and kind == scaling.BINARY and not standardize
        return standardize, by_default or self.loss == "cross_entropy"
