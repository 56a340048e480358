"""Texts and pictures for an encoder, as people save them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from encoders import PIXELS, WORDS, draw_scenes, word_sum
from PIL import Image

from corrnet_lab import CorrNetLabError, encode, read_views

pytestmark = pytest.mark.usefixtures("encoded")


@pytest.fixture
def table(encoded):
    """In another order than the files, with commas, quotation marks and a last one that looks like a footer."""
    captions = pd.Series(draw_scenes("photos"), name="caption").rename_axis("file")[::-1]
    captions.iloc[[1, 2, 3, -1]] += [", and more", ' "so" called', "; früh", " Note: small"]
    return captions.reset_index()


def lines(text):
    return lambda table, path: Path(path).write_text(
        "".join(text.format(*row) + "\n" for row in table.to_numpy()), "utf-8"
    )


def below_a_title(table, path):
    Path(path).write_text(
        "Captions of 2020\n\n" + table.to_csv(index=False).replace("\n", "\n,\n", 3) + "\n\n", "utf-8"
    )


SAVED = {
    "plain.csv": lambda table, path: table.to_csv(path, index=False),
    "indexed.csv": lambda table, path: table.to_csv(path),
    "excel.csv": lambda table, path: table.to_csv(path, sep=";", index=False, encoding="cp1252", lineterminator="\r\n"),
    "wide.csv": lambda table, path: table.to_csv(path, sep="\t", index=False, encoding="utf-16"),
    "turned.csv": lambda table, path: table[["caption", "file"]].to_csv(path, index=False),
    "bare.csv": lambda table, path: table.to_csv(path, index=False, header=False),
    "upper.csv": lambda table, path: table.assign(file=table["file"].str.upper()).to_csv(path, index=False),
    "paths.csv": lambda table, path: table.assign(file="photos/" + table["file"]).to_csv(path, index=False),
    "scored.csv": lambda table, path: table.assign(score=0.5).to_csv(path, index=False),
    "packed.csv.gz": lambda table, path: table.to_csv(path, index=False),
    "title.csv": below_a_title,
    "flickr.txt": lambda table, path: table.to_csv(path, index=False),
    "tabs.txt": lines("{}#0\t{}"),
    "spaces.txt": lines("{} {}"),
    "bars.txt": lines("{}|{}"),
    "colons.txt": lines("{}: {}"),
    "windows.tsv": lines("C:\\images\\{}\t{}"),
    "here.tsv": lines("./photos/{}\t{}"),
    "book.xlsx": lambda table, path: table.to_excel(path, index=False, startrow=2),
    "frame.parquet": lambda table, path: table.to_parquet(path),
}


def assert_paired(views, table):
    ordered = table.sort_values("file")
    np.testing.assert_array_equal(views[0], encode([Path("photos", name) for name in ordered["file"]], PIXELS))
    np.testing.assert_array_equal(views[1], list(map(word_sum, ordered["caption"])))


@pytest.mark.parametrize("name", SAVED)
@pytest.mark.parametrize("id_column", [None, "File"])
def test_captions_find_their_pictures_however_they_are_saved(name, id_column, table):
    SAVED[name](table, name)
    assert_paired(read_views(["photos", name], encoders=[PIXELS, WORDS], id_column=id_column), table)


def test_a_caption_may_span_lines_or_open_a_quotation(table):
    table.loc[len(table) - 1, "caption"] = "first line\nsecond line"
    table.to_csv("a.csv", index=False)
    assert_paired(read_views(["photos", "a.csv"], encoders=[PIXELS, WORDS]), table)
    lines('{}\t"{}')(table[4:-1], "a.tsv")
    quoting = table[4:-1].assign(caption='"' + table["caption"])
    assert_paired(read_views(["photos", "a.tsv"], encoders=[PIXELS, WORDS]), quoting)


def test_ids_without_endings_pair_and_unnamed_ones_are_not_ignored(table):
    table.assign(file=table["file"].str.removesuffix(".png"), kind=["x", "y"] * 27).to_csv("a.csv", index=False)
    views = read_views(["photos", "a.csv"], encoders=[PIXELS, WORDS], id_column="file", labels="kind")
    assert_paired(views, table)
    assert (views.ids[0], views.labels[0]) == ("scene00.png", "y")
    with pytest.raises(CorrNetLabError, match=r"Name the one with the text, as a\.csv:COLUMN"):
        read_views(["photos", "a.csv"], encoders=[PIXELS, WORDS])
    with pytest.raises(CorrNetLabError, match="To join on that column"):
        read_views(["photos", "a.csv:caption"], encoders=[PIXELS, WORDS])


def test_lines_pair_by_position_unless_the_pictures_have_two_orders(table, encoded):
    lines("{1}")(table[::-1], "a.txt")
    Path("photos/Thumbs.db").touch()
    Path("photos/._scene00.png").touch()
    assert_paired(views := read_views(["photos", "a.txt"], encoders=[PIXELS, WORDS]), table)
    assert "Left out of 'photos': 1 file of no picture format ('Thumbs.db')." in views.notes
    for path in Path("photos").glob("scene0?.png"):
        path.rename(path.with_name(path.name.replace("0", "", 1)))
    with pytest.raises(CorrNetLabError, match=r"sort 'scene2\.png' and 'scene10\.png' differently"):
        read_views(["photos", "a.txt"], encoders=[PIXELS, WORDS])
    again = read_views(["photos", "a.txt"], encoders=[PIXELS, WORDS], pairing="position")
    np.testing.assert_array_equal(again[0], views[0])


@pytest.mark.parametrize("line", ["{0:.7} {1}", "{0:.7},{1}"])
def test_lines_that_begin_with_ids_in_another_order_do_not_pair_by_position(line, table):
    lines(line)(table, "a.txt")
    lines(line)(table[::-1], "b.txt")
    for files, first in ((["photos", "a.txt"], PIXELS), (["b.txt", "a.txt"], WORDS)):
        with pytest.raises(CorrNetLabError, match="Item 1 is 'scene00"):
            read_views(files, encoders=[first, WORDS])


def test_a_number_may_name_a_picture_in_captions_and_in_labels(table):
    numbered = table.assign(file=range(53, -1, -1))
    numbered.to_csv("a.csv", index=False)
    with pytest.raises(CorrNetLabError, match="To join on that column"):
        read_views(["photos", "a.csv"], encoders=[PIXELS, WORDS])
    assert_paired(read_views(["photos", "a.csv"], encoders=[PIXELS, WORDS], id_column="file"), table)
    lines("{1}")(table[::-1], "a.txt")
    for ids, header in ((numbered["file"], True), (table["file"].str[:7], True), (table["file"].str[:7], False)):
        pd.DataFrame({"file": ids, "colour": table["caption"].str.split().str[1]}).to_csv(
            "l.csv", index=False, header=header
        )
        assert read_views(["photos", "a.txt"], encoders=[PIXELS, WORDS], labels="l.csv").labels[0] == "red"


def test_the_captions_of_one_picture_become_one_text(table):
    pd.concat([table, table.assign(caption="again")]).to_csv("a.csv", index=False)
    views = read_views(["photos", "a.csv"], encoders=[PIXELS, WORDS])
    assert_paired(views, table.assign(caption=table["caption"] + " again"))


def test_two_folders_pair_by_name_whatever_the_format_or_else_by_position_if_asked(table):
    Path("other").mkdir()
    for name in table["file"][1:]:
        Image.open(Path("photos", name)).save(Path("other", name).with_suffix(".bmp"))
    np.testing.assert_array_equal(*read_views(["photos", "other"], encoders=[PIXELS, PIXELS]))
    Path("photos", table["file"][0]).unlink()
    for path in list(Path("other").iterdir()):
        path.rename(path.with_name(f"mask_{path.name}"))
    np.testing.assert_array_equal(*read_views(["photos", "other"], encoders=[PIXELS, PIXELS], pairing="position"))


@pytest.mark.parametrize("name", ["a.csv", "a.tsv"])
@pytest.mark.parametrize("ending", ["", ", and more"])
def test_one_column_keeps_its_commas(name, ending, table):
    table = table[4:].assign(caption=table["caption"] + ending)
    for path in sorted(Path("photos").iterdir())[-4:]:
        path.unlink()
    Path(name).write_text("\n".join(["caption", *table["caption"][::-1]]))
    assert_paired(read_views(["photos", name], encoders=[PIXELS, WORDS]), table)


def test_a_word_may_stand_in_both_columns_and_a_list_of_words_may_have_no_header():
    words = pd.DataFrame({"en": ["gift", "poison", *"abcdefghij"], "de": ["geschenk", "gift", *"klmnopqrst"]})
    words.to_csv("a.csv", index=False)
    assert len(read_views(["a.csv:en", "a.csv:de"], encoders=[WORDS, WORDS]).ids) == 12
    words["de"].to_csv("b.csv", index=False, header=False)
    with pytest.raises(CorrNetLabError, match="starts with 'geschenk'"):
        read_views(["a.csv:en", "b.csv"], encoders=[WORDS, WORDS])


def test_two_columns_of_one_table_and_rows_without_text(table):
    other = table["caption"].str.upper().mask(table.index == 5)
    pd.DataFrame({"en": table["caption"], "de": other}).to_csv("a.csv", index=False, na_rep="NA")
    views = read_views(["a.csv:en", "a.csv:DE"], encoders=[WORDS, WORDS])
    np.testing.assert_array_equal(views[1], list(map(word_sum, other.dropna())))
    np.testing.assert_array_equal(views[0], list(map(word_sum, table["caption"].drop(5))))


def test_a_blank_line_in_parallel_text_shifts_nothing(table):
    lines("{1}")(table, "a.txt")
    lines("{1}")(table.assign(caption=table["caption"].str.upper().mask(table.index == 5, "")), "b.txt")
    views = read_views(["a.txt", "b.txt"], encoders=[WORDS, WORDS])
    np.testing.assert_array_equal(views[0], list(map(word_sum, table["caption"].drop(5))))


@pytest.mark.parametrize(
    ("files", "settings", "message"),
    [
        (["photos", "a.csv"], {}, "'photos' holds pictures, which need an encoder"),
        (["photos", "a.csv"], {"encoders": [PIXELS]}, "a name or null for each view"),
        (["photos", "a.csv"], {"encoders": [PIXELS, WORDS], "counts": True}, "are no counts"),
        (["photos", "numbers.csv"], {"encoders": [PIXELS, WORDS]}, "has no column of text"),
        (["photos", "twice.csv"], {"encoders": [PIXELS, WORDS], "labels": "kind"}, "is a duplicate of row 2"),
        (["photos", "few.txt"], {"encoders": [PIXELS, WORDS]}, "has 54 rows and 'few.txt' has 20"),
        (["photos", "a.csv:text"], {"encoders": [PIXELS, WORDS]}, "has the columns 'file', 'caption'"),
        (["photos", "open.csv"], {"encoders": [PIXELS, WORDS]}, "quotation mark"),
        (["cache", "a.csv"], {"encoders": [PIXELS, WORDS]}, "or a folder of pictures"),
    ],
)
def test_a_fault_is_named_before_anything_is_encoded(files, settings, message, table, encoded):
    table.to_csv("a.csv", index=False)
    pd.concat([table.assign(kind="x"), table.assign(kind="y")]).to_csv("twice.csv", index=False)
    pd.DataFrame(np.eye(54, 3)).add_prefix("x").to_csv("numbers.csv", index=False)
    lines("{1}")(table[:20], "few.txt")
    lines('{},"{}')(table, "open.csv")
    Path("cache").mkdir()
    with pytest.raises(CorrNetLabError, match=message):
        read_views(files, **settings)
    assert not encoded
