"""`task=embed`, through the command line."""

import html
import re
from pathlib import Path

import numpy as np
import pytest
from embedding import BOTH, NO_REFITS, QUICK, A, B, C, embedding, frames, save
from samples import assert_same, paired
from scipy import sparse
from texts import sentences, write

from benchmarks.draws import draw
from corrnet_lab import CCA, association_test, cross_validate, load, read_views
from corrnet_lab.bundled import CONF
from corrnet_lab.models.base import MultiViewModel


def test_rows_join_on_their_ids_and_every_row_is_embedded_by_the_saved_model(run):
    first, second = A.iloc[3:], B.iloc[:-2].sample(frac=1, random_state=0)
    save(first, second)
    folder, record = run(*BOTH)
    assert [record["metrics"][name] for name in ("n_paired", "n_unpaired_1", "n_unpaired_2", "n_significant")] == [
        55,
        2,
        3,
        2,
    ]
    written, model = [embedding(folder, name) for name in "ab"], load(folder / "model.safetensors")
    assert [own.index.tolist() for own in written] == [first.index.tolist(), second.index.tolist()]
    assert_same(written, model.transform([first, second]), 1e-9)
    assert_same(model.means_, [A.iloc[3:-2].mean(), B.iloc[3:-2].mean()], 1e-9)

    save(first.iloc[::-1], second.sort_index())
    assert run(*BOTH)[1]["metrics"] == record["metrics"]


def test_the_command_gives_what_python_gives(run):
    save(A.assign(kind=np.where(A["a0"] > 0, "x", "y")), B[::-1])
    record = run(*BOTH, "dataset.labels=kind")[1]
    views = read_views(["a.csv", "b.csv"], id_column="id", labels="kind")
    assert record["metrics"].items() >= cross_validate(CCA(), views).metrics.items()
    assert record["metrics"]["overall_p_value"] == association_test(views).p_value == 0.001
    assert run(*BOTH, "model.reg=0.0001", "model.n_components=1", "dataset.drop=[kind]")[1]["chosen"] == {}


@pytest.mark.parametrize("model", [["model=cca"], QUICK, ["model=corrnet_plus", "model.epochs=3"]])
def test_the_reports_components_are_the_columns_of_the_embedding_files(run, model):
    save(A, B)
    folder, record = run(*BOTH, *model)
    first, second = (embedding(folder, name) for name in "ab")
    training = record["examples"]["components"]["training"]
    assert first.corrwith(second).tolist() == pytest.approx(training, abs=1e-5)
    name, loading, *_ = record["examples"]["loadings"][1][1][0]
    assert B[name].corr(second["component_2"]) == pytest.approx(loading, abs=1e-5)


def test_the_first_lines_and_the_report_say_what_was_paired_and_what_was_done(cli):
    walks = frames(draw("Random walks", 0).views)
    save(walks[0], walks[1][:-2])
    _, out, err = cli("task=embed", "model=cca", *BOTH)
    page = html.unescape(next(Path().glob("outputs/embed*/report.html")).read_text())
    for text in ("\n".join(out.splitlines()[:3]), "\n".join(err.splitlines()[:3]), page):
        assert re.search(r"(?s)98 rows are paired.*2 rows of 'a.csv' \('098', '099'\).*rows are in order", text)
    assert "No shared structure was found" in page


def test_views_that_are_related_in_a_way_that_the_model_misses_are_not_called_unrelated(run):
    first, second = np.random.default_rng(0).normal(size=(2, 200, 2))
    save(*frames([first, np.cos(2 * first) + 0.2 * second]))
    folder, record = run(*BOTH)
    assert (record["metrics"]["overall_p_value"], record["metrics"]["n_significant"]) == (0.001, 0)
    assert "The views are related." in (folder / "report.html").read_text()


@pytest.mark.parametrize("model", ["cca", "corrnet"])
@pytest.mark.parametrize("shared", [True, False], ids=["signal", "noise"])
def test_the_defaults_on_40_rows_of_120_columns(run, model, shared):
    save(*frames([paired(40, (120, 120), 2, noise=1.5, seed=0 if shared else view)[view] for view in (0, 1)]))
    folder, record = run(*BOTH, f"model={model}")
    assert record["metrics"]["n_significant"] == 2 * shared
    assert ("No shared structure was found" in (folder / "report.html").read_text()) != shared


MODELS = sorted({file.stem for file in (CONF / "model").glob("*.yaml")} - {"gloss"})


