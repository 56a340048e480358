import itertools
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import f1_score
from texts import write

from corrnet_lab import CCA, CorrNet, CorrNetLabError
from corrnet_lab.data.transliteration.files import read_labelled_pairs, read_names
from corrnet_lab.data.transliteration.news import NEWS
from corrnet_lab.data.transliteration.pairs import with_look_alikes
from corrnet_lab.data.transliteration.wikititles import WikiTitles
from corrnet_lab.tasks.transliteration import Transliteration, best_threshold

SYLLABLES = {"ka": "क", "ma": "म", "ri": "रि", "tu": "तु", "so": "सो", "ne": "ने", "bi": "बि"}
TABLE = "ram\tराम\t1\nno\tनो\t1\nnan\tराम\t0\nram\tराम\t1\n"
PAIRS = [(("ram", "राम"), True), (("no", "नो"), True), (("nan", "राम"), False), (("ram", "राम"), True)]


def corpus_xml(names):
    body = "".join(
        f'<Name ID="1">\r\n<SourceName>{source}</SourceName>'
        + "".join(f'<TargetName ID="1">{target}</TargetName>' for target in targets)
        + "</Name>\r\n"
        for source, *targets in names
    )
    return f'\ufeff<?xml version="1.0" encoding="UTF-8"?><TransliterationCorpus>{body}</TransliterationCorpus>'


def test_names_pair_word_by_word_once_each(tmp_path):
    names = [("RAM D'Sa", "राम डीसा", "रामडीसा"), ("Ram", "रा\u200dम", "रम"), ("सीता", "Sita")]
    path = write(tmp_path / "names.xml", corpus_xml(names))
    assert read_names(path) == [("ram", "राम"), ("dsa", "डीसा"), ("ram", "रम"), ("sita", "सीता")]
    for text, message in [("<a/>", "has no <Name>"), ("<a>", "not well-formed")]:
        with pytest.raises(CorrNetLabError, match=message):
            read_names(write(path, text))


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        TABLE.upper().replace("\t", ";"),
        TABLE.replace("\t", " "),
        TABLE.replace("\t", " , ").replace("1", "TRUE").replace("0", "FALSE"),
        "\ufeff" + TABLE.replace("\n", "\r\n\r\n"),
        "Mining test 2010\n\nEnglish,Hindi,Label\n" + TABLE.replace("\t", ",") + ",,\n",
        "".join("\t".join(line.split()[::-1]) + "\n" for line in TABLE.splitlines()),
        TABLE.encode("utf-16"),
        "```\n" + TABLE.replace("\n", "\tchecked twice\n") + "```\n",
    ],
    ids=[
        "clean",
        "case and semicolons",
        "spaces",
        "booleans",
        "windows",
        "title and header",
        "reversed",
        "UTF-16",
        "remarks",
    ],
)
def test_labelled_pairs_are_read_however_they_were_saved(tmp_path, text):
    assert read_labelled_pairs(write(tmp_path / "pairs [1].tsv", text)) == PAIRS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TABLE + "ram\tराम\t2\n", r"line 5, has \['ram', 'राम', '2'\]"),
        ("ram\tराम\n" + TABLE, r"line 1, has \['ram', 'राम'\]"),
        ("ram\t???\t1\n" + TABLE, r"line 1, has \['ram', '\?\?\?', '1'\]"),
        (TABLE.replace("1", "0"), "no true pair"),
        (TABLE.encode()[:-5] + b"\t1\n", "UTF-8"),
        ("sita ram\tसीता राम\t1\n" + TABLE, "line 1"),
    ],
)
def test_a_bad_row_is_quoted(tmp_path, text, message):
    with pytest.raises(CorrNetLabError, match=message):
        read_labelled_pairs(write(tmp_path / "pairs.tsv", text))


