"""WIW's two layouts, on small files, and the word tasks on them."""

import h5py
import numpy as np
import pandas as pd
import pytest
from samples import paired

from corrnet_lab import CorrNetLabError
from corrnet_lab.data.multimodal.triples import split_by_position
from corrnet_lab.data.multimodal.wiw import CODES, WIW, read_wiw
from corrnet_lab.data.sources import git_blob_id

VIEWS = [view.astype(np.float32) for view in paired(41, (6, 6, 4), n_shared=6, noise=0.01)]
WHOLE, SPLIT = {"train": range(41)}, {"train": range(29), "val": range(29, 36), "test": range(36, 41)}


def write_wiw(path, groups, code="ger"):
    with h5py.File(path, "w") as file:
        for group, rows in groups.items():
            for number, row in enumerate(rows):
                entry = file.create_group(f"{group}/{number:06}")
                for name, view in zip(("eng", code, "vis"), VIEWS, strict=True):
                    entry[f"{name}_feats"] = view[row]
                entry["eng_descriptions_feats"] = np.array([f"word{row}".encode(), b"unused"])
                entry[f"{code}_descriptions_feats"] = np.array([f"wört{row}"], h5py.string_dtype())
    return path


@pytest.mark.parametrize(
    ("total", "sizes"), [(5598, [3919, 840, 839]), (5740, [4018, 861, 861]), (4838, [3387, 726, 725])]
)
def test_the_split_has_the_authors_sizes(total, sizes):
    np.testing.assert_equal(split_by_position(total), np.repeat(range(3), sizes))


@pytest.mark.parametrize("groups", [WHOLE, SPLIT], ids=["whole", "split"])
@pytest.mark.usefixtures("data_folder")
def test_both_layouts_give_the_same_splits(tmp_path, groups):
    data = WIW(file=str(write_wiw(tmp_path / "wiw.h5", groups)), unit_length=False).load()
    np.testing.assert_equal(data.train.views, [view[:29] for view in VIEWS])
    np.testing.assert_equal(data.test[0].views, [view[36:] for view in VIEWS[:2]])
    assert [texts[0] for texts in data.validation[0].texts] == ["word29", "wört29"]


def test_a_file_of_another_language_or_kind_is_named(tmp_path):
    with pytest.raises(CorrNetLabError, match="not a WIW file for en-ru"):
        read_wiw(write_wiw(tmp_path / "wiw.h5", WHOLE), "ru")
    (tmp_path / "wiw.h5").write_text("<html>")
    with pytest.raises(CorrNetLabError, match="not a WIW file for en-de"):
        read_wiw(tmp_path / "wiw.h5", "de")


@pytest.fixture
def downloads(data_folder, mirror, pin):
    files = {code: write_wiw(mirror.folder / code, WHOLE, code) for code in list(CODES.values())[1:]}
    pin({f"wiw/wiw_data/eng_{code}/f.h5": (mirror.url + code, git_blob_id(path), "") for code, path in files.items()})


@pytest.mark.usefixtures("downloads")
def test_one_override_downloads_the_authors_files_and_counts_them(cli):
    code, out, err = cli("-m", "experiment=wiw_stats", "dataset=wiw", "workers=1")
    assert code == 0, err
    assert "| TOTAL | 41 | 5598 | 41 | 5740 | 41 | 4838 |" in out
    assert "| N | n/a | 4606 |" in out
    assert set(pd.read_csv("results/wiw_stats.csv")["data"].dropna()) == {"paper"}


@pytest.mark.usefixtures("downloads")
def test_a_three_view_model_retrieves_from_the_command_line(cli):
    code, out, err = cli("task=word_retrieval", "dataset=wiw", "model=gcca", "model.n_components=4", "model.reg=0")
    assert code == 0, err
    assert float(out.split("\nr1")[1].split()[0]) == 100
