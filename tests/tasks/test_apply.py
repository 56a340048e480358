"""`task=apply`, through the command line."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from embedding import BOTH, QUICK, A, B, embedding, save
from samples import assert_same
from scipy.spatial.distance import cdist
from texts import write

from corrnet_lab import load, predict_labels


def test_apply_matches_columns_by_name_imputes_as_in_training_and_rebuilds_the_other_view(run):
    save(A.mask(A > 2), B.iloc[5:])
    folder, _ = run(*BOTH, *QUICK, "dataset.impute=mean")
    new = A.iloc[:3].assign(a1=np.nan)
    new.iloc[:, ::-1].assign(note="text").to_csv("new.csv")
    checkpoint = f"checkpoint={folder / 'model.safetensors'}"
    applied, _ = run(checkpoint, "dataset.views=[new.csv,null]", BOTH[1], task="apply")
    model, whole = load(folder / "model.safetensors"), new.assign(a1=A.mask(A > 2)["a1"].iloc[5:].mean())
    rebuilt = pd.read_csv(applied / "reconstruction_view_2.csv", index_col="id")
    assert list(rebuilt) == list(B)
    assert_same(
        [embedding(applied, "new"), rebuilt],
        [model.transform_view(whole, 0), model.reconstruct([whole, None])[1]],
        1e-5,
    )


def test_a_missing_truncated_or_foreign_checkpoint_is_named(run, cli):
    save(A, B)
    write(Path("cut"), (run(*BOTH)[0] / "model.safetensors").read_bytes()[:-9])
    for checkpoint, message in {
        "null": "needs checkpoint=PATH",
        "gone": "no model file",
        "cut": "damaged",
        "a.csv": "damaged",
    }.items():
        assert message in cli("task=apply", f"checkpoint={checkpoint}", *BOTH)[2]


def test_apply_asks_for_the_condition_and_gives_labels_partners_and_the_missing_view(run, cli):
    site, kind = np.array(["north", "south", "west"] * 20), np.where(A["a0"] > 0, "=up", "$down$")
    first, second = A + 9 * (site == "west")[:, None], B - 9 * (site == "west")[:, None]
    save(first.assign(site=site, kind=kind, sex=["f", "m"] * 30), second[2:])
    folder, _ = run(*BOTH, "dataset.condition=[site]", "dataset.labels=kind")
    codes = embedding(folder, "a")
    assert codes[2:].groupby(site[2:]).mean().abs().max(axis=None) < 1e-6

    new = first.assign(site=site, sex=["F", "m"] * 30)[::-5]
    new.assign(site=[None, *new["site"][1:]]).to_csv("new.csv")
    arguments = [f"checkpoint={folder}", "dataset.views=[new.csv,null]", "dataset.id_column=id"]
    assert "the new rows need theirs" in cli("task=apply", *arguments)[2]
    applied = run(*arguments, "dataset.condition=site", task="apply")[0]
    labels, partners, rebuilt = (
        pd.read_csv(applied / f"{name}.csv", index_col=0, converters={0: str})
        for name in ("labels", "partners_new", "reconstruction_view_2")
    )
    assert_same([embedding(applied, "new")[1:]], [codes[::-5][1:]], 1e-9)
    assert labels.iloc[0].isna().all()
    assert np.mean(labels["label"][1:] == np.char.replace(kind[::-5][1:], "=", "'=")) > 0.8
    assert np.square(rebuilt - second.loc[rebuilt.index]).mean(axis=None) < 0.5
    nearest = np.argmin(cdist(codes[::-5][1:], (others := embedding(folder, "b")).dropna(), "cosine"), axis=1)
    assert partners.query("rank == 1")["partner"].tolist() == others.dropna().index[nearest].astype(int).tolist()

    new.assign(site="east").to_csv("new.csv")
    assert "'east' in the column 'site'" in cli("task=apply", *arguments, "dataset.condition=site")[2]


def test_each_item_is_labelled_from_the_views_that_it_has(run):
    save(A.assign(kind=np.where(A["a0"] > 0, "x", "y")), B)
    model = load((folder := run(*BOTH, "dataset.labels=kind")[0]) / "model.safetensors")
    save(A[:4], B[2:6][::-1])
    labels = pd.read_csv(
        run(f"checkpoint={folder}", *BOTH, task="apply")[0] / "labels.csv", dtype={"id": str, "views": str}
    )
    assert labels.set_index("id")["views"].to_dict() == dict(
        zip(A.index, ["1", "1", "1+2", "1+2", "2", "2"], strict=False)
    )
    expected = pd.concat(map(partial(predict_labels, model), ([A[:2], None], [A[2:4], B[2:4]], [None, B[4:6]])))
    assert labels.sort_values("id")["probability_x"].tolist() == pytest.approx(expected["probability_x"].tolist())
