from pathlib import Path

import numpy as np

from corrnet_lab import checks
from corrnet_lab.data.dataset import Splits
from corrnet_lab.data.halves import left_and_right
from corrnet_lab.data.pinned import PinnedDataset, pinned
from corrnet_lab.declaring import setting

N_TRAIN = 50_000
IMAGES_HEADER, LABELS_HEADER = 16, 8
SOURCE = pinned("MNIST", "MNIST/*")


class MNIST(PinnedDataset):
    """The left and right 14 columns of MNIST (LeCun, Cortes and Burges), as in the paper's section 5.1.

    The first `n_train` training images are for fitting, and the last 10,000 for validation.
    """

    source = SOURCE

    n_train: int = setting(N_TRAIN, "Training images.", checks.integer(2, maximum=N_TRAIN))

    def load(self) -> Splits:
        return Splits(*(left_and_right(images, labels, white=255) for images, labels in self.images()))

    def images(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """Those for training, validation and testing, with their labels."""
        train_images, train_labels, test_images, test_labels = self.source.fetch()
        images, labels = _read(train_images, train_labels)
        parts = slice(self.n_train), slice(N_TRAIN, None)
        return [*((images[rows], labels[rows]) for rows in parts), _read(test_images, test_labels)]


def _read(images: Path, labels: Path) -> tuple[np.ndarray, np.ndarray]:
    # The checksums have vouched for the headers.
    pixels = np.fromfile(images, np.uint8, offset=IMAGES_HEADER)
    return pixels.reshape(-1, 28, 28), np.fromfile(labels, np.uint8, offset=LABELS_HEADER)
