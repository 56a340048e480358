"""CorrNet's equations, written out in float64 with no shared code and no shortcuts."""

import torch

ACTIVATIONS = {"sigmoid": torch.sigmoid, "tanh": torch.tanh, "identity": lambda value: value}


def float64_weights(network):
    return {name: weight.detach().cpu().double().requires_grad_() for name, weight in network.named_parameters()}


def corrnet_terms(weights, recipe, x, y):
    """L1 to L8 of the paper's section 5.6, with L4 signed as it enters the objective."""
    x, y = x.cpu().double(), y.cpu().double()

    def h(x, y):
        total = x @ weights["encoders.0"].T + y @ weights["encoders.1"].T + weights["hidden_bias"]
        return ACTIVATIONS[recipe["activation"]](total)

    def error(view, code):
        matrix = weights[f"encoders.{view}" if recipe["tied"] else f"decoders.{view}"]
        guess, truth = code @ matrix + weights[f"output_biases.{view}"], (x, y)[view]
        if not recipe["standardize"][view]:
            guess = 1 / (1 + torch.exp(-guess))
        if recipe["cross_entropy"][view]:
            return -(truth * torch.log(guess) + (1 - truth) * torch.log(1 - guess)).sum(1).mean()
        return 0.5 * ((guess - truth) ** 2).sum(1).mean()

    hz, hx, hy = h(x, y), h(x, torch.zeros_like(y)), h(torch.zeros_like(x), y)
    before = recipe.get("correlate") == "before"
    units = (weights["encoders.0"] @ x.T, weights["encoders.1"] @ y.T) if before else (hx.T, hy.T)
    correlation = sum(torch.corrcoef(torch.stack(pair))[0, 1] for pair in zip(*units, strict=True))
    return {
        "L1": error(0, hz) + error(1, hz),
        "L2": error(0, hx) + error(1, hx),
        "L3": error(0, hy) + error(1, hy),
        "L4": -recipe["corr_weight"] * correlation,
        "L5": error(1, hx),
        "L6": error(0, hy),
        "L7": error(0, hx),
        "L8": error(1, hy),
    }


def corrnet_loss(weights, recipe, x, y):
    terms = corrnet_terms(weights, recipe, x, y)
    return sum(terms[name] for name in recipe["terms"])
