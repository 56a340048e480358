"""An encoder or a decoder that the loss never reached gives no answers."""

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from samples import ALL_MODELS, paired, small

from corrnet_lab import BridgeCorrNet, CorrNet, CorrNetLabError, DeepCorrNet, load
from corrnet_lab.models.autoencoders.network import TERMS
from corrnet_lab.tasks.reconstruction import Reconstruction

X, Y, Z = paired(widths=(7, 5, 4))
FAMILY = [CorrNet, DeepCorrNet, BridgeCorrNet]


@pytest.mark.parametrize("model_class", ALL_MODELS)
def test_each_model_says_whether_it_rebuilds(model_class):
    assert model_class().rebuilds == (model_class.__name__ != "WordGloss")


@pytest.mark.parametrize("model_class", FAMILY)
@pytest.mark.parametrize("terms", [["L4"], ["L5"], ["L7"], ["L4", "L5", "L8"]], ids="+".join)
@pytest.mark.parametrize("tied", [True, False])
def test_an_untrained_decoder_is_refused_before_and_after_the_fit(model_class, terms, tied, tmp_path):
    model = small(model_class, terms=terms, tied=tied, epochs=1)
    with pytest.raises(CorrNetLabError, match="never trains the decoder"):
        Reconstruction().check(model)
    model.fit([X, Y]).save(tmp_path / "model")
    for fitted in (load(tmp_path / "model"), model.set_params(terms=["L1"])):
        assert not fitted.rebuilds
        with pytest.raises(CorrNetLabError, match=rf"terms=\[{terms[0]}.*never trains the decoder"):
            fitted.reconstruct([X, None])


def is_refused(request, *arguments):
    try:
        request(*arguments)
    except CorrNetLabError:
        return True
    return False


@given(st.lists(st.sampled_from(TERMS), min_size=1, max_size=2, unique=True), st.integers(0, 2), st.data())
def test_just_the_parts_whose_weights_never_moved_are_refused(terms, pivot, data):
    views, tied, lone = [X, Y, Z], data.draw(st.booleans()), data.draw(st.sampled_from([None, 0, 1, 2]))
    model = small(BridgeCorrNet, terms=terms, pivot=pivot, tied=tied, corr_weight=data.draw(st.sampled_from([0, 2])))
    promised = model.rebuilds
    model.fit(views, unpaired=[rows if view == lone else None for view, rows in enumerate(views)])
    (drawn,) = model._build()
    drawn.initialize(torch.Generator().manual_seed(0))
    moved = {name: not np.array_equal(start, model.tensors_[name]) for name, start in drawn.state_dict().items()}
    assert model.rebuilds == all(moved[f"output_biases.{view}"] for view in range(3))
    assert model.rebuilds == promised or lone is not None
    for view, rows in enumerate(views):
        assert is_refused(model.transform_view, rows, view) != moved[f"encoders.{view}"]


def test_an_untrained_encoder_is_refused_wherever_it_would_be_used():
    x, y = (pd.DataFrame(view).add_prefix("word") for view in (X, Y))
    model = small(CorrNet, terms=["L2"]).fit([x, y])
    assert model.reconstruct([x, None])[1].shape == y.shape
    for request in (model.transform, model.score, model.reconstruct, lambda views: model.word_vectors()):
        with pytest.raises(CorrNetLabError, match=r"never trains the encoder of views\[1\]"):
            request([x, y])
    with pytest.raises(CorrNetLabError, match=r"never trains the encoder of views\[0\]"):
        Reconstruction().check(CorrNet(terms=["L3"], tied=False))


def test_a_model_that_was_saved_without_its_autoencoded_views_goes_by_its_terms():
    model = small(CorrNet, terms=["L4"]).fit([X, Y], unpaired=[X, Y])
    assert model.rebuilds
    del model.autoencoded_views_
    assert not model.rebuilds
