"""Reading CSV files beside pandas, and all of task=embed on 100,000 and on a million rows."""

import tempfile
import timeit
from argparse import Namespace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow
from pyarrow import csv

from benchmarks.command import measured_run
from corrnet_lab.data.own.files import File, Files
from corrnet_lab.data.own.formats import read_table

ROWS = (100_000, 1_000_000)
WIDTHS = {"a": 30, "b": 20}
READ_SHAPES = ((1000, 30), (100_000, 30), (1_000_000, 30), (1_000_000, 5), (300, 20_000))


def report(options: Namespace) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print(
            pd.DataFrame([reading(folder / "a.csv", *shape) for shape in READ_SHAPES]).round(3).to_string(index=False)
        )
        lines = []
        for n_rows in ROWS:
            for view, width in WIDTHS.items():
                write_view(folder / f"{view}.csv", n_rows, width)
            for model in ("cca", "corrnet"):
                arguments = [f"model={model}", "task=embed", "dataset.views=[a.csv,b.csv]", "dataset.id_column=id"]
                record, figures = measured_run(arguments, folder)
                lines.append({"model": model, "rows": n_rows} | figures | {"found": record["metrics"]["n_significant"]})
    print(pd.DataFrame(lines).sort_values(["model", "rows"]).round(2).to_string(index=False))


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
