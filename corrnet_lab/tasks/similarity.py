"""Cosines of one language's codes against people's ratings, as Spearman's correlation times 100."""

from collections.abc import Callable, Collection
from typing import Any

import numpy as np
from scipy.stats import rankdata
from sklearn.preprocessing import normalize

from corrnet_lab.analysis import resampling
from corrnet_lab.data.multimodal.kinds import TEST_GROUPS, TUNING_GROUP, Lexicon
from corrnet_lab.data.multimodal.ratings import BIGRAM_KINDS, Rating, simlex, words_in
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.numerics.columns import unit_correlations
from corrnet_lab.tasks.base import Outcome, as_validation
from corrnet_lab.tasks.cosines import CosineTask, Embedder
from corrnet_lab.tuning.selection import chosen

SIMLEX_KINDS = ("adjectives", "verbs", "nouns")
MIN_RATINGS = 3


class Judged:
    """The ratings whose words all have a vector."""

    def __init__(self, ratings: list[Rating], data: Lexicon, view: int) -> None:
        self.view, self.vectors = view, data.vectors(view, words_in(ratings))
        rows = {word: row for row, word in enumerate(self.vectors.words)}
        covered = [rating for rating in ratings if all(word in rows for word in rating.first + rating.second)]
        self.phrases = np.array([[[rows[word] for word in phrase] for phrase in rating[:2]] for rating in covered])
        self.scores, self.kinds, self.groups = (np.array([rating[field] for rating in covered]) for field in (2, 3, 4))
        self.coverage = 100 * len(covered) / len(ratings)

    def cosines(self, embed: Embedder) -> np.ndarray:
        """A phrase is the sum of its words' codes."""
        self._require(np.ones(len(self.scores), bool))
        sums = embed(self.vectors.matrix, self.view)[self.phrases].sum(axis=2)
        # Pairs whose words share a vector must tie at 1, or rounding would rank them.
        return (normalize(sums[:, 0]) * normalize(sums[:, 1])).sum(axis=1).round(12)

    def spearman(self, cosines: np.ndarray, groups: Collection[int], kinds: Collection[str]) -> float:
        return float(100 * unit_correlations(*self._ranks(cosines, groups, kinds)[1:])[0])

    def resampled(self, cosines: np.ndarray, groups: Collection[int], kinds: Collection[str]) -> np.ndarray:
        """`spearman` on resamples of the pairs, each with all of its ratings and with the ranks that it has."""
        wanted, first, second = self._ranks(cosines, groups, kinds)
        pairs = np.unique(self.phrases.reshape(len(wanted), -1), axis=0, return_inverse=True)[1]
        return 100 * resampling.correlations(first, second, resampling.resamples(len(first), pairs[wanted]))[:, 0]

    def _ranks(self, cosines: np.ndarray, groups: Collection[int], kinds: Collection[str]) -> list[np.ndarray]:
        """Which ratings count, then the ranks of their cosines and of their scores."""
        self._require(wanted := np.isin(self.groups, list(groups)) & np.isin(self.kinds, list(kinds)))
        return [wanted, *(rankdata(values[wanted])[:, None] for values in (cosines, self.scores))]

    def _require(self, wanted: np.ndarray) -> None:
        if wanted.sum() < MIN_RATINGS:
            raise CorrNetLabError(f"The vectors cover only {self.coverage:.0f}% of the rated pairs, too few to score.")


