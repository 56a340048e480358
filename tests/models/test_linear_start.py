import numpy as np
import pandas as pd
import pytest
import torch
from samples import assert_same, found_first, paired, small
from sklearn.preprocessing import normalize

from corrnet_lab import CCA, GCCA, CorrNetPlus
from corrnet_lab.models.contrastive.start import can_start


@pytest.mark.parametrize(("linear", "widths"), [(CCA, (8, 6)), (CCA, (300, 6)), (GCCA, (8, 6, 7))])
def test_without_its_residual_it_is_ridge_cca(linear, widths):
    views = [1000 * view + 5000 for view in paired(100, widths)]
    model = small(CorrNetPlus, n_components=4).fit(views, unpaired=[2 * views[0], *[None] * (len(widths) - 1)])
    model.tensors_["residual_gains"][:] = 0
    expected = linear(4, model.start_["reg"], weighting=model.start_["weighting"]).fit(views).transform(views)
    assert_same(model.transform(views), list(map(normalize, expected)), 1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_views_with_strong_factors_of_their_own_are_matched_as_well_as_by_cca(seed):
    random = np.random.default_rng(seed)
    views = [
        view + 4 * random.normal(size=(250, 10)) @ random.normal(size=(10, 50))
        for view in paired(250, (50, 50), 5, 1, seed)
    ]
    train, new = ([view[rows] for view in views] for rows in (slice(150), slice(150, None)))
    best = max(found_first(CCA(30, reg).fit(train).transform(new)) for reg in CCA.few_ridges)
    ours, unstarted = (
        found_first(CorrNetPlus(30, [64], random_state=0, linear_start=on).fit(train).transform(new))
        for on in (True, False)
    )
    assert ours >= best > unstarted


def test_the_start_fades_where_no_linear_map_helps():
    x = np.random.default_rng(0).normal(size=(1100, 4))
    train, new = ([view[rows] for view in (x, np.abs(x))] for rows in (slice(1000), slice(1000, None)))
    assert found_first(CCA().fit(train).transform(new)) < 0.05
    model = CorrNetPlus(16, [64, 64], random_state=0).fit(train)
    assert model.start_["strength"] < 0.05
    assert found_first(model.transform(new)) > 0.5


def test_the_start_reads_rows_that_are_not_masked():
    model = small(CorrNetPlus, masking=0.5).fit(paired())
    source = model._rows(paired()[0], 0, torch.device("cpu"))
    masked, whole = model._batches([source, source], 50, 0, np.empty(0)).first_batch()[0]
    assert whole.all()
    assert (masked == 0).float().mean() == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("settings", [{"walk": 1}, {"image_height": 2}, {"linear_start": False}])
def test_only_tables_have_a_start(settings):
    views = [np.random.default_rng(0).random((50, width)) for width in (8, 6)]
    assert small(CorrNetPlus).fit(views).start_
    assert small(CorrNetPlus, **settings).fit(views).start_ is None


def test_large_tables_have_none():
    assert can_start(300, [20_000, 2000])
    assert not any(can_start(*shape) for shape in [(20_001, [2, 2]), (5000, [2000, 2000]), (1000, [30_000, 10])])


def test_word_vectors_include_the_start():
    views = [pd.DataFrame(view > 0).add_prefix("word") for view in paired()]
    model = small(CorrNetPlus, hidden=[]).fit(views)
    sums = views[0].to_numpy() @ model.word_vectors()[0].matrix + model.tensors_["starts.0.offset"]
    assert_same([model.transform_view(views[0], 0)], [normalize(sums)], 1e-5)
