"""`add=MODEL` and `columns=`: a table with a user's rows, without their writing its file."""

import re
from collections.abc import Sequence
from pathlib import Path

import yaml

from corrnet_lab.bundled import EXPERIMENTS
from corrnet_lab.cli.configs import composing
from corrnet_lab.cli.expansion import Expansion
from corrnet_lab.cli.measuring import experiment_files
from corrnet_lab.cli.planning import by_key
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.files import folder_of, write_atomically
from corrnet_lab.registry import is_built_in, registered
from corrnet_lab.reports.reading import read_experiment

KEYS = ("add", "columns")


def with_entries(names: str, overrides: Sequence[str]) -> tuple[str, list[str]]:
    """The experiment to run, and the other overrides. With rows to add, it is a file in the store that extends `names`.

    A table whose rows are `as_recorded` gets the models of all plug-ins, unless `add=` names some.
    """
    given, files = by_key(overrides), list(experiment_files(names).values())
    others = [each for each in overrides if not by_key([each]).keys() & KEYS]
    added, columns = (_names(given.get(key, "")) for key in KEYS)
    is_bundled = len(files) == 1 and files[0].parent == EXPERIMENTS
    if not added and is_bundled and read_experiment(files[0]).as_recorded:
        added = [name for name, cls in registered("model").items() if not is_built_in(cls)]
    if not (added or columns):
        return names, others
    if not is_bundled:
        raise CorrNetLabError("add= and columns= go with one bundled experiment. In your own file, write them out.")
    content = {"extends": files[0].stem, "rows": {name: {"overrides": [f"model={name}"]} for name in added}}
    with composing():
        folder = folder_of("out", Expansion(others).config.out) / "experiments"
    path = folder / f"{files[0].stem}_{re.sub(r'\W', '_', '_'.join(added) or 'in_part')}.yaml"
    write_atomically(path, yaml.safe_dump(content | ({"only_columns": columns} if columns else {}), sort_keys=False))
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path), others


def _names(value: str) -> list[str]:
    return [name for each in value.strip("[]").split(",") if (name := each.strip(" '\""))]