class BigramSimilarity(CosineTask):
    """English adjective-noun and verb-object phrases (Chandar et al. 2016, section 9), against single ratings.

    The paper's split is not public. Here the first of Mitchell and Lapata's three groups of pairs tunes, under `val_`,
    and the other two test. `all_` is on all three.
    """

    needs = Lexicon
    dataset = "dictionary"
    rank_by = "val_average"
    headline = ("an", "vn", "average")

    def grade(self, model: Any, data: Lexicon) -> Outcome:
        judged, weighting, cosines = self._best(model, data)
        groups = {"": TEST_GROUPS, "val_": [TUNING_GROUP], "all_": [TUNING_GROUP, *TEST_GROUPS]}
        metrics = {
            prefix + name: score
            for prefix, of in groups.items()
            for name, score in _by_kind(judged, cosines, of).items()
        }
        resampled = np.mean([judged.resampled(cosines, TEST_GROUPS, [kind]) for kind in BIGRAM_KINDS.values()], axis=0)
        return Outcome(
            metrics | {"coverage": judged.coverage}, chosen={"weighting": weighting}, resampled={"average": resampled}
        )

    def validate(self, model: Any, data: Lexicon) -> dict[str, float]:
        judged, _, cosines = self._best(model, data)
        return as_validation(_by_kind(judged, cosines, [TUNING_GROUP]))

    def _best(self, model: Any, data: Lexicon) -> tuple[Judged, float | str, np.ndarray]:
        judged = Judged(data.bigrams(), data, 0)
        cosines = {key: judged.cosines(embed) for key, embed in self.embedders(model, data).items()}
        best = chosen(cosines, lambda key: _by_kind(judged, cosines[key], [TUNING_GROUP])["average"])
        return judged, best, cosines[best]


def _by_kind(judged: Judged, cosines: np.ndarray, groups: Collection[int]) -> dict[str, float]:
    scores = {kind: judged.spearman(cosines, groups, [kind]) for kind in BIGRAM_KINDS.values()}
    return scores | {"average": float(np.mean(list(scores.values())))}


class SimLex(CosineTask):
    """Multilingual SimLex-999 in both of the dataset's languages, by word class (Rotman et al. 2018).

    Each half of the pairs chooses the weighting with which the other is scored, and the two scores are averaged.
    """

    cli_name = "simlex"
    needs = Lexicon
    dataset = "mulberry"
    headline = ("??_all",)
    config = {"defaults": [{"/tuned_as": "word_retrieval"}], "dataset": {"without_simlex": True}}

    def check_data(self, data: Lexicon) -> None:
        super().check_data(data)
        if not data.without_simlex:
            raise CorrNetLabError("SimLex words must stay out of training. Use dataset.without_simlex=true.")
        for view, language in enumerate(data.languages):
            data.vectors(view, words_in(simlex(language)))

    def grade(self, model: Any, data: Lexicon) -> Outcome:
        choices, weightings, resampled = self.embedders(model, data), {}, {}
        metrics: dict[str, float] = {}
        for view, language in enumerate(data.languages[: model.n_encoded]):
            judged = Judged(simlex(language), data, view)
            scores, weightings[language], resampled[f"{language}_all"] = _swapping_halves(judged, choices)
            metrics |= {f"{language}_{name}": value for name, value in scores.items()}
        metrics["all"] = float(np.mean([metrics[name] for name in resampled]))
        resampled["all"] = np.mean(list(resampled.values()), axis=0)
        return Outcome(metrics, chosen={"weighting": weightings}, resampled=resampled)


def _swapping_halves(
    judged: Judged, choices: dict[float | str, Embedder]
) -> tuple[dict[str, float], list[float | str], np.ndarray]:
    """The scores, the weighting that each half chose, and the resamples of the score on all pairs."""
    cosines = {key: judged.cosines(embed) for key, embed in choices.items()}

    def best_on(half: int) -> float | str:
        return chosen(cosines, lambda key: judged.spearman(cosines[key], [half], SIMLEX_KINDS))

    def on_other_halves(score: Callable[..., Any], kinds: Collection[str]) -> Any:
        return np.mean([score(cosines[key], [1 - half], kinds) for half, key in enumerate(weightings)], axis=0)

    weightings = [best_on(0), best_on(1)]
    groups = {kind: (kind,) for kind in SIMLEX_KINDS} | {"all": SIMLEX_KINDS}
    scores = {name: float(on_other_halves(judged.spearman, kinds)) for name, kinds in groups.items()}
    return scores | {"coverage": judged.coverage}, weightings, on_other_halves(judged.resampled, SIMLEX_KINDS)
