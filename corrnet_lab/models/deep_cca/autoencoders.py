"""The four multi-view autoencoders of Wang, Arora, Livescu and Bilmes (2015)."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from corrnet_lab import checks
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models import scaling
from corrnet_lab.models.deep_cca.dcca import DCCA, TraceNormTowers
from corrnet_lab.models.deep_cca.towers import TowerModel, Towers
from corrnet_lab.models.views import as_list, is_table
from corrnet_lab.numerics.blocks import map_rows
from corrnet_lab.training.layers import MLP, Bias, Centre
from corrnet_lab.training.losses import correlation_sum, distance_ratio, linear_squared_error


class _Decoding(Towers):
    """Decoders mirror the encoders."""

    column_floats = 4

    def __init__(self, widths: Sequence[int], recipe: dict[str, Any]) -> None:
        super().__init__(widths, recipe)
        mirrored = (MLP([*recipe["sizes"][::-1], width], self.activation, Bias) for width in widths)
        self.decoders: Any = nn.ModuleList(mirrored)
        self.reconstruction_weight = nn.Buffer(torch.tensor(recipe["reconstruction_weight"]))

    def error(self, codes: list[Tensor], batch: Any) -> Tensor:
        first, second = (self._view_error(codes[view], batch[view], view) for view in (0, 1))
        return self.reconstruction_weight * (first + second) / len(batch[0])

    def _view_error(self, codes: Tensor, target: Tensor, view: int) -> Tensor:
        decoder = self.decoders[view]
        if any(self.thin[view : view + 1]) and (matrix := decoder.matrices[-1]).shape[1] <= len(target):
            return linear_squared_error(decoder.last_input(codes), matrix, decoder.norms[-1].bias, target)
        return (decoder(codes) - target).square().sum()


class _SplitTowers(_Decoding):
    def __init__(self, widths: Sequence[int], recipe: dict[str, Any]) -> None:
        super().__init__(widths, recipe | {"reconstruction_weight": 1.0})
        del self.towers[1]

    def objective(self, outputs: list[Tensor], batch: Any) -> Tensor:
        return self.error(outputs * 2, batch)


class _CanonicalTowers(_Decoding, TraceNormTowers):
    def objective(self, outputs: list[Tensor], batch: Any) -> Tensor:
        return super().objective(outputs, batch) + self.error(outputs, batch)


class _CorrelatedTowers(_Decoding):
    def objective(self, outputs: list[Tensor], batch: Any) -> Tensor:
        return self.error(outputs, batch) - correlation_sum(*outputs)


class _CloseTowers(_Decoding):
    last = Centre

    def objective(self, outputs: list[Tensor], batch: Any) -> Tensor:
        return self.error(outputs, batch) + distance_ratio(*outputs)


class SplitAE(TowerModel):
    """One encoder, for the first view, from which both are decoded.

    It minimises |x - p(f(x))|^2 + |y - q(f(x))|^2.
    The second view has no code, so pass [X, None] to `transform` and `reconstruct`.
    """

    network = _SplitTowers
    n_encoded = 1
    has_own_decoders = True

    def _transform(self, views: list[Any]) -> list[Any]:
        self._first_alone(views)
        return super()._transform(views)

    def fit_transform(self, views: Any, y: Any = None, **options: Any) -> Any:
        return self.fit(views, y, **options).transform(views if is_table(views) else [as_list(views)[0], None])

    def reconstruct(self, views: Any) -> list[np.ndarray]:
        """Both views in their own units."""
        matrix, network = self._first_alone(views), self._trained_network()

        def rebuild(target: int, rows: np.ndarray) -> np.ndarray:
            outputs = network.decoders[target](network.encode(self._network_input(rows, 0, network), 0))
            return scaling.unstandardize(outputs.cpu().numpy(), self.moments_[target])

        width = max(*self.n_features_per_view_, *self.recipe_["sizes"])
        return [map_rows(partial(rebuild, target), matrix, width=width) for target in (0, 1)]

    def _first_alone(self, views: Any) -> Any:
        first, second = self.checked(views)
        if second is not None:
            raise CorrNetLabError("SplitAE encodes only its first view, so it cannot compare views. Pass [X, None].")
        return first


class _Reconstructing(TowerModel):
    reconstruction_weight: float = setting(
        0.01, "The weight of the decoders' squared errors.", checks.number(0), search=(1e-4, 30.0)
    )


class DCCAE(_Reconstructing, DCCA):
    """Deep CCA with a decoder for each view.

    Its loss is `DCCA`'s, plus `reconstruction_weight` times each view's squared error when decoded from its own output.
    The error is summed over columns and averaged over rows.
    """

    network = _CanonicalTowers


class CorrAE(_Reconstructing):
    """`DCCAE` with the sum of per-unit correlations in place of the canonical ones, and no final CCA.

    Only the reconstruction keeps its units from copying each other.
    """

    network = _CorrelatedTowers


class DistAE(_Reconstructing):
    """Two autoencoders whose codes are drawn together.

    It minimises the mean of |f(x) - g(y)|^2 / (|f(x)|^2 + |g(y)|^2), plus `DCCAE`'s weighted errors.
    Unlike the paper's, the outputs are centred: a large shared bias would bring the ratio to 0 and align nothing.
    """

    network = _CloseTowers