@pytest.mark.parametrize("model", MODELS)
def test_every_model_embeds_and_applies(run, cli, model):
    save(A, B, C)
    views = ["a.csv", "b.csv"]
    if model in ("bicvm", "cl_lsi", "multitask_lm", "image_pivoting"):
        views = [
            write(Path(f"{name}.txt"), "".join(f"{text}\n" for text, _ in sentences(name, 60))).name
            for name in ("en", "de")
        ]
    extra = ["dataset.condition=c.csv"] * bool(re.search("pcca|pivoting", model))
    extra += ["model.first=cca", "model.second=nkcca"] * (model == "concatenation")
    extra += ["model.epochs=1"] * ("epochs:" in cli(f"model={model}", "--cfg", "job")[1])
    folder, record = run(
        f"dataset.views=[{','.join(views)}]",
        "dataset.id_column=id",
        f"model={model}",
        "task.adapt=[n_components,hidden,n_features]",
        *extra,
    )
    applied = run(f"checkpoint={folder}", f"dataset.views=[{views[0]},null]", "dataset.id_column=id", task="apply")[0]
    assert_same([embedding(applied, Path(views[0]).stem)], [embedding(folder, Path(views[0]).stem)], 1e-6)
    assert record["examples"]["held_out"] == {"folds": 5, "rows": 60}


def test_unpaired_rows_train_a_model_that_can_use_them(run):
    losses = []
    for first in (A, A.iloc[:40]):
        save(first, B.iloc[:40])
        losses.append(run(*BOTH, *QUICK)[1]["examples"]["loss_curve"])
    assert losses[0] != losses[1]


@pytest.mark.parametrize("noise", [0.1, 1])
def test_groups_keep_repeated_measures_from_looking_like_a_finding(run, noise):
    random, subjects = np.random.default_rng(0), np.random.default_rng(1).permutation(100) // 5
    first, second = frames([random.normal(size=(20, 30))[subjects] + random.normal(0, noise, (100, 30)) for _ in "ab"])
    save(first.assign(subject=subjects), second)
    assert run(*BOTH, "dataset.groups=Subject")[1]["metrics"]["n_significant"] == 0
    # Only near copies show without being named.
    assert (run(*BOTH, "dataset.drop=[subject]")[1]["metrics"]["n_significant"] == 0) == (noise < 1)


def test_three_views_of_three_formats_with_one_stem_and_a_file_of_labels(run):
    np.save("v.npy", A)
    sparse.save_npz("v.npz", sparse.csr_array(B.to_numpy()))
    C.to_parquet("v.parquet")
    (A["a0"] > 0).rename("class").iloc[::-1].to_csv("labels.csv")
    folder, record = run("model=gcca", "dataset.views=[v.npy,v.npz,v.parquet]", BOTH[1], "dataset.labels=labels.csv")
    assert [embedding(folder, f"v_{number}").shape for number in (1, 2, 3)] == [(60, 5)] * 3
    assert record["metrics"]["accuracy_1_to_3"] > 80 > record["metrics"]["accuracy_chance"]


def test_many_rows_have_one_held_out_fold(run):
    for name, view in zip("ab", paired(1500), strict=True):
        np.save(name, view)
    record = run("dataset.views=[a.npy,b.npy]")[1]
    assert (record["examples"]["held_out"], record["chosen"]) == (
        {"folds": 1, "rows": 300},
        {"n_components": 5, "reg": 1e-4},
    )


def test_the_users_text_stays_text_and_the_page_needs_nothing_else(run):
    names = {"000": "=1+1", "001": 'say "hi", twice'}
    save(A.rename(index=names, columns={"a0": "<script>{{ 7 }}"}).assign(kind=["<b>$x$", "y"] * 30), B.rename(names))
    folder, _ = run(*BOTH, "dataset.labels=kind")
    page = (folder / "report.html").read_text()
    assert "&lt;script&gt;{{ 7 }}" in page
    assert not re.search(r'<script|<b>|href=|src="(?!data:)', page)
    assert embedding(folder, "a").index[:2].tolist() == ["'=1+1", names["001"]]


@pytest.mark.parametrize("kept", [None, 0, -20], ids=["moved", "emptied", "cut off"])
def test_a_run_whose_files_are_not_whole_writes_them_again(run, kept):
    save(A, B)
    folder, _ = run(*BOTH)
    for name in ("report.html", "embedding_b.csv", "model.safetensors"):
        content = (folder / name).read_bytes()
        (folder / name).unlink() if kept is None else (folder / name).write_bytes(content[:kept])
        assert len((run(*BOTH)[0] / name).read_bytes()) == len(content)
    assert (folder / "embedding_b.csv").read_text().count("\n") == 61


