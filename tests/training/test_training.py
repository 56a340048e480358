import sys

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from samples import NEURAL, assert_same, paired, small

from corrnet_lab import DCCA, CorrNet, CorrNetLabError, DeepCorrNet
from corrnet_lab.training import checkpoint
from corrnet_lab.training.batches import Pool, Rows, interleave
from corrnet_lab.training.optimizers import OPTIMIZERS
from corrnet_lab.training.step import Step


@pytest.mark.parametrize(
    ("name", "oracle"),
    [
        ("sgd", torch.optim.SGD),
        ("adam", torch.optim.Adam),
        ("rmsprop", lambda weights, lr: torch.optim.RMSprop(weights, lr, alpha=0.9)),
    ],
)
def test_update_rules_match_torch_optim(name, oracle):
    ours, theirs = torch.zeros(20, dtype=torch.float64), torch.zeros(20, dtype=torch.float64)
    rule, optimizer = OPTIMIZERS[name](ours), oracle([theirs], lr=0.1)
    for gradient in torch.tensor(np.random.default_rng(0).normal(size=(30, 20)) * 100):
        ours -= 0.1 * rule(gradient)
        theirs.grad = gradient
        optimizer.step()
    torch.testing.assert_close(ours, theirs)


def test_rmsprop_has_its_epsilon_inside_the_root():
    direction = OPTIMIZERS["rmsprop"](torch.zeros(1))(torch.tensor([1e-5]))
    assert direction.item() == pytest.approx(1e-5 / (0.1 * 1e-10 + 1e-8) ** 0.5)


def numbered(n_rows):
    return Rows(np.arange(n_rows)[:, None], None, torch.device("cpu"))


@given(st.integers(2, 60), st.integers(1, 60), st.integers(2, 25))
def test_an_epoch_has_whole_batches_of_distinct_rows_with_pairs_intact(n_paired, n_unpaired, size):
    pools = [Pool([numbered(n_paired)] * 2, size), Pool([None, numbered(n_unpaired)], size)]
    epoch = list(interleave(pools, np.random.default_rng(0)))
    assert all(torch.equal(*batch) if turn == 0 else batch[0] is None for turn, batch in epoch)
    for pool, n_rows in enumerate([n_paired, n_unpaired]):
        rows = torch.stack([batch[1] for turn, batch in epoch if turn == pool])
        assert rows.shape[1] == min(size, n_rows)
        assert n_rows - size < rows.numel() == len(rows.unique())


def test_pools_are_mixed_and_every_row_gets_its_turn():
    pools = [Pool([numbered(105)] * 2, 10), Pool([None, numbered(100)], 10)]
    epochs = [list(interleave(pools, np.random.default_rng(seed))) for seed in range(6)]
    assert np.count_nonzero(np.diff([turn for turn, _ in epochs[0]])) > 3
    assert len(torch.cat([batch[0] for epoch in epochs for turn, batch in epoch if turn == 0]).unique()) == 105


def test_an_unpaired_batch_leaves_the_other_views_weights_alone():
    network = small(CorrNet).fit(paired())._trained_network().requires_grad_()
    step, (x, y) = Step(network, "adam", 0.1), (torch.tensor(view).float() for view in paired())
    step([x, y])
    before = {name: weight.clone() for name, weight in network.named_parameters()}
    step([x, None])
    moved = {name for name, weight in network.named_parameters() if not torch.equal(weight, before[name])}
    assert moved == {"encoders.0", "decoders.0", "hidden_bias", "output_biases.0"}


@pytest.fixture
def interrupt_after(monkeypatch):
    """Saves a checkpoint in each epoch, and raises KeyboardInterrupt once after that many."""
    save, saves = checkpoint.Checkpoint.save, []
    monkeypatch.setattr(checkpoint, "MIN_SECONDS_BETWEEN_SAVES", 0)

    def arm(n_saves):
        def save_then_stop(*arguments):
            saves.append(save(*arguments))
            if len(saves) == n_saves:
                raise KeyboardInterrupt

        monkeypatch.setattr(checkpoint.Checkpoint, "save", save_then_stop)
        return saves

    return arm


@pytest.mark.parametrize(
    ("model", "stop"),
    [
        *((small(kind), 2) for kind in NEURAL),
        *((small(CorrNet, optimizer=name), 1) for name in OPTIMIZERS),
        *((small(DeepCorrNet), epoch) for epoch in (4, 5, 8)),  # at a stage's end, in the next, and at the very end
        (small(DCCA, batch_size="full"), 2),
    ],
    ids=lambda value: value if isinstance(value, int) else type(value).__name__,
)
@pytest.mark.usefixtures("third_view")
def test_a_resumed_fit_equals_an_unbroken_one(model, stop, tmp_path, interrupt_after):
    unpaired = [paired(seed=1)[0], None] if model.uses_unpaired else None
    unbroken = vars(model.fit(paired(), unpaired=unpaired)).copy()
    saves = interrupt_after(stop)
    with pytest.raises(KeyboardInterrupt):
        model.fit(paired(), unpaired=unpaired, checkpoint=tmp_path / "state")
    np.testing.assert_equal(vars(model.fit(paired(), unpaired=unpaired, checkpoint=tmp_path / "state")), unbroken)
    assert len(saves) == len(model.loss_curve_)
    assert not (tmp_path / "state").exists()


def test_a_checkpoint_of_another_fit_is_refused_and_kept(tmp_path, interrupt_after):
    interrupt_after(1)
    with pytest.raises(KeyboardInterrupt):
        small(CorrNet).fit(paired(), checkpoint=tmp_path / "state")
    kept = (tmp_path / "state").read_bytes()
    for model, views in [(small(CorrNet, corr_weight=3), paired()), (small(CorrNet), paired(seed=1))]:
        with pytest.raises(CorrNetLabError, match="other settings or data"):
            model.fit(views, checkpoint=tmp_path / "state")
    assert (tmp_path / "state").read_bytes() == kept


def test_training_leaves_denormal_numbers_working():
    small(CorrNet).fit(paired())
    assert sys.float_info.min / 2 > 0


@pytest.mark.parametrize("terminal", [True, False])
def test_a_progress_bar_appears_on_a_terminal_only(terminal, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    small(CorrNet).fit(paired())
    printed = "".join(capsys.readouterr())
    assert "0/4" in printed if terminal else printed == ""


def test_without_a_gpu_cuda_is_refused_for_fitting_but_a_fitted_model_works(monkeypatch):
    model = small(CorrNet).fit(paired())
    codes = model.transform(paired())
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert_same(model.set_params(device="cuda").transform(paired()), codes)
    with pytest.raises(CorrNetLabError, match="Use device=cpu"):
        model.fit(paired())
