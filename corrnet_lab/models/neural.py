"""The estimator behind every neural model."""

import copy
import json
import math
from abc import abstractmethod
from functools import partial
from itertools import compress
from typing import Any, ClassVar

import joblib
import numpy as np
import torch

from corrnet_lab import checks
from corrnet_lab.checks import AUTO
from corrnet_lab.declaring import setting, settings_of
from corrnet_lab.errors import CorrNetLabError, DivergenceError
from corrnet_lab.models import scaling
from corrnet_lab.models.base import Encoder, FitInput, Seeded
from corrnet_lab.models.saving import described_settings
from corrnet_lab.models.sizes import Size
from corrnet_lab.models.steps.neighbours import nearest_rows
from corrnet_lab.models.steps.pool import SteppedPool
from corrnet_lab.models.steps.shifts import shifted_columns
from corrnet_lab.numerics.blocks import Matrix, map_rows
from corrnet_lab.seeding import seeded
from corrnet_lab.training.batches import Pool, Rows, RowSource
from corrnet_lab.training.checkpoint import Checkpoint
from corrnet_lab.training.footprint import training_bytes
from corrnet_lab.training.hardware import choose_device
from corrnet_lab.training.layers import calibrate
from corrnet_lab.training.loop import Schedule, train
from corrnet_lab.training.network import Network, arrays_of, load_arrays, n_weights
from corrnet_lab.training.step import LBFGS
from corrnet_lab.training.thin import is_thin, skipping_zeros, store_by_column
from corrnet_lab.training.watching import Watch

FULL_BATCH = "full"
# No network depends on these.
HOW_TO_RUN = ("device", "compile", "precision", "random_state", "weighting")


