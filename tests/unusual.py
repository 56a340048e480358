"""Small instances of the models whose views or settings differ from the rest."""

from itertools import product

import numpy as np
from samples import paired, small

from corrnet_lab import NOI, PCCA, Concatenation, Corpus, ImagePivoting, SplitAE, TiedCCA

COLOURS = {"red": "rot", "blue": "blau", "green": "grün", "black": "schwarz"}
ANIMALS = {"dog": "hund", "cat": "katze", "bird": "vogel", "fish": "fisch"}


def example(model_class):
    """A model, the views that it can fit, and new ones that it can transform."""
    if model_class is ImagePivoting:
        scenes = list(product(COLOURS, ANIMALS))
        texts = [map(" ".join, scenes), (f"{ANIMALS[animal]} in {COLOURS[colour]}" for colour, animal in scenes)]
        images = np.array([[word in scene for word in COLOURS | ANIMALS] for scene in scenes], float)
        new = [["red dog", "a blue cat and a green bird", "unknown"], ["hund in rot", "katze", ""]]
        model = small(ImagePivoting, word_size=6, batch_size=8)
        return model, [*map(Corpus.from_texts, texts), images], list(map(Corpus.from_texts, new))
    x, y, z = paired(50, (7, 5, 2))
    if model_class is TiedCCA:
        y = x + np.random.default_rng(0).normal(size=x.shape)
        return TiedCCA(shrinkage=0.5), [x[:45], y[:45]], [x[45:], y[45:]]
    if model_class is SplitAE:
        return small(SplitAE, hidden=[6]), [x[:45], y[:45]], [x[45:], None]
    return Concatenation(PCCA(2), small(NOI, hidden=[6])), [x[:45], y[:45], z[:45]], [x[45:], y[45:]]


def unusual_outputs(model):
    codes = model.transform(example(type(model))[2])
    return {f"code_{view}": own for view, own in enumerate(codes) if own is not None}