def test_a_stopped_run_goes_on_from_its_last_fit(run, cli, monkeypatch):
    save(A, B)
    settings, fits, fit = [*BOTH, "model=cca", "task.adapt=[]", "model.n_components=2"], [], MultiViewModel.fit

    def stopping(self, *views, **options):
        fits.append(1)
        if len(fits) == 14:  # in the fourth fold, since each has four fits for the learning curve
            raise KeyboardInterrupt
        return fit(self, *views, **options)

    monkeypatch.setattr(MultiViewModel, "fit", stopping)
    assert cli("task=embed", NO_REFITS, *settings)[0] == 130
    folder, record = run(*settings)
    assert len(fits) == 14 + 2 * 4 + 3
    assert not (folder / "progress").exists()
    assert record["metrics"] == run(*settings, "out=again")[1]["metrics"]


@pytest.mark.parametrize(
    ("tables", "arguments", "message"),
    [
        ([A, B.rename(int)], BOTH, "Only 0 rows .* 'a.csv' starts with '000', and 'b.csv' starts with '0'"),
        ([A, B[::-1]], BOTH[:1], "'id' of 'a.csv' looks like an id"),
        ([A[1:], B[:-1]], [BOTH[0], "dataset.drop=[id]"], "'001' in 'a.csv' and '000' in 'b.csv'"),
        (
            [own.rename_axis("who").rename(lambda n: 7 * int(n))[::-1] for own in (A, B)],
            BOTH[:1],
            "both have the column 'who'",
        ),
        ([A.rename_axis(None), B.rename_axis(None)[1:]], BOTH[:1], "'a.csv' has 60 rows and 'b.csv' has 59"),
        ([A.rename_axis(None), B.rename_axis(None)[::-1]], BOTH[:1], "'000' in 'a.csv' and '059' in 'b.csv'"),
        ([A.rename_axis("who"), B.rename_axis("who")[::-1]], BOTH[:1], "'who' of 'a.csv' counts the rows"),
        (
            [A, B, A[["a0"]].rename(str.__len__)[:1]],
            [*BOTH, "dataset.labels=c.csv"],
            "'c.csv' has none of the views' ids",
        ),
        ([A.assign(g=["NA", *"xy" * 29, "x"]), B], [*BOTH, "dataset.groups=g"], "'000' has no group"),
        ([A, B * 0], BOTH, "All rows of 'b.csv' are the same"),
        ([A, B], [*BOTH, "dataset.labels=kind"], "No file has the column 'kind'"),
        ([A.assign(k="x"), B.assign(k="y")], [*BOTH, "dataset.labels=k"], "labels of '000' disagree"),
        ([A.assign(g=1), B], [*BOTH, "dataset.groups=g"], "groups leave no"),
        ([A, B, C], ["dataset.views=[a.csv,b.csv,c.csv]"], "Use model=gcca"),
        ([A], BOTH, "There is no 'b.csv'"),
        ([], [], "List two or more files"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(cli, tables, arguments, message):
    save(*tables)
    code, _, err = cli("task=embed", "model=cca", *arguments)
    assert code == 1
    assert re.search(message, err), err
    assert not list(Path().glob("outputs/embed*/*"))


def test_rows_that_are_blank_in_different_places_are_not_paired_askew(cli):
    for name, table, row in (("a", A, "003"), ("b", B, "050")):
        table.drop(row).reindex(table.index).to_csv(f"{name}.csv", index=False)
    assert "'a.csv' has a blank row after item 3 and 'b.csv' after item 50" in cli("task=embed", BOTH[0])[2]


def test_arrays_join_on_their_own_ids_and_a_sample_sheet_gives_one_column(run):
    np.savez("a", values=A, sample_ids=A.index.tolist())
    np.savez("b", values=B[::-1], ids=B.index[::-1].tolist())
    assert run("dataset.views=[a.npz,b.npz]")[1]["metrics"]["first_correlation"] > 0.9
    A.assign(kind=A["a0"] > 0).to_csv("sheet.csv")
    record = run("dataset.views=[a.npz,b.npz]", BOTH[1], "dataset.labels=sheet.csv:kind")[1]
    assert record["metrics"]["accuracy_1_to_1"] > 80


def test_a_model_of_numbers_takes_no_prose(run, cli):
    save(A, B)
    write(Path("new.txt"), "hello there\nand again\n")
    assert cli("task=apply", f"checkpoint={run(*BOTH)[0]}", "dataset.views=[new.txt,null]")[0] == 1
