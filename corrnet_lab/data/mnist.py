from pathlib import Path

import numpy as np

from corrnet_lab import checks
from corrnet_lab.data.dataset import Dataset, Splits
from corrnet_lab.data.halves import left_and_right
from corrnet_lab.data.pinned import pinned
from corrnet_lab.data.sources import Source
from corrnet_lab.declaring import setting

N_TRAIN = 50_000
IMAGES_HEADER, LABELS_HEADER = 16, 8
SOURCE = pinned("MNIST", "MNIST/*")


class MNIST(Dataset):
    """The left and right 14 columns of MNIST (LeCun, Cortes and Burges), as in the paper's section 5.1.

    The first `n_train` training images are for fitting, and the last 10,000 for validation.
    """

    n_train: int = setting(N_TRAIN, "Training images.", checks.integer(2, maximum=N_TRAIN))

    def checksums(self) -> dict[str, str]:
        return SOURCE.checksums

    def prerequisites(self) -> list[Source]:
        return [SOURCE]

    def load(self) -> Splits:
        train_images, train_labels, test_images, test_labels = SOURCE.fetch()
        images, labels = _read(train_images, train_labels)
        return Splits(
            train=left_and_right(images[: self.n_train], labels[: self.n_train], white=255),
            validation=left_and_right(images[N_TRAIN:], labels[N_TRAIN:], white=255),
            test=left_and_right(*_read(test_images, test_labels), white=255),
        )


def _read(images: Path, labels: Path) -> tuple[np.ndarray, np.ndarray]:
    # The checksums have vouched for the headers.
    pixels = np.fromfile(images, np.uint8, offset=IMAGES_HEADER)
    return pixels.reshape(-1, 28, 28), np.fromfile(labels, np.uint8, offset=LABELS_HEADER)
