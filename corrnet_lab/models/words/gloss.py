from dataclasses import replace
from typing import NoReturn

import numpy as np
from sklearn.utils.validation import check_is_fitted

from corrnet_lab import checks
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.base import FitInput, settings
from corrnet_lab.models.words.base import WordModel
from corrnet_lab.text.alignment import translation_table
from corrnet_lab.text.corpus import Corpus


@settings
class WordGloss(WordModel):
    """Replaces each word by its likeliest translation under IBM Model 1 (Brown et al. 1993).

    It stands in for a machine translation system, and is far weaker than one.

    Args:
        n_rounds: Rounds of expectation maximisation.
        min_count: Rarer words soak up the probability of their neighbours, so they are copied like unknown ones.
    """

    has_word_vectors = False

    n_rounds: int = 5
    min_count: int = 3

    def check_params(self) -> None:
        checks.integer("n_rounds", self.n_rounds, 1)
        checks.integer("min_count", self.min_count, 1)

    def translate(self, corpus: Corpus, view: int) -> Corpus:
        """`corpus`, which is in the language of `view`, word by word in the other language."""
        check_is_fitted(self)
        checks.one_of("view", view, 0, 1)
        index: dict[str, int] = {}
        glosses = dict(self.glosses_[view])
        columns = [index.setdefault(glosses.get(word, word), len(index)) for word in corpus.words]
        return replace(corpus, words=list(index), tokens=np.array(columns, np.int32)[corpus.tokens])

    def _fit(self, data: FitInput) -> None:
        first, second = self._corpora(data)
        self.glosses_ = [self._glosses(first, second), self._glosses(second, first)]

    def _glosses(self, source: Corpus, target: Corpus) -> list[list[str]]:
        table = translation_table(source, target, self.n_rounds)[:-1]
        common = np.bincount(source.tokens, minlength=len(source.words)) >= self.min_count
        best = table.argmax(axis=1)
        return [[source.words[word], target.words[best[word]]] for word in np.flatnonzero(common & (table.sum(1) > 0))]

    def _word_matrix(self, view: int) -> NoReturn:
        raise CorrNetLabError("WordGloss has no shared space to transform into. Use its translate method.")
