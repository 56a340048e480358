"""Images as two views."""

import numpy as np

from corrnet_lab.data.dataset import Split


def left_and_right(images: np.ndarray, labels: np.ndarray, white: int) -> Split:
    """The two halves of each image, flattened row by row and divided by `white` to lie in [0, 1]."""
    halves = [half.reshape(len(images), -1) for half in np.split(images, 2, axis=2)]
    return Split([np.divide(half, white, dtype=np.float32) for half in halves], labels)
