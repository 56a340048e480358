"""No model or classifier learns from a near copy of one of the stand-in's test documents."""

import numpy as np
import pytest
from texts import write, write_europarl

from corrnet_lab.data.documents import labelled
from corrnet_lab.data.documents.labelled import Stories, Story
from corrnet_lab.data.documents.wikinews import TOPICS, Wikinews
from corrnet_lab.data.sources import Source


def texts(n_texts, seed):
    """Thirty rare words each, and ten that all texts have."""
    words = np.random.default_rng(seed).integers(100_000, size=(n_texts, 30))
    return [" ".join([*(f"w{number}" for number in row), *"abcdefghij"]) for row in words]


def reworded(text, n_words):
    return " ".join([*(f"not{word}" for word in text.split()[:n_words]), *text.split()[n_words:]])


def test_near_copies_leave_the_pool_whatever_their_label_and_all_else_stays(monkeypatch):
    monkeypatch.setattr("corrnet_lab.numerics.blocks.block_rows", lambda n_columns: 7)
    test, others = ([Story(text, "sport") for text in texts(20, seed)] for seed in (0, 1))
    copies = [Story(reworded(test[n].text, 2), label) for n, label in enumerate(["sport", "economy", None])]
    kept = [*others, Story(reworded(test[3].text, 15), "sport"), Story(reworded(others[0].text, 1), "sport")]
    assert Stories([copies[0], *kept, *copies[1:]], test).without_near_copies() == Stories(kept, test)


def test_no_near_copy_is_left_under_the_idf_of_the_stories_that_remain():
    """While many reports share a template, its words weigh little, and hide a report that has a few more of its own."""
    template, *others = (Story(text, "sport") for text in texts(100, 0))
    reports = [Story(f"{template.text} score{n}", "sport") for n in range(60)]
    hidden = Story(f"{template.text} with five words of note", "sport")
    assert labelled._nearest_cosines([hidden, *reports, *others], [template])[0] < 0.8
    assert Stories([hidden, *reports, *others], [template]).without_near_copies().pool == others


def test_a_published_split_keeps_its_near_copies():
    (text,) = texts(1, 0)
    published = Stories.published([[Story(reworded(text, 1), "sport")]], [Story(text, "sport")])
    assert len(published.without_near_copies().pool) == 1


@pytest.mark.parametrize("language", ["de", "fr", "es"])
def test_wikinews_has_none_among_its_training_validation_or_monolingual_documents(data_folder, monkeypatch, language):
    originals = texts(40, 0)

    def fetch(source):
        topics = TOPICS[source.name.split()[-1]] * 10 + ["Weather"] * 40
        lines = {"texts": originals + [reworded(text, 2) for text in originals], "topics": topics}
        return [write(data_folder / name, "\n".join(each)) for name, each in lines.items()]

    monkeypatch.setattr(Source, "fetch", fetch)
    write_europarl(data_folder, [language])
    parallel = [str(data_folder / f"europarl/europarl-v7.{language}-en.{each}") for each in ("en", language)]
    data = Wikinews(language, monolingual=True, parallel=parallel).load()
    for each, unpaired in zip(data.languages, data.unpaired, strict=True):
        documents = data.documents(each)
        assert (len(documents.test_labels), len(documents.pool_labels), unpaired.shape[0]) == (12, 56, 56)
        assert (documents.pool_labels >= 0).sum() == 28
