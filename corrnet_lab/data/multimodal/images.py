"""Image features, as a view."""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np

from corrnet_lab import checks
from corrnet_lab.data.cache import cached
from corrnet_lab.data.dataset import Dataset
from corrnet_lab.data.multimodal.extraction import features_of, photo
from corrnet_lab.data.reading import finite_table, read_arrays
from corrnet_lab.data.sources import digest_of, sha256
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError

PICTURES = (".jpg", ".jpeg", ".png")
OFFICIAL_TRAINING_FILE = "train*avgpool.npy"


class WithImages(Dataset):
    """A dataset whose third view is images."""

    image_size: int = setting(50, "How many principal components of the training images are kept.", checks.integer(1))
    shuffle_images: bool = setting(False, "Give each item another one's image, as a control.")

    def image_view(self, features: Callable[[], np.ndarray], identity: object) -> np.ndarray:
        """`features` gives the training images, and is called once for each `identity`."""
        view = cached(self, ["images", identity, self.image_size], lambda: {"view": self._reduced(features())})["view"]
        # Unlike Generator, RandomState gives the same order in every NumPy release.
        return np.random.RandomState(0).permutation(view) if self.shuffle_images else view

    def _reduced(self, features: np.ndarray) -> np.ndarray:
        from sklearn.decomposition import PCA

        if self.image_size >= features.shape[1]:
            return features
        if self.image_size >= len(features) / 2:
            raise CorrNetLabError(
                f"With {len(features):,} images, image_size={self.image_size} columns would explain most of any "
                f"text. Use at most {(len(features) - 1) // 2}."
            )
        solver = "covariance_eigh" if len(features) > features.shape[1] else "full"
        return PCA(self.image_size, svd_solver=solver).fit_transform(features.astype(np.float64)).astype(np.float32)


class ImageFeatures:
    """A file of features, or a folder of pictures that `network` turns into features."""

    def __init__(self, path: Path, network: str) -> None:
        official = sorted(path.rglob(OFFICIAL_TRAINING_FILE)) if path.is_dir() else []
        self.path, self.network = official[0] if official else path, network

    def checksum(self) -> str:
        if self.path.is_file():
            index = self.path.with_name("dataset.json")
            beside = self.path.suffix.lower() == ".mat" and index.exists()
            return sha256(self.path) + (sha256(index) if beside else "")
        return digest_of({"network": self.network} | {name: sha256(path) for name, path in self._pictures().items()})

    def of(self, names: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """Which of the images `names` have features, and those. A file without ids must list exactly `names`."""
        ids, features = self._computed(names) if self.path.is_dir() else self._stored(len(names))
        if ids is None:
            return np.ones(len(names), bool), features
        rows = {Path(name).stem: row for row, name in enumerate(ids)}
        found = np.array([rows.get(Path(name).stem, -1) for name in names])
        if (found < 0).all():
            raise CorrNetLabError(f"'{self.path}' has none of the training images, such as {names[0]}.")
        return found >= 0, features[found[found >= 0]]

    def _pictures(self) -> dict[str, Path]:
        return pictures_under(self.path)

    def _computed(self, names: list[str]) -> tuple[list[str], np.ndarray]:
        pictures = self._pictures()
        ids = [stem for name in names if (stem := Path(name).stem) in pictures]
        return ids, features_of((photo(pictures[stem]) for stem in ids), len(ids), self.network) if ids else np.empty(0)

    def _stored(self, count: int) -> tuple[list[str] | None, np.ndarray]:
        ids, suffix = None, self.path.suffix.lower()
        if suffix == ".npz":
            arrays = read_arrays(self.path, "image_ids", "features")
            ids, features = arrays["image_ids"].astype(str).tolist(), arrays["features"]
        elif suffix == ".npy":
            features = read_arrays(self.path, "array")["array"]
        elif suffix == ".mat":
            ids, features = _karpathys_ids(self.path.with_name("dataset.json")), _matlab_features(self.path)
        else:
            raise CorrNetLabError(f"'{self.path}' is no .npz, .npy or .mat file, and no folder of pictures.")
        features, count = finite_table(features, self.path), count if ids is None else len(ids)
        if count not in features.shape:
            raise CorrNetLabError(f"'{self.path}' has the shape {features.shape}, and there are {count:,} images.")
        return ids, features if len(features) == count else features.T


def pictures_under(folder: Path) -> dict[str, Path]:
    """By the photo's id, which Flickr8k follows with an underscore and a hash."""
    paths = sorted(path for path in folder.rglob("[!.]*") if path.suffix.lower() in PICTURES)
    return {path.stem.partition("_")[0]: path for path in paths}


def _matlab_features(path: Path) -> np.ndarray:
    import h5py
    from scipy.io import loadmat, matlab

    try:
        if h5py.is_hdf5(path):  # MATLAB's version 7.3
            with h5py.File(path) as file:
                return file["feats"][()]
        return loadmat(path, variable_names=["feats"])["feats"]
    except (KeyError, OSError, ValueError, matlab.MatReadError) as error:
        raise CorrNetLabError(f"'{path}' is damaged, or has no variable `feats`.") from error


def _karpathys_ids(path: Path) -> list[str] | None:
    try:
        return [image["filename"] for image in json.loads(path.read_bytes())["images"]] if path.exists() else None
    except (KeyError, TypeError, ValueError) as error:
        raise CorrNetLabError(f"'{path}' does not list `images`, each with a `filename`.") from error
