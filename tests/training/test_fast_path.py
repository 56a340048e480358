"""The compiled step, against float64 equations and against the plain step."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from reference import corrnet_loss, float64_weights
from samples import NEURAL, assert_same, binary, in_unit_interval, paired, small

from corrnet_lab import DCCA, CorrNet
from corrnet_lab.training import loop, series
from corrnet_lab.training.compiler import compile_step, compiling_pays
from corrnet_lab.training.step import Step

needs_compiler = pytest.mark.skipif(not (shutil.which("g++") or shutil.which("clang++")), reason="needs a C++ compiler")
REAL = paired(widths=(40, 24))
UNIT = in_unit_interval(REAL)


@needs_compiler
@pytest.mark.parametrize(
    ("views", "products", "tolerance"),
    [
        (UNIT, torch.float32, 1e-5),
        (UNIT, torch.bfloat16, 3e-2),
        ([binary(REAL)[0], REAL[1]], torch.float32, 1e-5),
        (binary(REAL), torch.bfloat16, 3e-2),
    ],
    ids=["authors float32", "authors bfloat16", "cross-entropy, linear and untied", "cross-entropy bfloat16"],
)
def test_a_compiled_step_descends_the_float64_gradient(views, products, tolerance):
    model = small(CorrNet, n_components=6).fit(views)
    network, batch = model._trained_network().requires_grad_(), [torch.tensor(view).float() for view in views]
    before = float64_weights(network)
    loss = corrnet_loss(before, model.recipe_, *batch)
    loss.backward()

    step = Step(network, "sgd", learning_rate=1.0)
    compile_step(step, batch, products)(batch)

    assert step.loss_total.item() == pytest.approx(loss.item(), rel=tolerance)
    for name, after in network.named_parameters():
        assert (before[name] - after - before[name].grad).norm() < tolerance * before[name].grad.norm(), name


@needs_compiler
def test_without_fast_bfloat16_a_compiled_fit_is_the_plain_fit(monkeypatch):
    monkeypatch.setattr("corrnet_lab.training.loop.has_fast_bfloat16", lambda device: False)
    fast, plain = (small(CorrNet, compile=on).fit(paired(), unpaired=[None, paired()[1]]) for on in (True, False))
    assert (fast.recipe_["compiled"], fast.recipe_["precision"]) == (True, "float32")
    assert_same(fast.transform(paired()), plain.transform(paired()), 1e-5)
    assert fast.loss_curve_ == pytest.approx(plain.loss_curve_, rel=1e-4)


@needs_compiler
@pytest.mark.parametrize("kind", [kind for kind in NEURAL if kind is not CorrNet])
def test_every_other_model_compiles_to_its_plain_fit(kind):
    # Over many steps rounding alone can flip a ReLU, compiled or not, and which one depends on the CPU.
    views = [*UNIT, UNIT[0][:, :6] * UNIT[1][:, :6]] if small(kind).takes_third else UNIT
    fast, plain = (small(kind, compile=on, precision="float32", activation="tanh").fit(views) for on in (True, False))
    assert fast.recipe_["compiled"]
    assert_same(fast.transform(UNIT), plain.transform(UNIT), 1e-4)


@needs_compiler
def test_a_compiled_step_through_relus_is_the_plain_step():
    one_step = {"epochs": 1, "batch_size": len(UNIT[0]), "optimizer": "sgd", "learning_rate": 1.0}
    fast, plain = (
        small(DCCA, compile=on, precision="float32", activation="relu", **one_step).fit(UNIT) for on in (True, False)
    )
    assert fast.recipe_["compiled"]
    assert_same(fast.transform(UNIT), plain.transform(UNIT), 1e-4)


@needs_compiler
def test_another_seed_lambda_rate_or_row_count_compiles_nothing_and_takes_effect():
    from torch._dynamo.utils import counters

    def fit(views=UNIT, **settings):
        return small(CorrNet, compile=True, **settings).fit(views)

    first = fit()
    counters.clear()
    others = [
        fit(random_state=1),
        fit(corr_weight=5),
        fit(learning_rate=0.02),
        fit([view[:90] for view in UNIT]),
    ]
    assert (counters["inductor"]["fxgraph_cache_hit"], counters["inductor"]["fxgraph_cache_miss"]) == (4, 0)
    assert all(model.recipe_["compiled"] and model.loss_curve_ != first.loss_curve_ for model in others)
    assert_same(fit().transform(UNIT), first.transform(UNIT))


def test_without_a_compiler_the_fit_is_the_plain_fit(tmp_path):
    script = """
import corrnet_lab
from samples import *
fallen_back, plain = (small(corrnet_lab.CorrNet, compile=on).fit(paired()) for on in (True, False))
np.testing.assert_equal([fallen_back.tensors_, fallen_back.recipe_], [plain.tensors_, plain.recipe_])
"""
    hidden = {"CXX": "no-such-compiler", "TORCHINDUCTOR_CACHE_DIR": str(tmp_path), "TMPDIR": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=Path(__file__).parents[1],
        env=os.environ | hidden,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert done.stderr.startswith("Training uncompiled")


def test_only_long_fits_compile():
    assert compiling_pays(n_steps=25_000, batch_size=100, n_weights=40_000)  # MNIST
    assert not compiling_pays(n_steps=1000, batch_size=100, n_weights=3300)  # the bundled digits


def test_paired_and_unpaired_rows_repay_the_compiler_together(monkeypatch):
    compiled = []
    monkeypatch.setattr(loop, "compiling_pays", lambda n_steps, *_: n_steps > 15)
    monkeypatch.setattr(loop, "compile_step", lambda step, batch, _: compiled.append(batch) or step)
    first, second = paired(100)
    CorrNet(2, epochs=1, batch_size=10, device="cpu").fit([first, second], unpaired=[first, second[:10]])
    assert [[rows is not None for rows in batch] for batch in compiled] == [[True, True], [True, False]]


def test_a_short_fit_of_wide_layers_does_not_compile():
    assert not DCCA(5, epochs=30, device="cpu").fit(paired(1500, (32, 32))).recipe_["compiled"]


def test_the_series_are_closer_than_bfloat16_can_tell():
    inputs = torch.linspace(-100, 100, 100_001, requires_grad=True)
    ours, exact = series.sigmoid(inputs), torch.sigmoid(inputs.double())
    torch.testing.assert_close(ours.double(), exact, rtol=2**-9, atol=1e-8)
    torch.testing.assert_close(*(torch.autograd.grad(each.sum(), inputs)[0] for each in (ours, exact)))
    upper = torch.linspace(0.5, 1, 1001)
    torch.testing.assert_close(series.log_from_half_to_one(upper), upper.double().log().float(), rtol=4e-7, atol=0)
