"""Which device a run takes, and how many processes share a GPU. The GPU is a mock."""

import os
import warnings

import pytest
import torch
from hydra import compose, initialize_config_dir
from samples import paired, small

from corrnet_lab import CorrNet, CorrNetLabError
from corrnet_lab.bundled import CONF
from corrnet_lab.cli.planning import plan_of
from corrnet_lab.runs import environment, parallel
from corrnet_lab.training import hardware


@pytest.fixture
def gpu(monkeypatch):
    """One that torch sees. Its first product raises whatever is appended to the list."""
    faults, ones = [], torch.ones

    def ones_anywhere(*shape, device=None, **options):
        if device == "cuda" and faults:
            warnings.warn("Found GPU0, which is of compute capability 6.1", stacklevel=1)
            raise faults[0]
        return ones(*shape, device=None if device == "cuda" else device, **options)

    monkeypatch.setattr(torch, "ones", ones_anywhere)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_initialized", lambda: True)
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda: "Mock")
    monkeypatch.setattr(parallel.joblib, "cpu_count", lambda: 8)
    hardware.gpu_fault.cache_clear()
    yield faults
    hardware.gpu_fault.cache_clear()
    hardware._warn_once.cache_clear()


@pytest.fixture
def unusable_gpu(gpu):
    gpu.append(RuntimeError("CUDA error: no kernel image is available for execution on the device\nFor debugging..."))


def plans(*overrides, count=3):
    with initialize_config_dir(str(CONF), version_base="1.3"):
        rows = [
            [*overrides, f"seed={seed}", *[f"model.reg={seed}"] * ("model=cca" in overrides)] for seed in range(count)
        ]
        return [plan_of(compose("config", row), row) for row in rows]


def test_a_gpu_that_works_is_taken(gpu):
    assert [hardware.choose_device(name).type for name in ("auto", "cuda", "cpu")] == ["cuda", "cuda", "cpu"]
    assert environment.hardware()["gpu"] == "Mock"


def test_auto_falls_back_from_an_unusable_gpu_and_says_so_once(unusable_gpu, caplog, recwarn):
    model = small(CorrNet, device="auto").fit(paired())
    model.transform(paired())
    assert model.recipe_["device"] == "cpu"
    (said,) = [message for message in caplog.messages if "GPU" in message]
    assert said.endswith("no kernel image is available for execution on the device). Using the CPU.")
    assert [each for each in recwarn if "GPU0" in str(each.message)] == []
    assert environment.hardware()["gpu"] is None


def test_cuda_is_refused_on_an_unusable_gpu(unusable_gpu):
    with pytest.raises(CorrNetLabError, match=r"^torch .* cannot run on this GPU .*no kernel image.* Use device=cpu"):
        small(CorrNet, device="cuda").fit(paired())


@pytest.mark.parametrize(
    ("overrides", "workers", "expected"),
    [
        ([], None, 1),
        (["device=cuda"], None, 1),
        (["model=concatenation", "model.first=cca", "model.second=dcca"], None, 1),
        ([], 2, 2),
        (["device=cpu"], None, 3),
        (["model=cca"], None, 3),
    ],
)
def test_only_runs_on_the_cpu_get_a_worker_for_each_core(gpu, overrides, workers, expected):
    assert parallel.n_workers(plans(*overrides), workers) == expected


def test_an_unusable_gpu_leaves_all_cores_in_use(unusable_gpu):
    assert parallel.n_workers(plans(count=9), None) == 8


def test_a_mixed_experiment_gives_the_gpu_one_process_and_the_rest_all_cores(gpu, monkeypatch):
    linear, neural, pools = plans("model=cca", count=9), plans(), []

    def pool(groups, n_jobs, describe):
        pools.append(n_jobs)
        return [[(plan, {"process": "worker"}) for plan in group] for group in groups]

    monkeypatch.setenv("TQDM_DISABLE", "1")
    monkeypatch.setattr(parallel, "_in_workers", pool)
    monkeypatch.setattr(parallel, "run", lambda plan: {"process": os.getpid()})
    ran = [(plan, record["process"]) for plan, record in parallel.run_all([*neural, *linear], None, str)]
    assert ran == [(plan, "worker") for plan in linear] + [(plan, os.getpid()) for plan in neural]
    assert pools == [8]
