"""Cosines of one language's codes against people's ratings, as Spearman's correlation times 100."""

from collections.abc import Collection
from typing import Any

import numpy as np
from scipy.stats import rankdata
from sklearn.preprocessing import normalize

from corrnet_lab.data.multimodal.kinds import Lexicon
from corrnet_lab.data.multimodal.ratings import BIGRAM_KINDS, Rating, bigram_ratings, simlex, words_in
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.numerics.columns import unit_correlations
from corrnet_lab.tasks.base import Outcome
from corrnet_lab.tasks.cosines import CosineTask, Embedder, embedders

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
        self._require(chosen := np.isin(self.groups, list(groups)) & np.isin(self.kinds, list(kinds)))
        ranks = (rankdata(values[chosen])[:, None] for values in (cosines, self.scores))
        return float(100 * unit_correlations(*ranks)[0])

    def _require(self, chosen: np.ndarray) -> None:
        if chosen.sum() < MIN_RATINGS:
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
        judged = Judged(bigram_ratings(), data, 0)
        cosines = {key: judged.cosines(embed) for key, embed in embedders(model, data).items()}

        def scores(key: float | str, prefix: str, groups: list[int]) -> dict[str, float]:
            by_kind = {prefix + kind: judged.spearman(cosines[key], groups, [kind]) for kind in BIGRAM_KINDS.values()}
            return by_kind | {f"{prefix}average": float(np.mean(list(by_kind.values())))}

        best = max(cosines, key=lambda key: scores(key, "", [0])["average"])
        metrics = scores(best, "", [1, 2]) | scores(best, "val_", [0]) | scores(best, "all_", [0, 1, 2])
        return Outcome(metrics | {"coverage": judged.coverage}, chosen={"weighting": best})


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
        choices, chosen = embedders(model, data), {}
        metrics: dict[str, float] = {}
        for view, language in enumerate(data.languages[: model.n_encoded]):
            judged = Judged(simlex(language), data, view)
            scores, chosen[language] = _swapping_halves(judged, choices)
            metrics |= {f"{language}_{name}": value for name, value in scores.items()}
        return Outcome(metrics, chosen={"weighting": chosen})


def _swapping_halves(
    judged: Judged, choices: dict[float | str, Embedder]
) -> tuple[dict[str, float], list[float | str]]:
    cosines = {key: judged.cosines(embed) for key, embed in choices.items()}

    def best_on(half: int) -> float | str:
        return max(cosines, key=lambda key: judged.spearman(cosines[key], [half], SIMLEX_KINDS))

    chosen = [best_on(0), best_on(1)]
    scores = {
        name: float(np.mean([judged.spearman(cosines[key], [1 - half], kinds) for half, key in enumerate(chosen)]))
        for name, kinds in ({kind: (kind,) for kind in SIMLEX_KINDS} | {"all": SIMLEX_KINDS}).items()
    }
    return scores | {"coverage": judged.coverage}, chosen
