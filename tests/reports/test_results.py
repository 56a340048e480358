"""What is committed under results/ and conf/tuned/ follows from its records."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest
import yaml
from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf

from corrnet_lab import CorrNetLabError
from corrnet_lab.bundled import CONF, EXPERIMENTS
from corrnet_lab.cli.expansion import Expansion
from corrnet_lab.cli.planning import by_key
from corrnet_lab.data.mnist import MNIST
from corrnet_lab.declaring import settings_of
from corrnet_lab.registry import known_class
from corrnet_lab.reports.reading import read_experiment
from corrnet_lab.reports.results import Results, key_of
from corrnet_lab.runs.plan import build
from corrnet_lab.runs.records import PARTS

RESULTS = Path(__file__).parents[2] / "results"
TUNED = sorted((CONF / "tuned").rglob("*.yaml"))


def test_the_committed_tables_and_page_are_rebuilt_from_their_records_without_data(cli, monkeypatch):
    def no_data(self):
        raise CorrNetLabError("no MNIST")

    monkeypatch.setattr(MNIST, "load", no_data)
    shutil.copytree(RESULTS / "records", "results/records")
    code, _, err = cli("report=all")
    assert (code, err) == (0, "figure3 is not redrawn. no MNIST\n")
    for path in (path for end in ("md", "tex", "csv") for path in RESULTS.glob(f"*.{end}")):
        assert Path("results", path.name).read_bytes() == path.read_bytes(), path.name


def test_the_front_page_is_one_screen_and_links_to_every_table():
    page = (RESULTS / "README.md").read_text(encoding="utf-8")
    assert len(page.splitlines()) <= 30
    linked = {RESULTS / target for target in re.findall(r"\]\(<?([^)>]+)", page)}
    assert linked >= {RESULTS / f"{file.stem}.md" for file in EXPERIMENTS.glob("*.yaml")}
    assert all(path.exists() for path in linked)


@pytest.mark.parametrize("file", sorted(EXPERIMENTS.glob("*.yaml")), ids=lambda file: file.stem)
def test_every_cell_was_measured_on_its_default_data_with_todays_settings(file, request):
    if '"derived ' in (RESULTS / "records" / f"{file.stem}.json").read_text(encoding="utf-8"):
        request.getfixturevalue("real_words_and_images")
    experiment = read_experiment(file)
    results = Results.read(file.stem, experiment, RESULTS)
    # Only an experiment whose own data is not public, or is one switch away, may be committed on a stand-in.
    stand_in = bool(experiment.paper_data.settings or not experiment.dataset)
    for cell in results.cells():
        mixed = any(column.only for column in experiment.columns.values())
        on_mnist = any(each.startswith("task=mnist") for each in cell.place.overrides)
        assert cell.problem is None
        assert cell.stand_in == (bool(cell.values) and not on_mnist if mixed else stand_in)
    with initialize_config_dir(str(CONF), version_base="1.3"):
        expansion = Expansion([])
        for overrides in experiment.runs():
            records = results.runs[key_of(overrides)]
            stored = [
                (each["config"] | {part: completed(each["config"][part]) for part in PARTS}, each["data"])
                for each in records
            ]
            planned = [(plan.config, plan.checksums) for plan in expansion.plans(overrides, experiment.seeds)]
            assert pinned_only(stored) == pinned_only(planned)


def completed(section):
    """A record made before a setting existed was made at that setting's default."""
    defaults = {name: each.default for name, each in settings_of(known_class(section["_target_"])).items()}
    inner = {name: completed(value) for name, value in section.items() if isinstance(value, dict)}
    return json.loads(json.dumps(defaults)) | section | inner


def pinned_only(runs):
    """A derived file differs in its last bits from one machine to the next."""
    return [
        (config, {name: name.startswith("derived ") or each for name, each in data.items()}) for config, data in runs
    ]


@pytest.mark.parametrize("file", TUNED, ids=lambda file: "/".join(file.with_suffix("").parts[-3:]))
def test_tuned_settings_won_their_sweep_on_validation_data(file):
    tuned, sweep = OmegaConf.load(file), pd.read_csv(file.with_suffix(".csv"))
    winner = sweep.loc[sweep["score"].idxmax()]
    assert winner["ranked_by"].startswith("val_")
    best = {name: yaml.safe_load(v) if isinstance(v, str) else v for name, v in winner.filter(like="model.").items()}
    assert {f"model.{name}": value for name, value in tuned.model.items()} == best

    name = file.relative_to(CONF / "tuned").with_suffix("").as_posix()
    given = by_key(shlex.split(tuned.tuned_by))
    chosen = [f"{group}={given[group]}" for group in ("task", "dataset", "model", "direction") if group in given]
    chosen += [f"+tuned_as={given['tuned_as']}"] if "tuned_as" in given else []
    with initialize_config_dir(str(CONF), version_base="1.3"):
        config = compose("config", chosen + [f"tuned={name}"] * name.startswith("rows/"))
    assert config.tuned_by == tuned.tuned_by
    build(OmegaConf.to_container(config.model, resolve=True)).check_params()  # Hydra would accept a misspelt key
