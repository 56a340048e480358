import hashlib

import numpy as np

from corrnet_lab.data.cache import cached
from corrnet_lab.data.dataset import Split, Splits
from corrnet_lab.data.mnist import MNIST

MAX_DEGREES = 45


class NoisyMNIST(MNIST):
    """A rotated digit, and a noisy image of the same digit (Wang, Arora, Livescu and Bilmes 2015, section 4.1).

    The first view is turned by up to 45 degrees either way. The second is another image of the same split, plus uniform
    noise from 0 to 1, clipped. The views share only the digit, so the pairs are made with the labels.
    """

    cli_name = "noisy_mnist"

    def load(self) -> Splits:
        return Splits(*(noisy_pairs(*part, seed) for seed, part in enumerate(self.images())))


def noisy_pairs(images: np.ndarray, labels: np.ndarray, seed: int) -> Split:
    """`images` are bytes."""
    # Unlike Generator, RandomState gives the same draws in every NumPy release.
    random, partners = np.random.RandomState(seed), np.arange(len(labels))
    for label in np.unique(labels):
        partners[labels == label] = random.permutation(partners[labels == label])
    angles = random.uniform(-MAX_DEGREES, MAX_DEGREES, len(labels))
    identity = [hashlib.sha256(each.tobytes()).hexdigest() for each in (images, angles)]
    turned = cached(NoisyMNIST(), identity, lambda: {"images": _turned(images, angles)})["images"]
    first, second = (
        np.divide(each, 255, dtype=np.float32).reshape(len(labels), -1) for each in (turned, images[partners])
    )
    second += random.random_sample(second.shape)
    return Split([first, second.clip(max=1, out=second)], labels)


def _turned(images: np.ndarray, angles: np.ndarray) -> np.ndarray:
    from PIL import Image

    pairs = zip(map(Image.fromarray, images), angles, strict=True)
    return np.stack([np.asarray(image.rotate(angle, Image.Resampling.BICUBIC)) for image, angle in pairs])
