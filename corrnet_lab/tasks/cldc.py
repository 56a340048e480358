from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from corrnet_lab import checks
from corrnet_lab.checks import AUTO
from corrnet_lab.data.documents.base import Bilingual
from corrnet_lab.data.documents.labelled import Documents
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.base import MultiViewModel
from corrnet_lab.numerics.blocks import Matrix
from corrnet_lab.tasks.base import Outcome, Task
from corrnet_lab.tasks.documents import Features, embedded, translated
from corrnet_lab.tasks.perceptron import averaged_perceptron

NATURAL, BALANCED = "natural", "balanced"
VALIDATION_SHARE = 0.2


class CLDC(Task):
    """Cross-language document classification (Chandar et al. 2016, section 7.3), in percent.

    A classifier learns from documents in `source` and is tested on the other language's. Each of `n_splits`
    splits draws its own training documents. The last fifth of them validate a classifier that learns from the
    rest; the one that is tested learns from all. No label of the other language has a say in any choice.

    With natural priors, documents are drawn at random and the score is accuracy. With balanced ones, as many are
    drawn from each class, and the score is the mean of the classes' recalls.
    """

    needs = Bilingual
    dataset = "wikinews"
    rank_by = "val_balanced_accuracy"
    headline = ("accuracy", "balanced_accuracy")
    config = {"defaults": [{"/direction": "en_de"}]}

    source: str = setting("en", "The language of the training documents.", config="${direction.source}")
    n_train: int = setting(1000, "Training documents.", checks.integer(8))
    n_splits: int = setting(10, "Draws of them.", checks.integer(1))
    priors: Sequence[str] = setting(
        (NATURAL, BALANCED), "How they are drawn and scored.", checks.subset([NATURAL, BALANCED])
    )
    curve: Sequence[int] = setting(
        (),
        "Further numbers of training documents, each scored as accuracy_at_N.",
        checks.list_of(checks.integer(8), "a list of sizes from 8, such as [100,1000]"),
    )
    unit_length: bool | str = setting(
        AUTO, 'Whether word vectors get length 1. "auto" asks the validation documents.', [AUTO, True, False]
    )
    classifier: str = setting("perceptron", '"majority" guesses the commonest class.', ["perceptron", "majority"])

    def check(self, model: MultiViewModel) -> None:
        if not (self.classifier == "majority" or model.has_word_vectors or model.translates):
            raise CorrNetLabError(f"{type(model).__name__} has no word vectors. Use model=corrnet or model=cl_lsi.")

    def check_data(self, data: Bilingual) -> None:
        super().check_data(data)
        checks.one_of(*data.languages).require("source", self.source)
        data.translated(self._target(data))
        for prior in self.priors:
            draw(data.documents(self.source), self.n_train, prior, 0)

    def evaluate(self, model: Any, data: Bilingual) -> dict[str, float]:
        source, target = data.documents(self.source), data.documents(self._target(data))
        choices = self._features(model, data)
        metrics: dict[str, float] = {}

        def scores(size: int, prior: str) -> np.ndarray:
            draws = (draw(source, size, prior, split) for split in range(self.n_splits))
            return self._scores(choices, list(draws), source, target, prior)

        for prior in self.priors:
            name = "accuracy" if prior == NATURAL else "balanced_accuracy"
            crossed, same, validation = scores(self.n_train, prior)
            metrics |= {name: crossed.mean(), f"{name}_spread": crossed.std()}
            metrics |= {f"source_{name}": same.mean(), f"val_{name}": validation.mean()}
        for size in self.curve:
            if size <= np.count_nonzero(source.pool_labels >= 0):
                metrics[f"accuracy_at_{size}"] = scores(size, NATURAL)[0].mean()
        return metrics

    def grade(self, model: Any, data: Bilingual) -> Outcome:
        glossed = model.translates and data.translated(self._target(data)) is None
        return Outcome(self.evaluate(model, data), remark="word-by-word gloss, IBM Model 1" if glossed else None)

    def _target(self, data: Bilingual) -> str:
        return data.languages[data.languages[0] == self.source]

    def _features(self, model: Any, data: Bilingual) -> list[Features]:
        """One set for each choice that validation decides."""
        target = self._target(data)
        if self.classifier == "majority":
            return [translated(data.documents(target).test, data, self.source)]
        if model.translates:
            text = data.translated(target) or model.translate(data.documents(target).test, data.languages.index(target))
            return [translated(text, data, self.source)]
        lengths = [False, True] if self.unit_length == AUTO else [bool(self.unit_length)]
        return embedded(model, data, self.source, target, lengths)

    def _scores(
        self,
        choices: list[Features],
        draws: list[np.ndarray],
        source: Documents,
        target: Documents,
        prior: str,
    ) -> np.ndarray:
        """For each draw: on the target's test documents, on the source's, and on the validation documents."""
        labels = source.pool_labels

        def validate(pool: Matrix, rows: np.ndarray) -> float:
            train, held_out = np.split(rows, [round((1 - VALIDATION_SHARE) * len(rows))])
            return _score(self._fit(pool[train], labels[train])(pool[held_out]), labels[held_out], prior)

        def test(features: Features, rows: np.ndarray) -> list[float]:
            predict = self._fit(features.pool[rows], labels[rows])
            tests = (features.target_test, target.test_labels), (features.source_test, source.test_labels)
            return [_score(predict(matrix), truth, prior) for matrix, truth in tests]

        validation = np.array([[validate(features.pool, rows) for rows in draws] for features in choices])
        best = validation.mean(axis=1).argmax()
        return np.array([*np.transpose([test(choices[best], rows) for rows in draws]), validation[best]])

    def _fit(self, features: Matrix, labels: np.ndarray) -> Callable[[Matrix], np.ndarray]:
        if self.classifier == "majority":
            return lambda rows: np.full(rows.shape[0], np.bincount(labels).argmax())
        weights = averaged_perceptron(features, labels, labels.max() + 1)
        return lambda rows: (rows @ weights).argmax(axis=1)


def draw(documents: Documents, size: int, prior: str, split: int) -> np.ndarray:
    """Rows of the pool, shuffled. They depend on the split's number alone, so all models meet the same ones."""
    random, labels = np.random.RandomState(split), documents.pool_labels
    classes = np.unique(labels[labels >= 0])
    if prior == BALANCED:
        groups = [np.flatnonzero(labels == label) for label in classes]
    else:
        groups = [rows for rows in documents.official if len(rows) == size] or [np.flatnonzero(labels >= 0)]
    if size // len(groups) > (smallest := min(map(len, groups))):
        raise CorrNetLabError(
            f"n_train={size} is too many for {prior} priors: the source language allows {smallest * len(groups):,}."
        )
    return random.permutation(np.concatenate([random.permutation(rows)[: size // len(groups)] for rows in groups]))


def _score(predicted: np.ndarray, labels: np.ndarray, prior: str) -> float:
    right = predicted == labels
    recalls = [right[labels == label].mean() for label in np.unique(labels)]
    return float(100 * np.mean(recalls if prior == BALANCED else right))
