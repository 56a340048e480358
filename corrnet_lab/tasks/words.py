from collections.abc import Sequence
from typing import Any

from corrnet_lab import checks
from corrnet_lab.data.documents.base import Bilingual
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.base import MultiViewModel
from corrnet_lab.tasks.base import Outcome, Task
from corrnet_lab.text.tokens import words_of


class Words(Task):
    """The words nearest to each query in both languages (Chandar et al. 2016, Table 9), and all word vectors.

    The queries are in `source`. The vectors go to the run's folder, in word2vec's text format.
    """

    needs = Bilingual
    dataset = "wikinews"
    config = {"defaults": [{"/direction": "en_de"}]}

    source: str = setting("en", "The language of the queries.", config="${direction.source}")
    queries: Sequence[str] = setting((), "The words to look up.")
    n_words: int = setting(8, "The neighbours to give for each.", checks.integer(1))

    def __post_init__(self) -> None:
        super().__post_init__()
        # The command line turns a query such as 1999 into a number.
        queries = self.queries if isinstance(self.queries, list | tuple) else [self.queries]
        if None in queries:
            raise CorrNetLabError("A query is null, which the command line reads as no value. Quote it: 'null'.")
        self.queries = [" ".join(words_of(str(query))) or str(query) for query in queries]

    def check(self, model: MultiViewModel) -> None:
        if not model.has_word_vectors:
            raise CorrNetLabError(f"{type(model).__name__} has no word vectors. Use model=corrnet or model=cl_lsi.")

    def check_data(self, data: Bilingual) -> None:
        super().check_data(data)
        checks.one_of(*data.languages).require("source", self.source)
        words = data.train.views[data.languages.index(self.source)].words
        if unknown := [query for query in self.queries if query not in words]:
            raise CorrNetLabError(
                f"The query {unknown[0]!r} is not among the {len(words):,} words of the vocabulary for "
                f"{self.source!r}. Change task.queries, or the direction for a query in the other language."
            )

    def evaluate(self, model: Any, data: Bilingual) -> dict[str, float]:
        return {f"words_{name}": len(view.words) for name, view in zip(data.languages, data.train.views, strict=True)}

    def grade(self, model: Any, data: Bilingual) -> Outcome:
        vectors = dict(zip(data.languages, model.word_vectors(), strict=True))

        def nearest(query: str) -> dict[str, list[str]]:
            return {name: each.nearest(vectors[self.source][query], self.n_words) for name, each in vectors.items()}

        return Outcome(self.evaluate(model, data), {"nearest": {query: nearest(query) for query in self.queries}})

    def files(self, model: Any, data: Bilingual) -> dict[str, str]:
        vectors = zip(data.languages, model.word_vectors(), strict=True)
        return {f"vectors_{language}.txt": each.word2vec_text() for language, each in vectors}


class TestDocuments(Task):
    """Writes each language's test documents, one to a line, for the user's own translation system."""

    needs = Bilingual
    dataset = "wikinews"
    config = {"defaults": [{"/direction": "en_de"}, {"override /model": "raw"}]}

    def evaluate(self, model: Any, data: Bilingual) -> dict[str, float]:
        return {f"documents_{language}": len(data.documents(language).test_labels) for language in data.languages}

    def files(self, model: Any, data: Bilingual) -> dict[str, str]:
        return {f"{name}.txt": "".join(text + "\n" for text in data.test_texts(name)) for name in data.languages}
