"""CorrNet's layers and its loss terms (Chandar et al. 2016, sections 2 and 5.6)."""

import math
from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from corrnet_lab.training.losses import correlation_sum, reconstruction_error
from corrnet_lab.training.network import Batch, Network

X, Y = 0, 1
CORRELATION_TERM = "L4"
# Each reconstruction term: the views that its code is computed from, and the views that it rebuilds.
RECONSTRUCTION_TERMS = {
    "L1": ((X, Y), (X, Y)),
    "L2": ((X,), (X, Y)),
    "L3": ((Y,), (X, Y)),
    "L5": ((X,), (Y,)),
    "L6": ((Y,), (X,)),
    "L7": ((X,), (X,)),
    "L8": ((Y,), (Y,)),
}
TERMS = sorted([*RECONSTRUCTION_TERMS, CORRELATION_TERM])
ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "sigmoid": torch.sigmoid,
    "tanh": torch.tanh,
    "identity": lambda value: value,
}


class CorrNetNetwork(Network):
    """h = f(W x + V y + b), with 0 for an absent view, and one decoder for each view."""

    def __init__(self, widths: Sequence[int], recipe: dict) -> None:
        super().__init__()
        self.recipe, size = recipe, recipe["n_components"]
        self.activation = ACTIVATIONS[recipe["activation"]]
        self.encoders = nn.ParameterList(torch.zeros(size, width) for width in widths)
        # Stored like the encoders, a row per hidden unit. Tied decoders are the encoders.
        self.decoders = nn.ParameterList(torch.zeros(size, width) for width in widths if not recipe["tied"])
        self.hidden_bias = nn.Parameter(torch.zeros(size))
        self.output_biases = nn.ParameterList(torch.zeros(width) for width in widths)
        self.corr_weight = nn.Buffer(torch.tensor(recipe["corr_weight"]))

    def initialize(self, generator: torch.Generator) -> None:
        for matrices in (self.encoders, self.decoders):
            for matrix, gain in zip(matrices, self.recipe["init_gain"], strict=False):
                bound = gain * math.sqrt(6 / sum(matrix.shape))
                nn.init.uniform_(matrix, -bound, bound, generator)

    def encode(self, rows: Tensor, view: int) -> Tensor:
        return self._code([functional.linear(rows, self.encoders[view])])

    def reconstruct(self, batch: Batch, view: int) -> Tensor:
        """One view, rebuilt from the code of all views in `batch`."""
        outputs = self._decode(self._code(list(self._projections(batch).values())), view)
        return outputs if self.recipe["standardize"][view] else torch.sigmoid(outputs)

    def loss(self, batch: Batch) -> Tensor:
        projections = self._projections(batch)
        if len(projections) == 1:  # section 2.3: a lone view is autoencoded
            return self._objective(batch, projections, ["L7" if X in projections else "L8"])
        return self._objective(batch, projections, self.recipe["terms"])

    def _objective(self, batch: Batch, projections: dict[int, Tensor], terms: Sequence[str]) -> Tensor:
        jobs = [RECONSTRUCTION_TERMS[term] for term in terms if term != CORRELATION_TERM]
        needed = [sources for sources, _ in jobs] + [(X,), (Y,)] * (CORRELATION_TERM in terms)
        codes = {sources: self._code([projections[view] for view in sources]) for sources in dict.fromkeys(needed)}
        parts = []
        for view, target in enumerate(batch):
            # All codes that rebuild this view go through its decoder in one product.
            stack = [codes[sources] for sources, targets in jobs if view in targets]
            if stack and target is not None:
                sigmoid, cross_entropy = (
                    not self.recipe["standardize"][view],
                    self.recipe["cross_entropy"][view],
                )
                outputs = self._decode(torch.stack(stack), view)
                parts.append(reconstruction_error(outputs, target, sigmoid, cross_entropy))
        if CORRELATION_TERM in terms:
            parts.append(-self.corr_weight * correlation_sum(codes[X,], codes[Y,]))
        return sum(parts[1:], parts[0])

    def _projections(self, batch: Batch) -> dict[int, Tensor]:
        present = ((view, rows) for view, rows in enumerate(batch) if rows is not None)
        return {view: functional.linear(rows, self.encoders[view]) for view, rows in present}

    def _code(self, projections: list[Tensor]) -> Tensor:
        return self.activation(sum(projections, self.hidden_bias))

    def _decode(self, codes: Tensor, view: int) -> Tensor:
        matrices = self.encoders if self.recipe["tied"] else self.decoders
        return functional.linear(codes, matrices[view].T, self.output_biases[view])
