from importlib.util import find_spec
from pathlib import Path

import numpy as np

from corrnet_lab.data.dataset import Dataset, Splits
from corrnet_lab.data.halves import left_and_right
from corrnet_lab.data.sources import sha256

N_VALIDATION, N_TEST = 300, 497


class Digits(Dataset):
    """The halves of scikit-learn's 1,797 bundled 8 x 8 digits (Alpaydin and Kaynak, UCI).

    One fixed shuffle, the same for every seed, gives 1,000 training, 300 validation and 497 test images.
    """

    def checksums(self) -> dict[str, str]:
        package = find_spec("sklearn")  # importing it would take longer than serving a stored run
        assert package is not None
        file = Path(str(package.origin)).parent / "datasets" / "data" / "digits.csv.gz"
        return {file.name: sha256(file)}

    def load(self) -> Splits:
        from sklearn.datasets import load_digits

        digits = load_digits()
        # Unlike Generator, RandomState gives the same order in every NumPy release.
        order = np.random.RandomState(0).permutation(len(digits.target))
        parts = np.split(order, [-N_VALIDATION - N_TEST, -N_TEST])
        return Splits(*(left_and_right(digits.images[rows], digits.target[rows], white=16) for rows in parts))
