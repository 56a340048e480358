"""`task=apply` and the embedding files have one row for each row of the input."""

import logging
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from saved import ID, N_ROWS, A, B, both, save, table
from texts import sentences

from corrnet_lab import CCA, Corpus, CorrNet, CorrNetLabError, read_views
from corrnet_lab.analysis.files import Files
from corrnet_lab.tasks.apply import Apply
from corrnet_lab.tasks.embedding_files import write_embedding

NEW = table("a", seed=1)[:6]


def fitted(views=(A, B), **options):
    return CCA(n_components=2).fit(list(views), **options)


def applied(model, path, task=None, **settings):
    data = Files([path, None], **settings).load()
    with data.naming_views():
        outcome = (task or Apply(reconstruct=model.has_own_decoders)).perform(
            SimpleNamespace(model=model, data=data, folder=Path(), note_fit=lambda *_: None)
        )
    return [pd.read_csv(name, index_col=0) for name in outcome.files]


def assert_rows(written, ids, values):
    assert written.index.tolist() == list(ids)
    np.testing.assert_allclose(written, values, atol=1e-5)


@pytest.mark.parametrize("impute", [None, "mean"])
@pytest.mark.parametrize("mark", ["", "NA"])
@pytest.mark.parametrize("row", [0, 2, 5])
@pytest.mark.parametrize("header", [True, False])
def test_a_row_with_no_value_keeps_its_place(row, mark, impute, header):
    model, new = fitted(impute=impute), NEW.drop(NEW.index[row]).reindex(NEW.index)
    expected = model.transform_view(new.fillna(A.mean()), 0)
    expected[row] = expected[row] if impute else np.nan
    (written,) = applied(model, save("new.csv", new, index=False, header=header, na_rep=mark))
    assert_rows(written, range(1, 7), expected)
    assert_rows(applied(model, save("new.csv", new, na_rep=mark), **ID)[0], NEW.index, expected)


def test_blank_rows_are_skipped_on_request():
    new = save("new.csv", NEW.to_csv(index=False).replace("\n", "\n,,,\n", 3))
    assert_rows(applied(model := fitted(), new, empty_rows="skip")[0], range(1, 7), model.transform_view(NEW, 0))


def test_rows_below_a_total_keep_their_numbers_and_the_notes_come_first(caplog):
    model, new = fitted([first := table("a", mean=9), B]), table("a", seed=1, mean=9)
    path = save("new.csv", pd.concat([new.sum().to_frame().T, new])[list(first)], index=False)
    with caplog.at_level(logging.INFO):
        assert_rows(applied(model, path)[0], range(2, N_ROWS + 2), model.transform_view(new, 0))
    assert "1 row of totals" in caplog.messages[0]


def test_the_embedding_of_a_whole_table_has_its_rows_with_no_value():
    paired = read_views(both(first := A.drop("s003").reindex(A.index), B.rename_axis("who")), id_column=["id", "who"])
    model = fitted(paired)
    for view, (frame, name) in enumerate([(first, "id"), (B, "who")]):
        path = write_embedding(model, paired.tables[view], view, "x", paired.settings, Path())
        expected = np.where(frame.isna().to_numpy()[:, :1], np.nan, model.transform_view(frame.fillna(0), view))
        assert_rows(pd.read_csv(path, index_col=name), A.index, expected)


def test_a_view_is_rebuilt_row_for_row_and_only_by_a_decoder_that_was_trained():
    path = save("new.csv", NEW.drop("s001").reindex(NEW.index))
    _, rebuilt = applied(CorrNet(n_components=2, epochs=1).fit([A, B]), path, **ID)
    assert (list(rebuilt), rebuilt.isna().all(axis=1).tolist()) == (list(B), [False, True, False, False, False, False])
    assert len(applied(CorrNet(n_components=2, epochs=1, terms=["L4"]).fit([A, B]), path, **ID)) == 1


def test_numbers_that_may_be_a_header_are_refused_if_the_model_has_no_names():
    model = fitted([A.to_numpy(), B.to_numpy()])
    path = save("new.csv", "0,1,2,4\n" + NEW.to_csv(index=False, header=False))
    with pytest.raises(CorrNetLabError, match=r"set dataset\.header=true; if they are an item, dataset\.header=false"):
        applied(model, path)
    assert [len(applied(model, path, header=header)[0]) for header in (True, False)] == [6, 7]
    assert len(applied(model, save("new.csv", pd.DataFrame(NEW.to_numpy()), index=False))[0]) == 6


def test_a_models_names_are_found_in_a_header_of_numbers():
    names = ["7157", "672", "5000", "12"]
    model = fitted([A.set_axis(names, axis=1), B])
    path = save("new.csv", NEW.set_axis(names, axis=1).iloc[:, ::-1], index=False)
    assert_rows(applied(model, path)[0], range(1, 7), model.transform_view(NEW.to_numpy(), 0))


def test_one_new_row_may_have_a_gap_and_new_samples_may_be_in_columns():
    model, new = fitted([A.to_numpy(), B.to_numpy()], impute="mean"), NEW[:1].assign(a2=np.nan)
    assert_rows(applied(model, save("new.csv", new, index=False))[0], [1], model.transform_view(new.to_numpy(), 0))
    assert_rows(applied(model := fitted(), save("new.csv", NEW.T))[0], NEW.index, model.transform_view(NEW, 0))


def test_other_units_are_refused_unless_the_user_means_it():
    new = table("a", seed=1, mean=9)
    model, path = fitted([table("a", mean=9), B]), save("new.csv", new.assign(a1=new["a1"] * 1000))
    with pytest.raises(CorrNetLabError, match=r"'a1' of 'new\.csv' .* other units.* task\.allow_unfamiliar=true"):
        applied(model, path, **ID)
    assert not list(Path().glob("embedding*"))
    assert len(applied(model, path, Apply(allow_unfamiliar=True), **ID)[0]) == N_ROWS


def test_another_language_is_refused_and_a_blank_line_keeps_its_row():
    texts = {language: [text for text, _ in sentences(language, 100)] for language in ("en", "de")}
    model = fitted(map(Corpus.from_texts, texts.values()))
    with pytest.raises(CorrNetLabError, match=r"'de\.txt'.* task\.allow_unfamiliar=true"):
        applied(model, save("de.txt", "\n".join(texts["de"])))
    lines = ["", *texts["en"][:3], "", texts["en"][3]]
    written = applied(model, save("en.txt", "\n".join(lines)))[0]
    assert_rows(written, range(1, 7), model.transform_view(Corpus.from_texts(lines), 0))
