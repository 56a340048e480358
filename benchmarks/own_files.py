"""Reading two CSV files beside pandas, and all of task=embed and task=apply on small and large files."""

import multiprocessing
import tempfile
import threading
import time
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import psutil
import pyarrow
from pyarrow import csv

from benchmarks.command import measured_run
from benchmarks.measure import show
from corrnet_lab.data.user_files.paired import read_views
from corrnet_lab.runs.records import read_record

ROWS = (40, 100_000, 1_000_000)
WIDTHS = {"a": 30, "b": 20}
READ_SHAPES = ((100_000, 5), (1_000_000, 5), (100_000, 30), (1_000_000, 30), (300, 20_000))
SHUFFLED, SAME_ORDER, NO_IDS = KINDS = ("shuffled", "same order", "no ids")
N_TURNS = 5


def report(options: Namespace) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        report_reading(folder)
        lines = []
        for n_rows in ROWS:
            for view, width in WIDTHS.items():
                write_view(folder / f"{view}.csv", n_rows, width, SHUFFLED)
            lines += [{"model": model, "rows": n_rows} | embed_and_apply(model, folder) for model in ("cca", "corrnet")]
    show(sorted(lines, key=itemgetter("model")))


def report_reading(folder: Path) -> None:
    lines = {(kind, *shape): reading(folder, kind, *shape) for shape in READ_SHAPES for kind in KINDS}
    show([{"ids": kind, "rows": rows, "columns": width} | line for (kind, rows, width), line in lines.items()])
    print("\nTen times the rows multiplies the seconds and the peak memory by:")
    show(
        [
            {"ids": kind, "columns": width} | {key: larger[key] / line[key] for key in ("seconds", "peak MB")}
            for (kind, rows, width), line in lines.items()
            if (larger := lines.get((kind, 10 * rows, width)))
        ]
    )


def embed_and_apply(model: str, folder: Path) -> dict[str, float]:
    """The saved model is applied to the first view."""
    embed = [f"model={model}", "task=embed", "dataset.views=[a.csv,b.csv]", "dataset.id_column=id"]
    with measured_run(embed, folder) as (run_folder, figures):
        found = read_record(run_folder / "record.json")["metrics"]["n_significant"]
        apply = ["task=apply", f"checkpoint={run_folder}", "dataset.views=[a.csv,null]", "dataset.id_column=id"]
        with measured_run(apply, folder) as (_, applied):
            return figures | {"found": found, "apply": applied["seconds"], "apply GB": applied["peak GB"]}


def reading(folder: Path, kind: str, n_rows: int, width: int) -> dict[str, float]:
    """The best of several turns. "ratio" is to two calls of `read_csv`, and "joined" to those and a join on the ids."""
    paths, settings = [folder / "a.csv", folder / "b.csv"], {"id_column": None if kind == NO_IDS else "id"}
    write_view(paths[0], n_rows, width, SAME_ORDER if kind == SHUFFLED else kind)
    write_view(paths[1], n_rows, width, kind)
    jobs: list[Callable[[], Any]] = [partial(read_views, paths, **settings), lambda: list(map(pd.read_csv, paths))]
    jobs += [lambda: pd.merge(*map(pd.read_csv, paths), on="id")] * (kind != NO_IDS)
    best = np.min([list(map(wall_and_cpu_seconds, jobs)) for _ in range(N_TURNS)], axis=0)
    with multiprocessing.get_context("spawn").Pool(1) as pool:  # this process would reuse memory that it has freed
        peak = pool.apply(peak_megabytes, [jobs[0]])
    ratios = best[0] / best
    figures = {"seconds": best[0, 0], "pandas": best[1, 0], "ratio": ratios[1, 0], "CPU ratio": ratios[1, 1]}
    return figures | {"joined": np.nan if kind == NO_IDS else ratios[2, 0], "peak MB": peak}


def wall_and_cpu_seconds(job: Callable[[], Any]) -> np.ndarray:
    started = time.perf_counter(), time.process_time()
    job()
    return np.subtract((time.perf_counter(), time.process_time()), started)


def peak_megabytes(job: Callable[[], Any]) -> float:
    """By how much the resident memory grows at most. It counts the pages of a mapped file."""
    process, worker = psutil.Process(), threading.Thread(target=job)
    sizes = [process.memory_info().rss]
    worker.start()
    while worker.is_alive():
        sizes.append(process.memory_info().rss)
        worker.join(0.001)
    return (max(sizes) - sizes[0]) / 1e6


def write_view(path: Path, n_rows: int, width: int, kind: str) -> None:
    """Five factors that all views share, and noise."""
    shared, random = np.random.default_rng(0).normal(size=(n_rows, 5)), np.random.default_rng(list(path.name.encode()))
    values = (shared @ random.normal(size=(5, width)) + 2 * random.normal(size=(n_rows, width))).round(5)
    order = random.permutation(n_rows) if kind == SHUFFLED else np.arange(n_rows)
    columns: dict[str, Any] = {} if kind == NO_IDS else {"id": [f"item{row}" for row in order]}
    csv.write_csv(pyarrow.table(columns | {f"{path.stem}{n}": values[order, n] for n in range(width)}), path)
