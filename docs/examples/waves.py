import numpy as np

from corrnet_lab import Dataset, Split, Splits, setting


class Waves(Dataset):
    """Synthetic: two sensors that record one wave, each with its own phase and noise. The class is its frequency."""

    noise: float = setting(2.5, "The standard deviation of the noise.", valid=(0.0, 10.0))

    def load(self):
        random, times = np.random.default_rng(0), np.linspace(0, 2 * np.pi, 64)

        def split(n_rows):
            labels = random.integers(1, 5, n_rows)
            waves = np.sin(labels[:, None] * times + random.uniform(0, 1, (2, n_rows, 1)))
            return Split(list(waves + random.normal(0, self.noise, waves.shape)), labels)

        return Splits(train=split(600), validation=split(200), test=split(200))
