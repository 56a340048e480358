"""Moving an image by a pixel."""

from collections.abc import Sequence
from itertools import product

import numpy as np

# Down and right. Half of the images stay as they are.
MOVES = [(0, 0)] * 7 + list(product((-1, 0, 1), repeat=2))


def shifted_columns(widths: Sequence[int], height: int) -> list[np.ndarray]:
    """For each view and each of `MOVES`, where its pixels come from among the columns of all views.

    The views are strips of one image, each stored row by row. Its edge pixels are repeated.
    """
    edges = np.cumsum(widths)
    image = np.hstack([strip.reshape(height, -1) for strip in np.split(np.arange(edges[-1]), edges[:-1])])
    rows, columns = map(np.arange, image.shape)
    moved = np.stack(
        [image[(rows - down).clip(0, rows[-1])][:, (columns - right).clip(0, columns[-1])] for down, right in MOVES]
    )
    return [strip.reshape(len(MOVES), -1) for strip in np.split(moved, edges[:-1] // height, axis=2)]
