"""The steps of `transform` as torch modules, for `to_torch`. Each computes in the type of its own weights."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from corrnet_lab.models.rotation import checked_rotation
from corrnet_lab.numerics.columns import reciprocal
from corrnet_lab.registry import is_built_in


def exported(model: Any, view: int) -> nn.Module:
    fill, layers = model.fill_values_ and model.fill_values_[view], model._torch_layers(view)
    if _has_foreign_codes(type(model)):
        layers = [InNumPy(copy.copy(model), view)]
    if rotation := checked_rotation(model):
        layers.append(Affine(*(rotation[part][view] for part in ("weights", "means", "offsets"))))
    return Codes(*([] if fill is None else [Fill(fill)]), *layers).eval()


def _has_foreign_codes(cls: type) -> bool:
    """Whether a user's subclass computes its codes in another way than the layers that it inherits."""
    written = {name for base in cls.__mro__ if not is_built_in(base) for name in vars(base)}
    return "_torch_layers" not in written and bool(written & {"_encoder", "_codes", "_project"})


class Codes(nn.Sequential):
    def forward(self, rows: Tensor) -> Tensor:
        codes = super().forward(rows)
        return codes.to(rows.dtype) if rows.is_floating_point() else codes


class Fill(nn.Module):
    def __init__(self, values: np.ndarray) -> None:
        super().__init__()
        self.values = _buffer(values)

    def forward(self, rows: Tensor) -> Tensor:
        return torch.where(rows.isnan(), self.values, rows)


class Standardize(nn.Module):
    def __init__(self, moments: Mapping[str, Any]) -> None:
        super().__init__()
        self.mean, self.gain = _buffer(moments["mean"]), _buffer(reciprocal(np.asarray(moments["std"])))

    def forward(self, rows: Tensor) -> Tensor:
        return (rows - self.mean) * self.gain


class Affine(nn.Module):
    def __init__(self, weights: np.ndarray, mean: np.ndarray | float = 0.0, offset: np.ndarray | float = 0.0) -> None:
        super().__init__()
        self.weights, self.mean, self.offset = nn.Parameter(_tensor(weights)), _buffer(mean), _buffer(offset)

    def forward(self, rows: Tensor) -> Tensor:
        return (rows.to(self.weights.dtype) - self.mean) @ self.weights + self.offset


class Encoding(nn.Module):
    def __init__(self, network: Any, view: int) -> None:
        super().__init__()
        self.network, self.view = network, view

    def forward(self, rows: Tensor) -> Tensor:
        return self.network.encode(rows.to(next(self.network.parameters()).dtype), self.view)


class GaussianKernel(nn.Module):
    def __init__(self, landmarks: np.ndarray, gamma: float) -> None:
        super().__init__()
        self.landmarks, self.gamma = _buffer(landmarks), gamma

    def forward(self, rows: Tensor) -> Tensor:
        squared = rows.square().sum(1, keepdim=True) + self.landmarks.square().sum(1) - 2 * rows @ self.landmarks.T
        return torch.exp(-self.gamma * squared.clamp(min=0))


class Chi2Kernel(GaussianKernel):
    def forward(self, rows: Tensor) -> Tensor:
        columns = zip(rows.T[:, :, None], self.landmarks.T, strict=True)
        terms = ((x - y).square() / torch.where(x + y > 0, x + y, 1) for x, y in columns)
        return torch.exp(-self.gamma * sum(terms, rows.new_zeros(())))


class FourierFeatures(nn.Module):
    def __init__(self, frequencies: np.ndarray, phases: np.ndarray) -> None:
        super().__init__()
        self.frequencies, self.phases = _buffer(frequencies), _buffer(phases)

    def forward(self, rows: Tensor) -> Tensor:
        return (2 / len(self.phases)) ** 0.5 * torch.cos(rows @ self.frequencies + self.phases)


class SideBySide(nn.Module):
    def __init__(self, parts: Sequence[nn.Module], origins: Sequence[Any]) -> None:
        super().__init__()
        shifts = (Standardize({"mean": origin, "std": np.ones(1)}) for origin in origins)
        self.parts = nn.ModuleList(map(nn.Sequential, parts, shifts))

    def forward(self, rows: Tensor) -> Tensor:
        return torch.cat([functional.normalize(part(rows)) for part in self.parts], dim=1)


class InNumPy(nn.Module):
    def __init__(self, model: Any, view: int) -> None:
        super().__init__()
        self.model, self.view = model, view

    def forward(self, rows: Tensor) -> Tensor:
        matrix = rows.detach().cpu().double().numpy()
        return torch.tensor(self.model._codes(matrix, self.view, matrix), device=rows.device)


def _tensor(values: Any) -> Tensor:
    return torch.tensor(np.array(values, np.float64))


def _buffer(values: Any) -> Tensor:
    return nn.Buffer(_tensor(values))
