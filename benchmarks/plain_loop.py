"""The baseline: CorrNet with the authors' recipe, as one would first write it in torch."""

import math
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import linear


def fit_plain(views: list[np.ndarray], epochs: int, seed: int) -> Callable[[list[np.ndarray]], list[np.ndarray]]:
    """Train on the two views, and return the function that encodes such views."""
    torch.manual_seed(seed)
    left, right = map(torch.from_numpy, views)
    width, hidden = left.shape[1], 50
    bound = 4 * math.sqrt(6 / (width + hidden))
    w, v = (torch.empty(hidden, width).uniform_(-bound, bound).requires_grad_() for _ in range(2))
    bias, left_bias, right_bias = (torch.zeros(size, requires_grad=True) for size in (hidden, width, width))
    # torch adds epsilon outside the root; the authors add its square inside.
    optimizer = torch.optim.RMSprop([w, v, bias, left_bias, right_bias], lr=0.01, alpha=0.9, eps=1e-4)

    def error(code: Tensor, x: Tensor, y: Tensor) -> Tensor:
        x_hat, y_hat = linear(code, w.T, left_bias).sigmoid(), linear(code, v.T, right_bias).sigmoid()
        return ((x_hat - x).square().sum() + (y_hat - y).square().sum()) / (2 * len(x))

    for _ in range(epochs):
        for index in torch.randperm(len(left)).split(100):
            x, y = left[index], right[index]
            both = (linear(x, w, bias) + linear(y, v)).sigmoid()
            from_x, from_y = linear(x, w, bias).sigmoid(), linear(y, v, bias).sigmoid()
            a, b = from_x - from_x.mean(0), from_y - from_y.mean(0)
            correlation = (a * b).sum(0) / ((a * a).sum(0) * (b * b).sum(0) + 1e-8).sqrt()
            loss = error(both, x, y) + error(from_x, x, y) + error(from_y, x, y) - 2 * correlation.sum()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()

    return lambda new: [
        linear(torch.from_numpy(rows), matrix, bias).sigmoid().detach().numpy()
        for rows, matrix in zip(new, (w, v), strict=True)
    ]
