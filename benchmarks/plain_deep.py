"""More baselines: DCCA and CorrNetPlus with our default settings, as one would first write them in torch."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

type Encode = Callable[[list[np.ndarray]], list[np.ndarray]]

HIDDEN, OUTPUTS = 512, 50


def normalised(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, outputs, bias=False), nn.BatchNorm1d(outputs, affine=False))


def fit_plain_dcca(views: list[np.ndarray], epochs: int, device: str) -> Encode:
    def tower(width: int) -> nn.Module:
        layers = normalised(width, HIDDEN), nn.ReLU(), normalised(HIDDEN, HIDDEN), nn.ReLU()
        return nn.Sequential(*layers, normalised(HIDDEN, OUTPUTS))

    def whitened(outputs: Tensor) -> Tensor:
        factor = torch.linalg.cholesky(outputs.T.cov() + 1e-4 * torch.eye(OUTPUTS, device=device))
        return torch.linalg.solve_triangular(factor, outputs.T, upper=False)

    torch.manual_seed(0)
    towers, rows = nn.ModuleList(tower(view.shape[1]) for view in views).to(device), _on(device, views)
    optimizer = torch.optim.Adam(towers.parameters(), 0.001, weight_decay=1e-5)
    for _ in range(epochs):
        for index in _batches(rows, 750):
            first, second = (whitened(tower(view[index])) for tower, view in zip(towers, rows, strict=True))
            loss = -torch.linalg.svdvals(first @ second.T / (len(index) - 1)).sum()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
    return _encoder(towers, device)


class TwoPaths(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.first, self.last = normalised(width, HIDDEN), nn.BatchNorm1d(OUTPUTS, affine=False)
        self.linear, deep_end = (nn.Linear(HIDDEN, OUTPUTS, bias=False) for _ in range(2))
        self.deep = nn.Sequential(nn.ReLU(), normalised(HIDDEN, HIDDEN), nn.ReLU(), deep_end)

    def forward(self, rows: Tensor) -> Tensor:
        projected = self.first(rows)
        return functional.normalize(self.last(self.linear(projected) + self.deep(projected)))


def fit_plain_corrnet_plus(views: list[np.ndarray], epochs: int, device: str) -> Encode:
    torch.manual_seed(0)
    encoders, rows = nn.ModuleList(TwoPaths(view.shape[1]) for view in views).to(device), _on(device, views)
    optimizer = torch.optim.AdamW(encoders.parameters(), 0.01, weight_decay=0.3)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, epochs * (len(views[0]) // 500))
    partners = torch.arange(500, device=device)
    for _ in range(epochs):
        for index in _batches(rows, 500):
            masked = (batch * (torch.rand_like(batch) >= 0.1) for batch in (view[index] for view in rows))
            first, second = (encoder(batch) for encoder, batch in zip(encoders, masked, strict=True))
            scores = first @ second.T / 0.15
            loss = functional.cross_entropy(scores, partners) + functional.cross_entropy(scores.T, partners)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
    return _encoder(encoders, device)


def _on(device: str, views: list[np.ndarray]) -> list[Tensor]:
    return [torch.as_tensor(view, device=device) for view in views]


def _batches(rows: list[Tensor], size: int) -> Tensor:
    return torch.randperm(len(rows[0]), device=rows[0].device)[: len(rows[0]) // size * size].view(-1, size)


def _encoder(networks: nn.ModuleList, device: str) -> Encode:
    next(networks.eval().requires_grad_(False).parameters()).cpu()  # which waits for a GPU to finish
    return lambda new: [network(rows).cpu().numpy() for network, rows in zip(networks, _on(device, new), strict=True)]
