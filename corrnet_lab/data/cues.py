"""Further words in a text's bags, which any model can then read."""

from typing import ClassVar

from corrnet_lab.data.dataset import Dataset
from corrnet_lab.declaring import setting
from corrnet_lab.text.corpus import Corpus


class WithCues(Dataset):
    optional: ClassVar[tuple[str, ...]] = ("stems", "lengths")

    stems: bool = setting(False, "Whether each word is joined by its first four and its first six letters.")
    lengths: bool = setting(False, "Whether each sentence or name is joined by words that tell its length.")

    def cued(self, corpus: Corpus) -> Corpus:
        corpus = corpus.with_stems() if self.stems else corpus
        return corpus.with_lengths() if self.lengths else corpus
