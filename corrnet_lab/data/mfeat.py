from collections.abc import Sequence

import numpy as np

from corrnet_lab import checks
from corrnet_lab.data.dataset import Split, Splits
from corrnet_lab.data.pinned import PinnedDataset, pinned
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError

FEATURES = ("fou", "kar", "fac", "zer", "pix", "mor")
# Of each digit's 200 rows.
N_VALIDATION, N_TEST = 40, 40


class MFeat(PinnedDataset):
    """Six kinds of feature of 2,000 handwritten digits (van Breukelen et al. 1998; UCI Multiple Features).

    One fixed split gives each digit 120 training, 40 validation and 40 test rows.
    """

    cli_name = "mfeat"
    source = pinned("mfeat", "benchmarks/mfeat/*")

    features: Sequence[str] = setting(
        FEATURES, "The views. A model of two takes the first two.", checks.subset(FEATURES)
    )

    def check_params(self) -> None:
        super().check_params()
        if len(self.features) < 2:
            raise CorrNetLabError(f"features={list(self.features)} is one view. Name two or more.")

    def load(self) -> Splits:
        files = {path.name.partition(".")[0].removeprefix("mfeat-"): path for path in self.source.fetch()}
        tables = [np.loadtxt(files[name], delimiter=",", skiprows=1) for name in self.features]
        labels, random = tables[0][:, -1].astype(int), np.random.RandomState(0)
        by_digit = np.array([random.permutation(np.flatnonzero(labels == digit)) for digit in range(10)])
        parts = (random.permutation(part.ravel()) for part in np.split(by_digit, [-N_VALIDATION - N_TEST, -N_TEST], 1))
        return Splits(*(Split([table[rows, :-1] for table in tables], labels[rows]) for rows in parts))
