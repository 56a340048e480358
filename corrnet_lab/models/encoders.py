"""A user's own networks as a model's encoders."""

import copy
from typing import Any

import torch
from torch import nn

from corrnet_lab import checks, plugins
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.neural import NeuralModel
from corrnet_lab.models.steps.convolutions import convolutional_encoder


class WithEncoders(NeuralModel):
    """`encoder(n_features, n_components)` gives an `nn.Module` from scaled rows to outputs, in place of `hidden`."""

    encoder: Any = setting(
        None, "A function that makes a view's network, or a list with one for each view.", checks.FUNCTIONS
    )
    convolutional: bool = setting(False, "With image_height, whether a small convolutional network replaces `hidden`.")

    @property
    def _replaces_encoders(self) -> bool:
        return bool(self.encoder or self.convolutional)

    def check_params(self) -> None:
        super().check_params()
        if self.convolutional and (self.encoder or not self.image_height):
            raise CorrNetLabError("convolutional=True needs an image_height, and no encoder.")

    def _replacement(self, view: int) -> nn.Module:
        if not self.convolutional:
            return self._users_encoder(view)
        return convolutional_encoder(int(self.image_height or 0), self.n_features_per_view_[view], self.n_components)

    def _users_encoder(self, view: int) -> nn.Module:
        makers = self.encoder if isinstance(self.encoder, list | tuple) else [self.encoder] * self.n_views
        if view >= len(makers):
            raise CorrNetLabError(f"encoder lists {len(makers)} functions, and views[{view}] needs one too.")
        width, make = self.n_features_per_view_[view], makers[view]
        module = (plugins.function(make) if isinstance(make, str) else make)(width, self.n_components)
        if not isinstance(module, nn.Module):
            raise CorrNetLabError(f"encoder must return an nn.Module; got {type(module).__name__}.")
        module = copy.deepcopy(module)  # the function may hand out one pretrained network every time
        for layer in module.modules():  # a plain tensor would be neither saved nor moved to a GPU
            for name in [name for name, value in vars(layer).items() if isinstance(value, torch.Tensor)]:
                layer.register_buffer(name, vars(layer).pop(name))
        with torch.no_grad():  # which also gives lazy layers their weights
            shape = tuple(module.eval()(torch.zeros(2, width)).shape)
        if shape != (2, self.n_components):
            raise CorrNetLabError(
                f"For 2 rows of views[{view}], the encoder gives {shape}. It must give (2, {self.n_components})."
            )
        return module.train()
