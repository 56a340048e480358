"""`verify=NAME`, which runs an experiment from nothing and compares it with its records."""

import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from corrnet_lab.bundled import IN_WHEEL, RESULTS
from corrnet_lab.cli.configs import composing
from corrnet_lab.cli.expansion import Expansion
from corrnet_lab.cli.measuring import experiment_files, flat, measure, planned
from corrnet_lab.cli.planning import by_key, workers_of
from corrnet_lab.cli.preview import preview
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.files import folder_of
from corrnet_lab.reports.reading import read_experiment
from corrnet_lab.reports.results import Results, records_path
from corrnet_lab.reports.verification import Verification, compare, stale_tables


def verify(names: str, overrides: Sequence[str] = ()) -> list[Verification]:
    """Run these experiments in an empty store, and compare each with its records. Nothing is kept.

    `names` are as in `experiment=`. `overrides` may say where and how to run, such as "results=copy" or "workers=2".
    """
    with composing():
        folder, recorded, expansion = _recorded(names, overrides)
        with _empty_store(expansion):
            rerun = measure({each.source: each.experiment for each in recorded}, expansion)
    verifications = list(map(compare, recorded, rerun))
    if not (IN_WHEEL and folder == RESULTS):  # which has no tables
        for verification, results in zip(verifications, recorded, strict=True):
            verification.faults.extend(stale_tables(results, folder))
    return verifications


def print_verification(names: str, overrides: Sequence[str]) -> None:
    verifications = verify(names, overrides)
    for each in verifications:
        print(f"{each.name}: {'DISAGREES' if each.faults else f'all {each.n_cells} cells agree with the records'}.")
        print("".join(f"  {line}\n" for line in each.faults + each.notes), end="")
    if failed := [each.name for each in verifications if each.faults]:
        raise CorrNetLabError(f"The records do not hold for {', '.join(failed)}.")


def preview_verification(names: str, overrides: Sequence[str]) -> list[str]:
    with composing():
        folder, recorded, expansion = _recorded(names, overrides)
        with tempfile.TemporaryDirectory() as empty:
            expansion.out = Path(empty)
            plans = planned({each.source: each.experiment for each in recorded}, expansion)
            groups = {name: flat(rows) for name, rows in plans.items()}
            return list(preview(groups, expansion.inventory, workers_of(expansion.config), folder))


def _recorded(names: str, overrides: Sequence[str]) -> tuple[Path, list[Results], Expansion]:
    """The folder of the records, the results in it, and the settings that made them."""
    if changes := (given := Expansion(list(overrides))).changes:
        raise CorrNetLabError(f"verify= repeats what was recorded, so {changes[0]!r} cannot apply.")
    files, folder = experiment_files(names), folder_of("results", given.config.results)
    if "results" not in by_key(overrides) and not all(records_path(folder, name).exists() for name in files):
        folder = RESULTS if all(records_path(RESULTS, name).exists() for name in files) else folder
    wanted = [name for name in files if names != "all" or records_path(folder, name).exists()]
    recorded = [Results.read(name, read_experiment(files[name]), folder) for name in wanted or files]
    if any(each.changes != recorded[0].changes for each in recorded):
        raise CorrNetLabError("These experiments were recorded with different settings. Verify one at a time.")
    if foreign := [change for change in recorded[0].changes if "_target_" in change or "hydra" in change]:
        raise CorrNetLabError(f"The records name code to run, in {foreign[0]!r}. Run that with experiment= yourself.")
    print(f"Comparing with the records in {folder}.", file=sys.stderr)
    return folder, recorded, Expansion([*recorded[0].changes, *overrides])


@contextmanager
def _empty_store(expansion: Expansion) -> Iterator[None]:
    """It lies in the user's store, which a cluster's nodes can reach."""
    (out := folder_of("out", expansion.config.out)).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="verify-", dir=out) as empty:
        expansion.out = Path(empty)
        yield
