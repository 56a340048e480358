import numpy as np

from corrnet_lab import checks
from corrnet_lab.data.dataset import Split, Splits
from corrnet_lab.data.pinned import PinnedDataset, pinned
from corrnet_lab.declaring import setting

N_TEST, N_VALIDATION = 693, 435


class Wikipedia(PinnedDataset):
    """2,866 images as SIFT histograms, and their articles as ten topics, in ten classes (Rasiwasia et al. 2010).

    693 rows test. A fifth of the other 2,173 validate, so models learn from fewer rows than the published ones.
    """

    source = pinned("Wikipedia", "benchmarks/wikipedia/*")

    split: int | None = setting(
        None, "The number of a random split, or None for the authors'.", checks.integer(0, None)
    )

    def load(self) -> Splits:
        from scipy.io import loadmat

        content = loadmat(self.source.fetch()[0])
        views, labels = content["X"].ravel(), content["y"].ravel()
        # Unlike Generator, RandomState gives the same order in every NumPy release.
        random, n_rows = np.random.RandomState(self.split or 0), len(labels)
        fixed = np.r_[random.permutation(n_rows - N_TEST), n_rows - N_TEST : n_rows]
        parts = np.split(fixed if self.split is None else random.permutation(n_rows), [-N_VALIDATION - N_TEST, -N_TEST])
        # Each row is a group with its own number, so that the test sets of all splits are resampled alike.
        return Splits(*(Split([view[rows] for view in views], labels[rows], rows) for rows in parts))
