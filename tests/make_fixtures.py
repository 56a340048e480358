"""Saves a small fit of each model that has none in fixtures/ yet, with its outputs. Existing files are kept."""

from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from samples import MODELS, in_unit_interval, paired, small

from corrnet_lab.models.base import MODEL_FORMAT_VERSION

if __name__ == "__main__":
    folder = Path(__file__).parent / "fixtures" / f"v{MODEL_FORMAT_VERSION}"
    x, y = paired(50)
    views, new = [x[:45], in_unit_interval([y[:45]])[0]], [x[45:], in_unit_interval([y[45:]])[0]]
    for model_class in MODELS:
        if not (path := folder / f"{model_class.__name__}.safetensors").exists():
            model = small(model_class, n_features=20, n_landmarks=20, hidden=[6, 5]).fit(views)
            model.save(path)
            outputs = dict(zip(["x", "y", "code_x", "code_y"], [*new, *model.transform(new)], strict=True))
            if hasattr(model, "reconstruct"):
                outputs["rebuilt_y"] = model.reconstruct([new[0], None])[1]
            arrays = {name: np.ascontiguousarray(array) for name, array in outputs.items()}
            save_file(arrays, path.with_suffix(".outputs.safetensors"))
