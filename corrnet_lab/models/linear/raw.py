from typing import Any

import numpy as np

from corrnet_lab.models.base import Encoder, FitInput, MultiViewModel


class RawFeatures(MultiViewModel):
    """No learning: a view's code is its own columns, with zeros appended to match the wider view.

    Its same-view transfer scores are the "Single view" row of Chandar et al. (2016), Table 3.
    Its cross-view scores show what a classifier does when nothing aligns the views.
    """

    cli_name = "raw"
    learns = False
    deterministic = True
    takes_steps = False
    accepts_sparse = True

    def _fit(self, data: FitInput) -> None:
        self.width_ = max(self.n_features_per_view_)

    def _encoder(self, view: int) -> Encoder:
        return lambda rows: np.pad(rows.astype(np.float64), [(0, 0), (0, self.width_ - rows.shape[1])])

    def _torch_layers(self, view: int) -> list[Any]:
        from torch import nn

        return [nn.ConstantPad1d((0, self.width_ - self.n_features_per_view_[view]), 0)]