class NeuralModel(Seeded):
    """A subclass states its networks and its recipe. Scaling, batching and training happen here.

    Attributes:
        recipe_: Every setting as it was used, with "auto" resolved.
        moments_: Per view, the mean and std that standardise it, or None if it is used as it is.
        tensors_: The network's weights and buffers, by name.
    """

    trains_in_epochs = True
    effort = "epochs"
    accepts_sparse = True
    # Whether its batches hold the first two views' tokens, and not their bags.
    reads_sentences: ClassVar[bool] = False
    saving_memory = "Use fewer columns, a smaller batch_size or narrower layers."

    n_components: int = setting(50, "The width of the codes.", checks.integer(1))
    epochs: int | str = setting(AUTO, 'Passes over the rows. "auto" gives more to few rows.', checks.integer(1, AUTO))
    batch_size: int | str = setting(256, 'Rows in a batch, or "full".', checks.integer(2, FULL_BATCH))
    optimizer: str = setting(AUTO, "The rule of descent.", [AUTO, "sgd", "rmsprop", "adam", "adagrad"])
    learning_rate: float | str = setting(
        AUTO, '"auto" suits the optimiser.', checks.positive(AUTO), search=(1e-4, 0.05)
    )
    compile: bool | str = setting(
        AUTO, 'Whether to compile the training step. "auto" does so for long fits.', [AUTO, True, False]
    )
    precision: str = setting(
        AUTO, '"auto" lets a compiled step multiply in bfloat16 where that is fast.', [AUTO, "float32"]
    )
    device: str = setting(AUTO, "Where it trains and encodes.", list(checks.DEVICES))

    def _recipe(self, kinds: list[str]) -> dict[str, Any]:
        """All that `_build` and the loop need for views of these kinds, as JSON values.

        It starts as the settings. A subclass resolves any "auto", for `optimizer` and `learning_rate` with `_descent`.
        """
        declared, given = settings_of(type(self)), described_settings(self)
        # A number that may have a fraction gets a buffer of floats, even when it is given as 2.
        floats = {
            name for name, to in given.items() if isinstance(to, int) and isinstance(declared[name].default, float)
        }
        recipe = {name: float(to) if name in floats else to for name, to in given.items() if name not in HOW_TO_RUN}
        return recipe | {"standardize": [False] * self.n_views}

    def _descent(self, optimizer: str, rates: dict[str, float] | float) -> dict[str, Any]:
        """The arguments are what "auto" stands for."""
        optimizer = self._chosen("optimizer", optimizer)
        rate = self._chosen("learning_rate", rates[optimizer] if isinstance(rates, dict) else rates)
        return {"optimizer": optimizer, "learning_rate": float(rate)}

    @abstractmethod
    def _build(self) -> list[Network]:
        """The untrained networks that `recipe_` describes, one for each stage. The last is the model."""

    def epochs_for(self, n_rows: int) -> int:
        """How many it would train for on so many paired rows."""
        return int(self._chosen("epochs", self._auto_epochs(max(1, n_rows // self._batch_rows(n_rows)))))

    def _auto_epochs(self, n_batches: int) -> int:
        """The CorrNet authors' 50, or more where so few rows would give too few updates."""
        return max(50, math.ceil(1000 / n_batches))

    def _chosen(self, name: str, automatic: Any) -> Any:
        return automatic if getattr(self, name) == AUTO else getattr(self, name)

    def _memory(self, sizes: list[Size]) -> float:
        sketch = copy.copy(self)
        sketch._note_columns([np.empty((0, size.n_columns)) for size in sizes])
        sketch.recipe_ = sketch._recipe([size.kind for size in sizes])
        try:
            with seeded(None), torch.device("meta"):  # shapes without values
                stages = sketch._build()
        except RuntimeError:  # a user's network may read its values while it is built
            return 0
        if choose_device(self.device, required=False).type != "cpu":
            return 4 * 3 * n_weights(stages[-1])  # the host only draws, keeps and loads the weights
        n_rows, optimizer = sizes[0].n_rows, sketch.recipe_["optimizer"]
        return training_bytes(stages, optimizer, n_rows, min(n_rows, self._batch_rows(n_rows)), sketch._batch_width())

    def _batch_width(self) -> int:
        """How many columns a batch holds as dense floats."""
        return sum(self.n_features_per_view_[2 * self.reads_sentences :])

    def _held(self, size: Size) -> float:
        is_ready = size.glimpse.dtype == np.float32 and size.kind != scaling.REAL
        return 0 if size.stored is not None or size.mapped or is_ready else 4 * size.entries

    def _fit(self, data: FitInput) -> None:
        device, parts = choose_device(self.device), data.parts
        self.recipe_ = recipe = self._recipe(self._kinds(parts))
        if self._shifts and any(recipe["standardize"]):
            raise CorrNetLabError("A standardised image cannot be shifted. Use shift=False, or standardize='auto'.")
        self.moments_ = [
            scaling.moments_of(view) if wanted else None
            for view, wanted in zip(parts, recipe["standardize"], strict=True)
        ]
        recipe["thin"] = [is_thin(view) and not scaled for view, scaled in zip(data.views, self.moments_, strict=True)]
        # The training pools come last, since a model may note their size in its recipe.
        watch = Watch(self._pools(data.validation, device) if data.validation else [], data.patience, data.callbacks)
        pools, seed = self._pools(data, device), data.seed or 0
        epochs = int(self._chosen("epochs", self._auto_epochs(pools[0].n_batches)))
        schedule = Schedule(epochs, recipe["optimizer"], recipe["learning_rate"], seed, self.compile, self.precision)

        with seeded(seed):  # again, now that a GPU's generator exists
            # Weights are drawn on the CPU, so that a seed starts from the same ones on every device.
            stages, generator = self._build(), torch.Generator().manual_seed(seed % 2**64)
            for network in stages:
                network.initialize(generator)
                network.thin = recipe["thin"]
            self._prepare(stages[0], data)
            for network in stages:
                network.to(device)
                if not network.foreign and schedule.optimizer != LBFGS:  # either may take a flat view of a weight
                    store_by_column(network, list(compress(self.n_features_per_view_, recipe["thin"])))
            trained = train(stages, pools, schedule, self._checkpoint(data), watch)
            calibrate(stages[-1], pools[0])

        recipe.update(epochs=epochs, compiled=trained.compiled, precision=trained.precision, device=device.type)
        recipe["seed"], self.tensors_ = seed, arrays_of(stages[-1])
        self.loss_curve_ = [epoch["loss"] for epoch in trained.history]
        self.validation_curve_ = [epoch["val_loss"] for epoch in trained.history if "val_loss" in epoch]
        self.best_epoch_ = trained.best_epoch
        self._check_collapse(data.views[: self.n_encoded])
        if data.checkpoint:
            data.checkpoint.unlink(missing_ok=True)

    def used_settings(self) -> dict[str, Any]:
        settings, recipe = super().used_settings(), self.recipe_ | {"compile": self.recipe_["compiled"]}
        return {name: recipe.get(name, AUTO) if to == AUTO else to for name, to in settings.items()}

    def _prepare(self, network: Any, data: FitInput) -> None:
        """Give the first stage's newly drawn network anything that it needs from the data."""

    def _batch_rows(self, n_rows: int) -> int:
        return n_rows if self.batch_size == FULL_BATCH else int(self.batch_size)

    def _pools(self, data: FitInput, device: torch.device) -> list[Pool]:
        """The paired rows, then each view's unpaired rows."""
        return [self._pool(dict(enumerate(data.views)), device), *self._unpaired_pools(data, device)]

    def _unpaired_pools(self, data: FitInput, device: torch.device) -> list[Pool]:
        return [self._pool({view: matrix}, device) for view, matrix in enumerate(data.unpaired) if matrix is not None]

    def _pool(self, matrices: dict[int, Matrix], device: torch.device) -> Pool:
        sources = [
            self._rows(matrices[view], view, device) if view in matrices else None for view in range(self.n_views)
        ]
        walk, neighbours = self.walk if len(matrices) > 1 else 0, np.empty(0)
        if walk:
            neighbours = nearest_rows(list(matrices.values()), [self.moments_[view] for view in matrices])
        widths = [matrices[view].shape[1] for view in sorted(matrices)]
        shifts = shifted_columns(widths, int(self.image_height or 0)) if self._shifts else []
        return self._batches(sources, self._batch_rows(matrices[min(matrices)].shape[0]), walk, neighbours, shifts)

    def _batches(self, sources: list[RowSource | None], batch_rows: int, *steps: Any) -> Pool:
        return SteppedPool(sources, batch_rows, *steps) if self.walk or self._shifts else Pool(sources, batch_rows)

    def _rows(self, matrix: Matrix, view: int, device: torch.device) -> RowSource:
        moments = self.moments_[view]
        return Rows(matrix, partial(scaling.standardize, moments=moments) if moments else None, device)

    def _checkpoint(self, data: FitInput) -> Checkpoint | None:
        if data.checkpoint is None:
            return None
        # The device is left out, so that a fit may resume on another.
        identity = [type(self).__name__, self.recipe_, self.random_state, data.validation and data.patience]
        texts = [corpus.tokens for corpus in data.corpora + data.unpaired_corpora if corpus]
        rows = [data.views, data.unpaired, data.validation and data.validation.views, *texts]
        fingerprint = joblib.hash([json.dumps(identity, default=int), rows])
        return Checkpoint(data.checkpoint, fingerprint)

    def _check_collapse(self, views: list[Matrix]) -> None:
        def varies(matrix: Matrix, view: int) -> bool:
            return bool(np.ptp(map_rows(self._network_encoder(view), matrix), axis=0).any())

        for view, matrix in enumerate(views):
            if not (varies(matrix[:100], view) or varies(matrix, view)):  # the first rows nearly always settle it
                raise DivergenceError(
                    f"Training diverged: every row of views[{view}] gets the same code. "
                    f"Lower learning_rate={self.recipe_['learning_rate']:g}."
                )

    def _encoder(self, view: int) -> Encoder:
        return self._network_encoder(view)

    def _torch_layers(self, view: int) -> list[Any]:
        from corrnet_lab.models.export import Encoding, Standardize

        encoding = Encoding(self._trained_network().cpu().requires_grad_(), view)
        return [Standardize(moments), encoding] if (moments := self.moments_[view]) else [encoding]

    def _network_encoder(self, view: int) -> Encoder:
        network = self._trained_network()
        width = max(max(weight.shape, default=1) for weight in network.parameters())
        thin = self.recipe_.get("thin", [])[view : view + 1]
        if any(thin):
            store_by_column(network, [self.n_features_per_view_[view]])

        def encode(rows: np.ndarray) -> np.ndarray:
            with skipping_zeros([inputs := self._network_input(rows, view, network)], thin):
                return network.encode(inputs, view).cpu().numpy()

        return lambda rows: map_rows(encode, rows, width=width)

    def _trained_network(self) -> Any:
        with seeded(self.recipe_.get("seed")):  # a user's layers draw again what they drew for the fit
            network = self._build()[-1]
        load_arrays(network, self.tensors_)
        # A model that was trained on a GPU must work on a machine without one.
        return network.requires_grad_(False).eval().to(choose_device(self.device, required=False))

    def _network_input(self, rows: np.ndarray, view: int, network: Network) -> torch.Tensor:
        scaled = np.require(scaling.standardize(rows, self.moments_[view]), np.float32, ["C", "W"])
        return torch.from_numpy(scaled).to(next(network.parameters()).device)
