"""The baselines: CorrNet with the authors' recipe, as one would first write it in torch."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, linear

from benchmarks.plain_deep import Encode


def fit_plain(views: list[np.ndarray], epochs: int, seed: int, device: str = "cpu") -> Encode:
    """Train on the two views, and return the function that encodes such views."""
    torch.manual_seed(seed)
    left, right = (torch.as_tensor(view, device=device) for view in views)
    width, hidden = left.shape[1], 50
    bound = 4 * math.sqrt(6 / (width + hidden))
    w, v = (torch.empty(hidden, width).uniform_(-bound, bound).to(device).requires_grad_() for _ in range(2))
    bias, left_bias, right_bias = (left.new_zeros(size).requires_grad_() for size in (hidden, width, width))
    # torch adds epsilon outside the root; the authors add its square inside.
    optimizer = torch.optim.RMSprop([w, v, bias, left_bias, right_bias], lr=0.01, alpha=0.9, eps=1e-4)

    def error(code: Tensor, x: Tensor, y: Tensor) -> Tensor:
        x_hat, y_hat = linear(code, w.T, left_bias).sigmoid(), linear(code, v.T, right_bias).sigmoid()
        return ((x_hat - x).square().sum() + (y_hat - y).square().sum()) / (2 * len(x))

    for _ in range(epochs):
        for index in torch.randperm(len(left), device=device).split(100):
            x, y = left[index], right[index]
            both = (linear(x, w, bias) + linear(y, v)).sigmoid()
            from_x, from_y = linear(x, w, bias).sigmoid(), linear(y, v, bias).sigmoid()
            loss = error(both, x, y) + error(from_x, x, y) + error(from_y, x, y) - 2 * correlation(from_x, from_y)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()

    *matrices, bias = (weight.detach().cpu() for weight in (w, v, bias))  # which waits for a GPU to finish
    return lambda new: [
        linear(torch.from_numpy(rows), matrix, bias).sigmoid().numpy()
        for rows, matrix in zip(new, matrices, strict=True)
    ]


def plain_bag_step(weights: Any, rate: float, corr_weight: float) -> Callable[[Any], None]:
    """The step for dense bags of words. It trains the tensors of `weights`, a CorrNet network, in place."""
    (w, v), (left_bias, right_bias), bias = weights.encoders, weights.output_biases, weights.hidden_bias
    optimizer = torch.optim.SGD([w, v, bias, left_bias, right_bias], lr=rate)

    def error(code: Tensor, x: Tensor, y: Tensor) -> Tensor:
        left = binary_cross_entropy_with_logits(linear(code, w.T, left_bias), x, reduction="sum")
        return (left + binary_cross_entropy_with_logits(linear(code, v.T, right_bias), y, reduction="sum")) / len(x)

    def step(batch: Any) -> None:
        from_x, from_y = linear(batch[0], w), linear(batch[1], v)
        errors = [error((inputs + bias).sigmoid(), *batch) for inputs in (from_x + from_y, from_x, from_y)]
        optimizer.zero_grad()
        (sum(errors) - corr_weight * correlation(from_x, from_y)).backward()
        optimizer.step()

    return step


def correlation(first: Tensor, second: Tensor) -> Tensor:
    a, b = first - first.mean(0), second - second.mean(0)
    return ((a * b).sum(0) / ((a * a).sum(0) * (b * b).sum(0) + 1e-8).sqrt()).sum()
