"""A small convolutional encoder for images."""

import math

from torch import nn

# The channels, the kernel's side and the stride of each convolution.
LAYERS = ((32, 5, 2), (64, 3, 2), (64, 3, 1))
UNITS = 256


def convolutional_encoder(height: int, n_features: int, n_components: int) -> nn.Module:
    shape = [1, height, n_features // height]
    layers: list[nn.Module] = [nn.Unflatten(1, tuple(shape))]
    for channels, side, stride in LAYERS:
        layers += [nn.Conv2d(shape[0], channels, side, stride, side // 2), nn.ReLU()]
        shape = [channels, *(math.ceil(length / stride) for length in shape[1:])]
    last = nn.Linear(math.prod(shape), UNITS), nn.ReLU(), nn.Linear(UNITS, n_components)
    return nn.Sequential(*layers, nn.Flatten(), *last)
