import html
import re
from typing import ClassVar

from corrnet_lab.data.documents.base import CrossLanguage
from corrnet_lab.data.documents.labelled import Stories, Story
from corrnet_lab.data.documents.parallel import OpenText, ParallelText
from corrnet_lab.data.pinned import pinned
from corrnet_lab.data.reading import read_lines
from corrnet_lab.data.sources import Source
from corrnet_lab.text.tokens import words_of

# Each edition's names for the four classes.
TOPICS = {
    "en": ["Politics and conflicts", "Economy and business", "Sports", "Science and technology"],
    "de": ["Themenportal Politik", "Themenportal Wirtschaft", "Themenportal Sport", "Themenportal Wissenschaft"],
    "fr": ["Politique et conflits", "Économie", "Sport", "Science et technologie"],
    "es": ["Política", "Economía y Negocios", "Deportes", "Ciencia y tecnología"],
}
MIN_WORDS = 5
# Category links spell out the label, and headings lead into lists of them. Nothing after either is article text.
_END_OF_ARTICLE = re.compile(r"==|(?:category|kategorie|catégorie|categor[ií]a|portal|portail):", re.IGNORECASE)
_TAG = re.compile(r"<[^>]*>")


class Wikinews(CrossLanguage):
    """The open stand-in for Reuters: openings of Wikinews articles, from MewsC-16 (Nishikawa et al. 2022)."""

    classes: ClassVar[list[str]] = ["politics", "economy", "sport", "science"]

    def own_text(self) -> ParallelText:
        return OpenText(self.language)

    def story_checksums(self, language: str) -> dict[str, str]:
        return {(source := _source(language)).name: source.digest}

    def story_sources(self, language: str) -> list[Source]:
        return [_source(language)]

    def stories(self, language: str) -> Stories:
        texts, topics = map(read_lines, _source(language).fetch())
        labels = dict(zip(TOPICS[language], self.classes, strict=True))
        stories = (Story(without_markup(text), labels.get(topic)) for text, topic in zip(texts, topics, strict=True))
        # Labelled stories come first, so that they are the ones that are kept of any duplicates.
        ordered = sorted(stories, key=lambda story: story.label is None)
        split = Stories.split(story for story in ordered if len(words_of(story.text)) >= MIN_WORDS)
        # Many reports, of matches above all, are written from a template.
        return split.without_near_copies()


def without_markup(text: str) -> str:
    return html.unescape(_TAG.sub(" ", _END_OF_ARTICLE.split(text, maxsplit=1)[0]))


def _source(language: str) -> Source:
    return pinned(f"Wikinews {language}", f"cldc/mewsc16/{language}_*")
