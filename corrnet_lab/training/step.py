"""One update: loss, gradient and descent."""

import torch
from torch import Tensor, nn

from corrnet_lab.training.network import Batch, Network
from corrnet_lab.training.optimizers import OPTIMIZERS


class Step(nn.Module):
    """Holds all that training changes, so its `state_dict` is a checkpoint and its `forward` one graph."""

    def __init__(self, network: Network, optimizer: str, learning_rate: float) -> None:
        super().__init__()
        self.network = network
        self.rules = nn.ModuleList(OPTIMIZERS[optimizer](weight) for weight in network.parameters())
        like = next(network.parameters())
        self.learning_rate = nn.Buffer(like.new_tensor(learning_rate))
        # Summed on the device and read once an epoch, so that no step waits for a GPU.
        self.loss_total = nn.Buffer(like.new_zeros(()))

    def forward(self, batch: Batch) -> None:
        weights: list[Tensor] = list(self.network.parameters())
        with torch.enable_grad():
            loss = self.network.loss(batch)
            gradients = torch.autograd.grad(loss, weights, allow_unused=True)
        with torch.no_grad():
            for weight, gradient, rule in zip(weights, gradients, self.rules, strict=True):
                if gradient is not None:  # an absent view's weights and running averages stay as they are
                    weight.sub_(self.learning_rate * rule(gradient))
            self.loss_total.add_(loss)
