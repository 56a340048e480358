"""A model that is only a loss."""

import copy
from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from torch import Tensor, nn

from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.deep_cca.towers import CanonicalTowerModel, Towers
from corrnet_lab.training.network import numbers_in


class TwoTowerModel(CanonicalTowerModel):
    """One network for each of two views, trained on the `loss` that a subclass gives.

    The codes are the networks' outputs. For a loss that does not align them unit by unit, as DCCA's does not, set
    `aligns_outputs = False`, and a linear CCA follows. A class attribute that is an `nn.Parameter` is learnt too.
    """

    aligns_outputs = True

    @abstractmethod
    def loss(self, first: Tensor, second: Tensor) -> Tensor:
        """The number to minimise, from both networks' outputs for a batch. Each unit has mean 0 and variance 1."""

    @property
    def network(self) -> Callable[[Sequence[int], dict[str, Any]], Towers]:
        return partial(_LossTowers, self)


class _LossTowers(Towers):
    foreign = True

    def __init__(self, model: TwoTowerModel, widths: Sequence[int], recipe: dict[str, Any]) -> None:
        super().__init__(widths, recipe)
        self.model: Any = copy.copy(model)
        self.model.__dict__.pop("tensors_", None)
        held = {name: value for holder in (*type(model).__mro__[::-1], model) for name, value in vars(holder).items()}
        for name, value in held.items():
            if isinstance(value, nn.Module) and any(weight.requires_grad for weight in value.parameters()):
                raise CorrNetLabError(
                    f"{type(model).__name__}.{name} would not be trained. Put its layers in encoder=."
                )
        learnt = {name: copy.deepcopy(value) for name, value in held.items() if isinstance(value, nn.Parameter)}
        self.loss_weights = nn.ParameterDict(learnt)

    def counters(self) -> list[dict[str, Any]]:
        return [*super().counters(), numbers_in(self.model)]

    def pass_through(self, batch: Any) -> None:
        """The loss stores nothing, and may compare every row with every other."""
        for tower, rows in zip(self.towers, batch, strict=True):
            tower(rows)

    def objective(self, outputs: list[Tensor], batch: Any) -> Tensor:
        vars(self.model).update(self.loss_weights.items())
        try:
            loss = self.model.loss(*outputs)
        finally:  # while a step is traced they are stand-ins, which must not stay
            vars(self.model).update(dict.fromkeys(self.loss_weights))
        if not (isinstance(loss, Tensor) and loss.numel() == 1):
            given = f"the shape {tuple(loss.shape)}" if isinstance(loss, Tensor) else f"a {type(loss).__name__}"
            raise CorrNetLabError(f"{type(self.model).__name__}.loss must return a tensor of one number; got {given}.")
        if outputs[0].requires_grad and not loss.requires_grad:
            raise CorrNetLabError(
                f"{type(self.model).__name__}.loss has no gradient. Compute it in torch, from its inputs."
            )
        return loss.reshape(())
