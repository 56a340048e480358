from dataclasses import replace
from typing import NoReturn

import numpy as np
from sklearn.utils.validation import check_is_fitted

from corrnet_lab import checks
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.base import FitInput
from corrnet_lab.models.words.base import WordModel
from corrnet_lab.text.alignment import translation_table
from corrnet_lab.text.corpus import Corpus


class WordGloss(WordModel):
    """Replaces each word by its likeliest translation under IBM Model 1 (Brown et al. 1993).

    It stands in for a machine translation system, and is far weaker than one.
    """

    cli_name = "gloss"
    positional = ("n_rounds", "min_count")
    deterministic = True
    has_word_vectors = False
    translates = True

    n_rounds: int = setting(5, "Rounds of expectation maximisation.", checks.integer(1), search=(2, 10))
    min_count: int = setting(
        3, "Rarer words, which soak up their neighbours' probability, are copied.", checks.integer(1), search=(1, 10)
    )

    def translate(self, corpus: Corpus, view: int) -> Corpus:
        """`corpus`, which is in the language of `view`, word by word in the other language."""
        check_is_fitted(self)
        checks.one_of(0, 1).require("view", view)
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
