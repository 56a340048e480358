"""Reading CSV files beside pandas, and all of task=embed and task=apply on small and large files."""

import tempfile
import timeit
from argparse import Namespace
from functools import partial
from operator import itemgetter
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow
from pyarrow import csv

from benchmarks.command import measured_run
from benchmarks.measure import show
from corrnet_lab.data.own.files import File, Files
from corrnet_lab.data.own.formats import read_table
from corrnet_lab.runs.records import read_record

ROWS = (40, 100_000, 1_000_000)
WIDTHS = {"a": 30, "b": 20}
READ_SHAPES = ((1000, 30), (100_000, 30), (1_000_000, 30), (1_000_000, 5), (300, 20_000))


def report(options: Namespace) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        show([reading(folder / "a.csv", *shape) for shape in READ_SHAPES])
        lines = []
        for n_rows in ROWS:
            for view, width in WIDTHS.items():
                write_view(folder / f"{view}.csv", n_rows, width)
            lines += [{"model": model, "rows": n_rows} | embed_and_apply(model, folder) for model in ("cca", "corrnet")]
    show(sorted(lines, key=itemgetter("model")))


def embed_and_apply(model: str, folder: Path) -> dict[str, float]:
    """The saved model is applied to the first view."""
    embed = [f"model={model}", "task=embed", "dataset.views=[a.csv,b.csv]", "dataset.id_column=id"]
    with measured_run(embed, folder) as (run_folder, figures):
        found = read_record(run_folder / "record.json")["metrics"]["n_significant"]
        apply = ["task=apply", f"checkpoint={run_folder}", "dataset.views=[a.csv,null]", "dataset.id_column=id"]
        with measured_run(apply, folder) as (_, applied):
            return figures | {"found": found, "apply": applied["seconds"], "apply GB": applied["peak GB"]}


def reading(path: Path, n_rows: int, width: int) -> dict[str, float]:
    """The best of three turns each."""
    write_view(path, n_rows, width)
    jobs = [partial(read_table, File(path), Files([path, path], id_column="id")), partial(pd.read_csv, path)]
    ours, theirs = np.min([[timeit.timeit(job, number=1) for job in jobs] for _ in range(3)], axis=0)
    return {"rows": n_rows, "columns": width, "ours": ours, "pandas": theirs, "ratio": ours / theirs}


def write_view(path: Path, n_rows: int, width: int) -> None:
    """Five factors that all views share, and noise, in an order of its own."""
    shared, random = np.random.default_rng(0).normal(size=(n_rows, 5)), np.random.default_rng(width)
    values = (shared @ random.normal(size=(5, width)) + 2 * random.normal(size=(n_rows, width))).round(5)
    order = random.permutation(n_rows)
    columns = {"id": [f"item{row}" for row in order]} | {f"{path.stem}{n}": values[order, n] for n in range(width)}
    csv.write_csv(pyarrow.table(columns), path)
