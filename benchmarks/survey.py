"""Every model and every task, on a small and a large input, through the Python API and the command line."""

import multiprocessing
import resource
import sys
import tempfile
import time
from argparse import Namespace
from pathlib import Path
from typing import Any

from hydra import compose, initialize_config_dir

from benchmarks.command import gigabytes, measured_run
from benchmarks.measure import show
from corrnet_lab.bundled import CONF
from corrnet_lab.cli.planning import plan_of
from corrnet_lab.runs.plan import build

HALVES = ("task=mnist_correlation dataset=digits", "task=mnist_correlation")
TRIPLES = ("task=word_retrieval", "task=caption_retrieval dataset=multi30k_task2")
TEXT = ("task=words dataset.max_pairs=2000", "task=words")
DOCUMENTS = ("task=cldc task.n_splits=1 dataset.max_pairs=2000", "task=cldc task.n_splits=1")
# The small and the large input of each model that does not take the halves of an image.
MODELS = {
    **dict.fromkeys(["pcca", "ppcca", "gcca", "dpcca_a", "dpcca_b", "bridge_corrnet"], TRIPLES),
    "concatenation": tuple(f"{job} model.first=cca model.second=pcca" for job in TRIPLES),
    **dict.fromkeys(["cl_lsi", "bicvm", "multitask_lm"], TEXT),
    "gloss": DOCUMENTS,
    "image_pivoting": ("task=caption_retrieval model.n_components=64", "task=caption_retrieval model.n_components=256"),
    "split_ae": ("task=mnist_reconstruction dataset=digits", "task=mnist_reconstruction"),
    "kcca": (HALVES[0], "task=mnist_correlation dataset.n_train=5000"),
}
# A quick model for each task, and its small and large input. The job own_files times embed and apply.
TASKS = {
    "transfer": ("model=cca", "", "dataset=mnist"),
    "retrieval": ("model=cca", "", "dataset=mnist"),
    "mnist_correlation": ("model=cca", "dataset=digits", ""),
    "mnist_reconstruction": ("model=corrnet", "dataset=digits", ""),
    "cldc": ("model=cl_lsi", "task.n_train=100", ""),
    "words": ("model=cl_lsi", "dataset.max_pairs=2000", ""),
    "transliteration": ("model=cca", "", "dataset.train=dakshina"),
    "word_retrieval": ("model=cca", "dataset=emoji", ""),
    "caption_retrieval": ("model=cca", "", "dataset=multi30k_task2"),
    "bigram_similarity": ("model=cca", "dataset.n_pairs=1000", ""),
    "simlex": ("model=cca", "", "dataset=dictionary"),
}
SIZES = ("small", "large")


def report(options: Namespace) -> None:
    names = sorted(path.stem for path in (CONF / "model").glob("*.yaml"))
    cases = [
        (name, size, f"model={name} {job}")
        for name in names
        for size, job in zip(SIZES, MODELS.get(name, HALVES), strict=True)
    ]
    for task, (model, *inputs) in TASKS.items():
        cases += [(task, size, f"task={task} {model} {job}") for size, job in zip(SIZES, inputs, strict=True)]
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["corrnet_lab.models.neural", __name__])
    with initialize_config_dir(str(CONF), version_base="1.3"), context.Pool(1, maxtasksperchild=1) as processes:
        wanted = (case for case in cases if not options.names or case[0] in options.names)
        show([{"name": name, "size": size} | measured(job.split(), processes) for name, size, job in wanted])


def measured(overrides: list[str], processes: Any) -> dict[str, float]:
    """Models have their default settings, but train for one epoch."""
    print(*overrides, file=sys.stderr)
    overrides = [*overrides, "tuned=off"]
    overrides += ["model.epochs=1"] * ("epochs" in compose("config", overrides).model)
    config = plan_of(compose("config", [*overrides, "device=cpu"]), overrides).config
    through_api = processes.apply(in_python, [config])
    with tempfile.TemporaryDirectory() as folder, measured_run(overrides, Path(folder)) as (_, figures):
        return through_api | {"command": figures["seconds"], "command GB": figures["peak GB"]}


def in_python(config: dict[str, Any]) -> dict[str, float]:
    model, dataset, task = (build(config[part]) for part in ("model", "dataset", "task"))
    views = model.own_views((data := dataset.load()).train.views)
    steps = {
        "fit": lambda: model.fit(views),
        "transform": lambda: getattr(model, "translate", model.transform_view)(views[0], 0),
        "evaluate": lambda: task.grade(model, data),
    }
    line = {"rows": views[0].shape[0]}
    for name, step in steps.items():
        started = time.perf_counter()
        step()
        line[name] = time.perf_counter() - started
    return line | {"GB": gigabytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)}
