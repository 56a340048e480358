"""The GPU against the CPU."""

import numpy as np
import pytest
import torch
from samples import NEURAL, assert_same, paired, small
from scipy import sparse

from corrnet_lab import MAE, SDL, CorrNet, CorrNetPlus
from corrnet_lab.training import loop
from corrnet_lab.training.cuda_graph import refusing_to_wait

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.mark.parametrize("kind", NEURAL)
@pytest.mark.parametrize("compile", [False, True])
@pytest.mark.usefixtures("third_view")
def test_cuda_agrees_with_the_cpu(kind, compile):
    on_gpu = small(kind, device="cuda", compile=compile, precision="float32").fit(paired())
    assert (on_gpu.recipe_["device"], on_gpu.recipe_["compiled"]) == ("cuda", compile)
    assert_same(on_gpu.transform(paired()), small(kind).fit_transform(paired()), 1e-3)


@pytest.mark.parametrize("kind", [CorrNet, MAE, SDL, CorrNetPlus])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_every_step_is_a_replayed_graph_and_none_waits_for_the_gpu(kind, form, monkeypatch):
    replays, replay, interleave = [], torch.cuda.CUDAGraph.replay, loop.interleave

    def without_waiting(*arguments):
        with refusing_to_wait():
            yield from interleave(*arguments)

    monkeypatch.setattr(loop, "interleave", without_waiting)
    monkeypatch.setattr(torch.cuda.CUDAGraph, "replay", lambda graph: replays.append(replay(graph)))
    small(kind, device="cuda", epochs=4, batch_size=40).fit([form(view) for view in paired(120)])
    assert len(replays) == 4 * 3


@pytest.mark.parametrize("compile", [False, True])
def test_dropout_on_the_gpu_follows_the_seed_and_leaves_its_generator_alone(compile):
    def encoder(n_features, n_components):
        return torch.nn.Sequential(torch.nn.Dropout(0.3), torch.nn.Linear(n_features, n_components))

    model, before = small(SDL, device="cuda", compile=compile, encoder=encoder), torch.cuda.get_rng_state()
    first, second = (model.fit(paired(), validation=paired()).transform(paired()) for _ in range(2))
    assert torch.equal(torch.cuda.get_rng_state(), before)
    assert_same(first, second, 1e-4)
