from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from corrnet_lab import checks
from corrnet_lab.analysis import resampling
from corrnet_lab.checks import AUTO
from corrnet_lab.data.documents.base import Bilingual
from corrnet_lab.data.documents.labelled import Documents
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.base import MultiViewModel
from corrnet_lab.numerics.blocks import Matrix
from corrnet_lab.tasks.base import Outcome, Task
from corrnet_lab.tasks.documents import Features, embedded, encoded, translated
from corrnet_lab.tasks.perceptron import averaged_perceptrons
from corrnet_lab.tuning.selection import winner

NATURAL, BALANCED = "natural", "balanced"
NAMES = {NATURAL: "accuracy", BALANCED: "balanced_accuracy"}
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
        AUTO, 'Whether word vectors, or encoded documents, get length 1. "auto" validates both.', [AUTO, True, False]
    )
    classifier: str = setting("perceptron", '"majority" guesses the commonest class.', ["perceptron", "majority"])

    def check(self, model: MultiViewModel) -> None:
        if self.classifier != "majority" and model.n_encoded == 1:
            raise _no_word_vectors(model)

    def check_data(self, data: Bilingual) -> None:
        super().check_data(data)
        checks.one_of(*data.languages).require("source", self.source)
        data.translated(self._target(data))
        for prior in self.priors:
            draw(data.documents(self.source), self.n_train, prior, 0)

    def trial_data(self, data: Bilingual) -> Bilingual:
        return data.labelled_in(self.source)

    def validate(self, model: Any, data: Bilingual) -> dict[str, float]:
        source, choices = self._sides(model, data)[0], self._features(model, data)
        return {
            f"val_{NAMES[prior]}": self._best(choices, self._draws(source, self.n_train, prior), source, prior)[1]
            for prior in self.priors
        }

    def grade(self, model: Any, data: Bilingual) -> Outcome:
        source, target = self._sides(model, data)
        choices, metrics, resampled = self._features(model, data), dict[str, float](), {}

        def tested(size: int, prior: str) -> tuple[np.ndarray, np.ndarray, float]:
            """Which test documents of the target and of the source each draw gets right, and the validation score."""
            features, validation = self._best(choices, draws := self._draws(source, size, prior), source, prior)
            classifiers = self._fit([features.pool], np.array(draws), source.pool_labels)
            tests = (features.target_test, target.test_labels), (features.source_test, source.test_labels)
            crossed, same = (np.array([predict(rows) == truth for predict in classifiers]) for rows, truth in tests)
            return crossed, same, validation

        for prior in self.priors:
            name, (crossed, same, validation) = NAMES[prior], tested(self.n_train, prior)
            scores = np.array([_score(right, target.test_labels, prior) for right in crossed])
            metrics |= {name: scores.mean(), f"{name}_spread": scores.std()}
            metrics |= {
                f"source_{name}": _score(same.mean(axis=0), source.test_labels, prior),
                f"val_{name}": validation,
            }
            resampled[name] = _resampled(crossed.mean(axis=0), target.test_labels, prior)
        for size in self.curve:
            if size <= np.count_nonzero(source.pool_labels >= 0):
                metrics[f"accuracy_at_{size}"] = 100 * tested(size, NATURAL)[0].mean()
        glossed = model.translates and data.translated(self._target(data)) is None and not data.english_translated
        return Outcome(metrics, remark="word-by-word gloss, IBM Model 1" if glossed else None, resampled=resampled)

    def _target(self, data: Bilingual) -> str:
        return data.languages[data.languages[0] == self.source]

    def _sides(self, model: Any, data: Bilingual) -> list[Documents]:
        """The source's and the target's documents. A translator puts whichever are English in the other language."""
        english = data.english_translated if model.translates else None
        languages = self.source, self._target(data)
        return [english() if english and each == data.languages[0] else data.documents(each) for each in languages]

    def _features(self, model: Any, data: Bilingual) -> list[Features]:
        """One set for each choice that validation decides."""
        target, (known, tested) = self._target(data), self._sides(model, data)
        lengths = [False, True] if self.unit_length == AUTO else [bool(self.unit_length)]
        if data.encoded:
            return encoded(model, data, self.source, target, lengths)
        if self.classifier == "majority" or (model.translates and data.english_translated):
            return [translated(tested.test, known)]
        if model.translates:
            text = data.translated(target) or model.translate(tested.test, data.languages.index(target))
            return [translated(text, known)]
        if not model.learns:
            raise _no_word_vectors(model)
        return embedded(model, data, self.source, target, lengths)

    def _draws(self, source: Documents, size: int, prior: str) -> list[np.ndarray]:
        return [draw(source, size, prior, split) for split in range(self.n_splits)]

    def _best(
        self, choices: list[Features], draws: list[np.ndarray], source: Documents, prior: str
    ) -> tuple[Features, float]:
        """The features that do best on the draws' validation documents, and their score."""
        train, held_out = np.split(np.array(draws), [round((1 - VALIDATION_SHARE) * len(draws[0]))], axis=1)
        pools, labels = [features.pool for features in choices], source.pool_labels
        by_draw = [
            _score(predict(pool[rows]) == labels[rows], labels[rows], prior)
            for predict, (pool, rows) in zip(self._fit(pools, train, labels), product(pools, held_out), strict=True)
        ]
        scores = np.reshape(by_draw, (len(choices), -1)).mean(axis=1).tolist()
        return choices[best := winner(scores)], scores[best]

    def _fit(self, pools: list[Matrix], draws: np.ndarray, labels: np.ndarray) -> list[Callable[[Matrix], np.ndarray]]:
        """A classifier for each pool and each draw of its rows."""
        truths = np.tile(labels[draws], (len(pools), 1))
        if self.classifier == "majority":
            return [partial(_commonest, truth) for truth in truths]
        tables = [pool[rows] for pool, rows in product(pools, draws)]
        return [partial(_highest, weights) for weights in averaged_perceptrons(tables, truths)]


def _commonest(labels: np.ndarray, rows: Matrix) -> np.ndarray:
    return np.full(rows.shape[0], np.bincount(labels).argmax())


def _highest(weights: np.ndarray, rows: Matrix) -> np.ndarray:
    return (rows @ weights).argmax(axis=1)


def _no_word_vectors(model: MultiViewModel) -> CorrNetLabError:
    return CorrNetLabError(f"{type(model).__name__} has no word vectors. Use model=corrnet or model=cl_lsi.")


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
    drawn = [random.permutation(rows)[: size // len(groups)] for rows in groups]
    return random.permutation(np.concatenate(drawn))


def _score(right: np.ndarray, labels: np.ndarray, prior: str) -> float:
    return float(100 * np.mean([right[rows].mean() for rows in _strata(labels, prior)]))


def _resampled(right: np.ndarray, labels: np.ndarray, prior: str) -> np.ndarray:
    counts = resampling.resamples(len(right))
    return 100 * np.mean([resampling.means(right[rows], counts[:, rows]) for rows in _strata(labels, prior)], axis=0)


def _strata(labels: np.ndarray, prior: str) -> list[np.ndarray]:
    """Masks of the documents, each of which counts the same."""
    return [labels == label for label in np.unique(labels)] if prior == BALANCED else [np.ones(len(labels), bool)]
