"""Saves a small fit of each model that has none in fixtures/ yet, with its outputs. Existing files are kept."""

from functools import partial
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from samples import ALL_MODELS, UNUSUAL, WORD_MODELS, in_unit_interval, paired, small, with_third_view
from texts import parallel, word_model_outputs
from unusual import example, unusual_outputs

from corrnet_lab import CCA, CorrNet, Prepared
from corrnet_lab.models.saving import MODEL_FORMAT_VERSION


def fit_numbers(model):
    x, y = paired(50)
    views, new = [x[:45], in_unit_interval([y[:45]])[0]], [x[45:], in_unit_interval([y[45:]])[0]]
    model.fit(with_third_view(model, views))
    outputs = dict(zip(["x", "y", "code_x", "code_y"], [*new, *model.transform(new)], strict=True))
    if model.rebuilds:
        outputs["rebuilt_y"] = model.reconstruct([new[0], None])[1]
    return outputs


def fit_with_outputs(model_class):
    if model_class in UNUSUAL:
        model, views, _ = example(model_class)
        return model, unusual_outputs(model.fit(views))
    model = small(model_class, n_features=20, n_landmarks=20, hidden=[6, 5], hidden_size=4)
    return model, word_model_outputs(model.fit(parallel())) if model_class in WORD_MODELS else fit_numbers(model)


def rotated_with_outputs():
    model, outputs = fit_with_outputs(CorrNet)
    random = np.random.default_rng(0)
    model = model.rotated(random.normal(size=(2, 3)), random.normal(size=(2, 3, 2)))
    return model, outputs | dict(zip(["code_x", "code_y"], model.transform([outputs["x"], outputs["y"]]), strict=True))


def prepared_with_outputs():
    (x, y), batch = paired(50), np.arange(50) % 3
    model = Prepared(CCA(2), [True, False], 4).fit([counts := np.exp(x).round(), y], batch)
    names = ["x", "y", "batch", "code_x", "code_y"]
    return model, dict(zip(names, [counts, y, batch, *model.transform([counts, y], batch)], strict=True))


if __name__ == "__main__":
    folder = Path(__file__).parent / "fixtures" / f"v{MODEL_FORMAT_VERSION}"
    makers = {model_class.__name__: partial(fit_with_outputs, model_class) for model_class in ALL_MODELS}
    for name, make in (makers | {"CorrNet.rotated": rotated_with_outputs, "Prepared": prepared_with_outputs}).items():
        if not (path := folder / f"{name}.safetensors").exists():
            model, outputs = make()
            model.save(path)
            arrays = {name: np.ascontiguousarray(array) for name, array in outputs.items()}
            save_file(arrays, path.with_suffix(".outputs.safetensors"))
