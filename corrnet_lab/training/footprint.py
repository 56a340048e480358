"""How much memory training takes, from networks that need only have shapes. The factors are measured."""

from collections.abc import Sequence

from torch import Tensor, nn

from corrnet_lab.training.layers import Normalize, calibration_rows
from corrnet_lab.training.network import Network, n_weights
from corrnet_lab.training.step import LBFGS, LBFGS_ITERATIONS

# For each optimiser, its lasting copies of all weights, and its passing ones of the matrix that it is updating.
COPIES = {"sgd": (0, 0), "rmsprop": (1, 2), "adagrad": (1, 2), "adam": (2, 4), LBFGS: (2 * LBFGS_ITERATIONS + 8, 0)}
# For each row: a unit's value before and after its normalisation and activation, and two gradients.
UNIT_FLOATS = 4


def training_bytes(stages: Sequence[Network], optimizer: str, n_rows: int, batch_size: int, width: int) -> float:
    """On a CPU. `width` is the number of floats in a row of a batch."""
    network, (lasting, passing) = stages[-1], COPIES[optimizer]
    weights, largest = n_weights(network), max(map(Tensor.numel, network.parameters()))
    units = sum(min(matrix.shape) for matrix in network.parameters() if matrix.ndim == 2)
    forward = batch_size * (width * network.column_floats + UNIT_FLOATS * units + batch_size * network.pair_floats)
    step = (1 + lasting) * weights + max(forward + largest, batch_size * width + passing * largest)
    calibrated = calibration_rows(n_rows, width, batch_size) if _normalizes(network) else 0
    calibration = calibrated * (width * min(network.column_floats, 2) + units)  # with no gradients
    return 4 * (sum(map(n_weights, stages)) + max(step, calibration))


def _normalizes(network: nn.Module) -> bool:
    return any(isinstance(layer, Normalize) for layer in network.modules())
