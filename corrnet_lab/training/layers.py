"""Layers that networks share."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from corrnet_lab.training.batches import Pool
from corrnet_lab.training.network import Network, tensors_in
from corrnet_lab.training.thin import skipping_zeros

VARIANCE_EPSILON = 1e-5
CALIBRATION_ROWS, CALIBRATION_ENTRIES = 10_000, 2**27
# What compiling saves on a weight of an MLP, which a row passes once, and on any weight's update. See `work_per_row`.
MLP_WORK, UPDATE_WORK = 0.1, 10
HIDDEN_ACTIVATIONS = {"relu": torch.relu, "tanh": torch.tanh, "sigmoid": torch.sigmoid}


class Normalize(nn.Module):
    """Batch normalisation with no learnt scale or shift. Outside training it uses what `calibrate` stored."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.mean, self.variance = nn.Buffer(torch.zeros(width)), nn.Buffer(torch.ones(width))

    def forward(self, rows: Tensor) -> Tensor:
        if not self.training:
            return (rows - self.mean) * torch.rsqrt(self.variance + VARIANCE_EPSILON)
        if not torch.is_grad_enabled():
            self.mean.copy_(rows.mean(0))
            self.variance.copy_(rows.var(0, correction=0))
        return functional.batch_norm(rows, None, None, training=True, eps=VARIANCE_EPSILON)


class Centre(Normalize):
    """The same without the scaling."""

    def forward(self, rows: Tensor) -> Tensor:
        if not self.training:
            return rows - self.mean
        if not torch.is_grad_enabled():
            self.mean.copy_(rows.mean(0))
        return rows - rows.mean(0)


class Bias(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.bias = nn.Parameter(torch.zeros(width))

    def forward(self, rows: Tensor) -> Tensor:
        return rows + self.bias


def calibration_rows(n_rows: int, width: int, batch_size: int) -> int:
    """How many rows of this width `calibrate` takes at once."""
    return min(n_rows, CALIBRATION_ROWS, max(batch_size, CALIBRATION_ENTRIES // max(width, 1)))


@torch.no_grad()
def calibrate(network: Network, pool: Pool) -> None:
    """Store in each Normalize its moments under the final weights, which running averages would lag.

    Rows too wide for one batch come in several, whose moments are pooled.
    """
    if not (layers := [layer for layer in network.modules() if isinstance(layer, Normalize)]):
        return
    order = torch.from_numpy(np.random.default_rng(0).permutation(pool.n_rows)[:CALIBRATION_ROWS])
    width = sum(tensor.numel() for tensor in tensors_in(pool.take(order[:1])))
    found, modes = [], {module: module.training for module in network.modules()}
    for module in modes:  # a user's dropout must act as it will after training
        module.training &= isinstance(module, Normalize)
    for rows in order.tensor_split(-(-len(order) // calibration_rows(len(order), width, pool.batch_size))):
        with skipping_zeros(batch := pool.take(rows), network.thin):
            network.pass_through(batch)
        del batch  # or two would be held at once
        found.append([torch.stack([layer.mean, layer.variance]) for layer in layers])
    for module, mode in modes.items():
        module.training = mode
    for layer, moments in zip(layers, zip(*found, strict=True), strict=True):
        means, variances = torch.stack(moments, dim=1)
        layer.mean.copy_(means.mean(0))
        layer.variance.copy_(variances.mean(0) + means.var(0, correction=0))


class MLP(nn.Module):
    """Linear layers, each but the last normalised, which makes biases redundant. `last` follows the last."""

    def __init__(self, sizes: Sequence[int], activation: str, last: Callable[[int], nn.Module]) -> None:
        super().__init__()
        self.activation = HIDDEN_ACTIVATIONS[activation]
        self.matrices = nn.ParameterList(torch.zeros(outputs, inputs) for inputs, outputs in pairwise(sizes))
        self.norms = nn.ModuleList([*map(Normalize, sizes[1:-1]), last(sizes[-1])])

    def initialize(self, generator: torch.Generator) -> None:
        for matrix in self.matrices:
            bound = matrix.shape[1] ** -0.5
            nn.init.uniform_(matrix, -bound, bound, generator)

    def forward(self, rows: Tensor) -> Tensor:
        return self.norms[-1](functional.linear(self.last_input(rows), self.matrices[-1]))

    def last_input(self, rows: Tensor) -> Tensor:
        for matrix, norm in list(zip(self.matrices, self.norms, strict=True))[:-1]:
            rows = self.activation(norm(functional.linear(rows, matrix)))
        return rows
