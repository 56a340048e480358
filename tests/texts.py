"""Two invented languages with four topics, and files of them in the formats that users hold."""

import numpy as np

from corrnet_lab import Corpus

TOPICS = ["CCAT", "ECAT", "GCAT", "MCAT"]
NAMES = {"en": "english", "de": "german", "fr": "french", "es": "spanish"}
WORDS_PER_TOPIC = 8


def word(language, topic, number):
    """Words with the same topic and number translate each other. Topic 4 is that of words that go with any."""
    return f"{language}{'ü' * (language != 'en')}{topic}x{number}"


def sentences(language, n_sentences, seed=0, length=7):
    """Each sentence with its topic, which changes every fifth one. A seed gives the same meanings in every language."""
    random = np.random.default_rng(seed)
    topics = np.arange(n_sentences) // 5 % 4
    drawn = np.where(random.random((n_sentences, length)) < 0.7, topics[:, None], 4)
    numbers = random.integers(WORDS_PER_TOPIC, size=drawn.shape)
    rows = (zip(*row, strict=True) for row in zip(drawn, numbers, strict=True))
    return [(" ".join(word(language, *each) for each in row), topic) for row, topic in zip(rows, topics, strict=True)]


def parallel(n_sentences=400, seed=0):
    return [Corpus.from_texts(text for text, _ in sentences(name, n_sentences, seed)) for name in ("en", "de")]


def word_model_outputs(model):
    """What a model of `parallel()` makes of two fixed sentences, as arrays."""
    views = [Corpus.from_texts(["en0x1 en4x2 unknown"]), Corpus.from_texts(["deü3x7 deü1x1 deü1x1"])]
    if model.has_word_vectors:
        return dict(zip(["code_x", "code_y"], model.transform(views), strict=True))
    return {"gloss": np.array(list(" ".join(model.translate(views[0], 0).words).encode()))}


def stories(language, n_stories, seed=0):
    seed = [seed, list(NAMES).index(language), 1]
    return [(text, TOPICS[topic]) for text, topic in sentences(language, n_stories, seed, length=12)]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def newsml(text, topics, encoding="utf-8"):
    headline, _, body = text.partition(" ")
    codes = "".join(f'<code code="{topic}"><editdetail/></code>' for topic in [*topics, "C15"])
    return f"""<?xml version="1.0" encoding="{encoding}" ?>
<newsitem itemid="1" id="root" date="1996-08-20" xml:lang="en"><title>USA: ignored</title>
<headline>{headline}</headline><dateline>ignored</dateline><text><p>{body}</p><p/></text>
<metadata><codes class="bip:countries:1.0"><code code="MCAT"/></codes><codes class="bip:topics:1.0">{codes}</codes>
</metadata></newsitem>""".encode(encoding)


def write_europarl(folder, languages=("de",)):
    for foreign in languages:
        for language in ("en", foreign):
            text = "".join(text + " .\n" for text, _ in sentences(language, 400))
            write(folder / f"europarl/europarl-v7.{foreign}-en.{language}", text)


def write_reuters(folder, languages=("de",), n_stories=160):
    write_europarl(folder, languages)
    for language in ("en", *languages):
        inside = "rcv1/19960820" if language == "en" else f"RCV2_Multilingual_Corpus/{NAMES[language]}/FDG1"
        for number, (text, topic) in enumerate(stories(language, n_stories)):
            write(folder / "reuters" / inside / f"{number}newsML.xml", newsml(text, [topic], "iso-8859-1"))
