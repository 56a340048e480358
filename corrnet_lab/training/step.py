"""One batch's updates: loss, gradient and descent."""

import torch
from torch import Tensor, nn

from corrnet_lab.training.network import Batch, Network
from corrnet_lab.training.optimizers import OPTIMIZERS
from corrnet_lab.training.thin import skipping_zeros

LBFGS = "lbfgs"
LBFGS_ITERATIONS = 20


class Step(nn.Module):
    """Holds all that training changes, so its `state_dict` is a checkpoint and its `forward` one graph."""

    def __init__(self, network: Network, optimizer: str, learning_rate: float) -> None:
        super().__init__()
        self.network, self.searches = network, optimizer == LBFGS
        self.compilable = network.traceable and not self.searches
        self.rules = nn.ModuleList(
            OPTIMIZERS["sgd" if name in network.plain_sgd else optimizer](weight)
            for name, weight in network.named_parameters()
            if weight.requires_grad and not self.searches
        )
        like = next(network.parameters())
        self.learning_rate = nn.Buffer(like.new_tensor(learning_rate))
        self.shrinkage = nn.Buffer(like.new_tensor(network.shrinkage)) if network.shrinkage else None
        # Summed on the device and read once an epoch, so that no step waits for a GPU.
        self.loss_total = nn.Buffer(like.new_zeros(()))

    @torch.enable_grad()
    def forward(self, batch: Batch) -> None:
        with skipping_zeros(batch, self.network.thin):
            (self._search if self.searches else self._descend)(batch)

    def _descend(self, batch: Batch) -> None:
        weights: list[Tensor] = [weight for weight in self.network.parameters() if weight.requires_grad]
        for loss in self.network.losses(batch):
            gradients = torch.autograd.grad(loss, weights, allow_unused=True)
            with torch.no_grad():
                if limit := self.network.max_gradient_norm:
                    _shorten([gradient for gradient in gradients if gradient is not None], limit)
                for weight, gradient, rule in zip(weights, gradients, self.rules, strict=True):
                    if gradient is not None:  # an absent view's weights and running averages stay as they are
                        if self.shrinkage is not None:
                            weight.mul_(1 - self.learning_rate * self.shrinkage)
                        weight.addcmul_(rule(gradient), self.learning_rate, value=-1)
                self.loss_total.add_(loss)

    def _search(self, batch: Batch) -> None:
        """L-BFGS with a line search. Its history starts anew each time, so the weights are all its state."""
        rate = self.learning_rate.item()
        optimizer = torch.optim.LBFGS(self.network.parameters(), rate, LBFGS_ITERATIONS, line_search_fn="strong_wolfe")

        def evaluate() -> Tensor:
            optimizer.zero_grad()
            loss = self.network.loss(batch)
            loss.backward()
            return loss.detach()

        self.loss_total.add_(optimizer.step(evaluate))


def _shorten(gradients: list[Tensor], limit: float) -> None:
    factor = (limit / nn.utils.get_total_norm(gradients)).clamp(max=1)
    for gradient in gradients:
        gradient.mul_(factor)
