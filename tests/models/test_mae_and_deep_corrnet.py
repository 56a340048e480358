import pytest
import torch
from reference import corrnet_terms, float64_weights
from samples import assert_same, in_unit_interval, paired, small

from corrnet_lab import MAE, CorrNet, DeepCorrNet
from corrnet_lab.training.network import arrays_of
from corrnet_lab.training.step import Step

VIEWS = in_unit_interval(paired())
BATCH = [torch.tensor(view) for view in VIEWS]


def test_mae_makes_one_update_for_each_error_in_the_papers_order():
    model = small(MAE).fit(VIEWS)
    network = model._trained_network().requires_grad_()
    weights = float64_weights(network)
    for term in ("L2", "L3", "L1"):
        loss = corrnet_terms(weights, model.recipe_, *BATCH)[term]
        gradients = torch.autograd.grad(loss, list(weights.values()))
        weights = {
            name: weight - 0.5 * gradient for (name, weight), gradient in zip(weights.items(), gradients, strict=True)
        }
    Step(network.double(), "sgd", 0.5)(BATCH)
    torch.testing.assert_close(dict(network.named_parameters()), weights)


def test_without_hidden_layers_a_deep_corrnet_is_a_corrnet():
    deep, shallow = (small(kind, hidden=[], learning_rate=0.01).fit(VIEWS) for kind in (DeepCorrNet, CorrNet))
    assert_same(deep.transform(VIEWS), shallow.transform(VIEWS), 1e-6)


@pytest.mark.parametrize("tied", [True, False])
@pytest.mark.parametrize("depth", [0, 1])
def test_each_stage_starts_from_the_layers_of_the_one_before(tied, depth):
    stages = small(DeepCorrNet, hidden=[9, 6], tied=tied).fit(VIEWS)._build()
    earlier, later, generator = stages[depth].double(), stages[depth + 1].double(), torch.Generator().manual_seed(0)
    for weight in earlier.parameters():
        torch.nn.init.normal_(weight, generator=generator)
    later.inherit(earlier)
    # With the identity as its new layer, a stage must do just what the one before it did.
    later.encoders = later.decoders = torch.nn.ParameterList([torch.eye(len(earlier.hidden_bias)).double()] * 2)
    for view, rows in enumerate(BATCH):
        code = earlier.encode(rows, view)
        torch.testing.assert_close(later.project(rows, view), code)
        torch.testing.assert_close(later.decode(torch.logit(code), view), earlier.decode(code, view))


def test_every_stage_trains_all_layers_with_lambda_scaled_to_its_width():
    model = small(DeepCorrNet, hidden=[12], corr_weight=2).fit(VIEWS)
    assert [stage.corr_weight.item() for stage in model._build()] == [0.5, 2]
    assert len(model.loss_curve_) == 2 * model.epochs
    biases = arrays_of(model._trained_network())["below.0.hidden_biases"]
    assert (biases[0] != biases[1]).all()  # they start as copies of one shared bias
