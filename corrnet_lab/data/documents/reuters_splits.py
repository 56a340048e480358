"""Two published selections of Reuters stories, as their holders have them."""

import ast
import re
from abc import abstractmethod
from pathlib import Path

from corrnet_lab.data.documents.labelled import Stories, Story
from corrnet_lab.data.documents.reuters import NAMES, TOPICS, UsersCopy
from corrnet_lab.data.reading import read_lines
from corrnet_lab.data.sources import sha256
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError

_MLDOC_LINE = re.compile(rf'"?(?P<topic>{"|".join(TOPICS)})"?[\s,;]+(?:"(?P<quoted>.+)"|(?P<text>.+))', re.IGNORECASE)


class _TextFiles(UsersCopy):
    @abstractmethod
    def files(self, language: str) -> dict[str, Path]:
        """All that `stories` reads, by a name that says what it is."""

    def file_checksums(self, language: str) -> dict[str, str]:
        return {name: sha256(path) for name, path in self.files(language).items()}


class KlementievFolders(_TextFiles):
    """The English and German split of Klementiev, Titov and Bhattarai (2012): one text file per story.

    `folder` has train/EN1000/C/ and the like for each size and class, and test/en/C/ and the like.
    """

    cli_name = "klementiev"
    foreign_languages = ("de",)

    folder: str = setting("rcv-from-binod")

    def files(self, language: str) -> dict[str, Path]:
        train, test = self._located("train"), self._located(f"test/{language}")
        sets = [path for path in train.iterdir() if re.fullmatch(rf"{language}\d+", path.name, re.IGNORECASE)]
        if not sets:
            raise CorrNetLabError(f"'{train}' has no training set such as {language.upper()}1000.")
        files: dict[str, Path] = {}
        for part in [*sorted(sets), test]:
            for topic in TOPICS:
                if not (paths := sorted(part.glob(f"{topic[0]}/[!.]*"))):
                    raise CorrNetLabError(f"There are no stories in '{part / topic[0]}'.")
                files |= {f"{'test' if part is test else part.name}/{topic}/{path.name}": path for path in paths}
        return files

    def stories(self, language: str) -> Stories:
        parts: dict[str, list[Story]] = {}
        for name, path in self.files(language).items():
            part, topic, _ = name.split("/")
            parts.setdefault(part, []).append(Story(" ".join(read_lines(path)), topic))
        test = parts.pop("test")
        return Stories.published(parts.values(), test)


class MLDoc(_TextFiles):
    """The files that MLDoc's script generates (Schwenk and Li 2018), such as german.train.1000 and german.test.

    Its classes are balanced, unlike the paper's, so its scores count as a stand-in's.
    """

    cli_name = "mldoc"

    folder: str = setting("mldoc")

    def files(self, language: str) -> dict[str, Path]:
        test, name = self._located(f"{NAMES[language]}.test"), NAMES[language]
        if not (sets := [path for path in test.parent.glob(f"{name}.train.*") if path.suffix[1:].isdigit()]):
            raise CorrNetLabError(f"'{test.parent}' has no training set such as {name}.train.1000.")
        return {path.name: path for path in [*sorted(sets), test]}

    def stories(self, language: str) -> Stories:
        *training_sets, test = map(read_mldoc, self.files(language).values())
        return Stories.published(training_sets, test)


def read_mldoc(path: Path) -> list[Story]:
    """Lines of a topic, a tab and the text, which MLDoc's script writes as a bytes literal under Python 3."""
    stories = []
    for number, line in enumerate(read_lines(path, newline=None), start=1):
        place = f"'{path}', line {number},"
        if match := _MLDOC_LINE.fullmatch(line.strip()):
            stories.append(
                Story(_decoded(match["text"] or match["quoted"].replace('""', '"'), place), match["topic"].upper())
            )
        elif line.strip():
            raise CorrNetLabError(f"{place} starts {line[:20]!r}. It needs one of {', '.join(TOPICS)}, and a text.")
    if not stories:
        raise CorrNetLabError(f"'{path}' has no stories.")
    if all("\t" in story.text for story in stories):
        raise CorrNetLabError(f"'{path}' has a third column. It needs only a topic, a tab and the text.")
    return stories


def _decoded(text: str, place: str) -> str:
    try:
        return ast.literal_eval(text).decode() if text.startswith(("b'", 'b"')) else text
    except (SyntaxError, ValueError, AttributeError) as error:
        raise CorrNetLabError(f"{place} has a bytes literal that is cut off or is not UTF-8.") from error
