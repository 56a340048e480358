"""Synthetic paired data, and small instances of every public model."""

import numpy as np
from sklearn.metrics.pairwise import cosine_similarity

from corrnet_lab import Concatenation, ImagePivoting, SplitAE, TiedCCA
from corrnet_lab.conformance.failure_kinds import AWKWARD as AWKWARD
from corrnet_lab.conformance.samples import assert_same as assert_same
from corrnet_lab.conformance.samples import paired as paired
from corrnet_lab.conformance.samples import small as small
from corrnet_lab.conformance.samples import with_third_view as with_third_view
from corrnet_lab.registry import built_in, real

ALL_MODELS = [real(outline) for _, outline in sorted(built_in("model").items())]
# These take only text, and have a contract of their own in test_word_models.py.
WORD_MODELS = [model for model in ALL_MODELS if model.needs_text and model is not ImagePivoting]
# These differ in their views or their settings, and have theirs in test_unusual_models.py.
UNUSUAL = [Concatenation, ImagePivoting, SplitAE, TiedCCA]
MODELS = [model for model in ALL_MODELS if model not in WORD_MODELS + UNUSUAL]
NEURAL = [model for model in MODELS if model.trains_in_epochs]


def in_unit_interval(views):
    return [1 / (1 + np.exp(-2 * view)) for view in views]


def binary(views):
    return [(view > 0).astype(float) for view in views]


def found_first(codes):
    return np.mean(cosine_similarity(*codes).argmax(axis=1) == np.arange(len(codes[0])))
