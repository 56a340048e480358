from typing import NoReturn

from corrnet_lab.data.documents.base import CrossLanguage
from corrnet_lab.data.documents.parallel import ParallelText, europarl_v7
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError


class Europarl(CrossLanguage):
    """The paper's parallel text without its documents: enough for word vectors."""

    max_words: int = setting(40_000)

    def own_text(self) -> ParallelText:
        return europarl_v7(self.language)

    def story_checksums(self, language: str) -> dict[str, str]:
        return {}

    def stories(self, language: str) -> NoReturn:
        raise CorrNetLabError("dataset=europarl has no documents. Use task=words, or dataset=reuters or wikinews.")
