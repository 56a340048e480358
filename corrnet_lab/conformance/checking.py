import warnings
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

from corrnet_lab.conformance import contract, estimator, failure_kinds
from corrnet_lab.conformance.samples import small
from corrnet_lab.errors import ContractError, CorrNetLabError
from corrnet_lab.models.base import MultiViewModel, require_model


def check_model(model: type[MultiViewModel] | MultiViewModel) -> None:
    """Run the checks that the built-in models pass, and raise an error that lists each one that fails.

    Give a class, or a model whose settings matter. Those that it leaves unset are made small, so this takes seconds.
    """
    require_model(model() if isinstance(model, type) else model, "check_model")
    checks, faults = checks_for(model), []
    for name, check in checks.items():
        try:
            check()
        except Exception as error:
            faults.append(f"- {name}: {type(error).__name__}: {' '.join(str(error).split())[:300]}")
    if faults:
        raise ContractError(
            "\n".join([f"{type(small(model)).__name__} fails {len(faults)} of {len(checks)} checks:", *faults])
        )


def checks_for(model: Any) -> dict[str, Callable[[], None]]:
    """By name, those that its abilities call for."""
    if (example := small(model)).translates:
        raise CorrNetLabError(f"{type(example).__name__} has no codes to check.")
    is_special = example.needs_text or example.needs_same_columns
    modules = [estimator] if is_special else [estimator, contract, *[failure_kinds] * example.learns]
    return {
        name.removeprefix("check_").replace("_", " "): partial(_run, module, check, model)
        for module in modules
        for name, check in vars(module).items()
        if name.startswith("check_")
    }


def _run(module: ModuleType, check: Callable[[Any], None], model: Any) -> None:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The data has only")
        check(model if module is failure_kinds else small(model))