def test_look_alikes_are_the_closest_words_that_are_surely_others():
    words = ["abcd", "abcx", "abxx", "abyy", "axxx", "ayyy", "azzz", "zzzz"]
    true = [((word, word.upper()), True) for word in words]
    made = with_look_alikes([*true, true[0], (("abcd", "NO"), False)], attested={("abcd", "ABYY")})
    assert made[:5] == [true[0], *((("abcd", other), False) for other in ("ABXX", "AXXX", "AYYY", "AZZZ"))]
    assert len(made) == 5 * len(words)


@given(st.lists(st.tuples(st.integers(-5, 5), st.booleans()), min_size=1, max_size=10))
def test_the_threshold_has_the_best_f1_of_any(scored):
    scores, labels = map(np.array, zip(*scored, (0, True), strict=True))
    threshold, f1 = best_threshold(scores, labels)
    assert f1 == pytest.approx(f1_score(labels, scores >= threshold))
    assert f1 == pytest.approx(max(f1_score(labels, scores >= each) for each in set(scores)))


@pytest.fixture
def news(data_folder):
    """The paper's three files, for names that are spelt syllable by syllable."""
    spelt = [("".join(parts), "".join(map(SYLLABLES.get, parts))) for parts in itertools.product(SYLLABLES, repeat=3)]
    names = [spelt[index] for index in np.random.default_rng(0).permutation(len(spelt))]
    write(data_folder / "news/train.xml", corpus_xml(names[:260]))
    write(data_folder / "news/seed.xml", corpus_xml(names[260:300]))
    rows = [(names[row][0], names[row - shift][1], int(shift == 0)) for row in range(303, 343) for shift in range(3)]
    write(data_folder / "news/test.tsv", "".join("{}\t{}\t{}\n".format(*row) for row in rows))
    return NEWS("news/train.xml", "news/seed.xml", "news/test.tsv")


def test_pairs_are_graded_by_pearsons_correlation_at_a_threshold_that_the_test_cannot_move(news):
    data = news.load()
    model, test = CCA(10).fit(data.train.views), data.mining.test
    metrics = Transliteration().evaluate(model, data)
    chosen = stats.pearsonr(*model.transform(test.views), axis=1).statistic >= metrics["threshold"]
    assert metrics["precision"] == pytest.approx(100 * test.labels[chosen].mean())
    assert metrics["recall"] == pytest.approx(100 * chosen[test.labels].mean())
    assert metrics["f1"] > 90
    test.labels[:] = ~test.labels
    assert Transliteration().evaluate(model, data)["threshold"] == metrics["threshold"]
    with pytest.raises(CorrNetLabError, match="needs its own"):
        NEWS(news.train, news.test, news.test).load()


@pytest.mark.usefixtures("news")
def test_the_papers_data_is_compared_with_the_published_table(cli):
    assert cli("-m", "experiment=table11", "dataset=news", "seed=0", "workers=1")[0] == 0
    table = pd.read_csv("results/table11.csv")
    assert (set(table["data"]), set(table["row"])) == (
        {"paper"},
        {"CCA", "KCCA", "MAE", "CorrNet", "CorrNetPlus (ours)"},
    )
    assert re.search(r"Published values matched: \d of 4\.", Path("results/table11.md").read_text("utf-8"))


@pytest.mark.usefixtures("real_transliterations")
def test_the_real_stand_in_has_its_known_size_shares_no_word_and_can_be_learnt():
    data = WikiTitles().load()
    parts = [data.mining.test, data.mining.tuning, data.look_alikes.test, data.look_alikes.tuning]
    assert [(len(part.labels), part.labels.sum()) for part in parts] == [
        (4766, 991),
        (4055, 745),
        (4135, 827),
        (3405, 681),
    ]
    assert data.train.views[0].shape[0] == 13_323

    def words(corpus):
        return {tuple(corpus.words[token] for token in part) for part in np.split(corpus.tokens, corpus.starts[1:-1])}

    for view, corpus in enumerate(data.train.views):
        assert words(corpus).isdisjoint(set().union(*(words(part.views[view]) for part in parts)))
    model = CorrNet(epochs=3, compile=False, random_state=0).fit(data.train.views)
    assert Transliteration().evaluate(model, data)["f1"] > 95
