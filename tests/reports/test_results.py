"""What is committed under results/ follows from its records."""

import json
import math
import re
import shlex
import shutil
from pathlib import Path

import pytest
from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf

from corrnet_lab import CorrNetLabError
from corrnet_lab.bundled import CONF, EXPERIMENTS
from corrnet_lab.cli.configs import composing
from corrnet_lab.cli.expansion import Expansion
from corrnet_lab.cli.planning import by_key
from corrnet_lab.cli.tuned_rows import Searches
from corrnet_lab.data.mnist import MNIST
from corrnet_lab.declaring import settings_of
from corrnet_lab.registry import known_class
from corrnet_lab.reports.reading import read_experiment
from corrnet_lab.reports.results import Results, key_of
from corrnet_lab.runs.plan import build
from corrnet_lab.runs.records import ERRORS, PARTS
from corrnet_lab.tuning.benchmarks import benchmarks, read_winners

RESULTS = Path(__file__).parents[2] / "results"
TEXT_TASKS = re.compile("task=(caption_retrieval|word_retrieval|cldc|transliteration|bigram_similarity|simlex)")
FILES = sorted(EXPERIMENTS.glob("*.yaml"))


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


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_every_cell_was_measured_on_its_default_data_with_todays_settings(file, request):
    if '"derived ' in (RESULTS / "records" / f"{file.stem}.json").read_text(encoding="utf-8"):
        request.getfixturevalue("real_words_and_images")
    experiment = read_experiment(file)
    results = Results.read(file.stem, experiment, RESULTS)
    # Only an experiment whose own data is not public, or is one switch away, may be committed on a stand-in.
    stand_in = bool(experiment.paper_data.settings or not experiment.dataset)
    for cell in results.cells():
        mixed = file.stem in ("leaderboard", "corrnet_plus_ablation")
        on_text = any(TEXT_TASKS.match(each) for part in cell.parts or [cell] for each in part.place.overrides)
        assert cell.problem is None
        if cell.place.row == "MT by t5-small" and re.search("ES|Mean", cell.place.column):
            assert not cell.values  # it knows no Spanish
            continue
        assert cell.stand_in == (bool(cell.values) and on_text if mixed else stand_in)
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


@pytest.mark.parametrize("benchmark", benchmarks(), ids=lambda each: each.name)
def test_each_winner_had_the_best_validation_score_and_applies_by_its_name(benchmark):
    for name, account in read_winners(RESULTS, benchmark.name).items():
        assert account["ranked_by"].startswith("val_")
        # A shortened fit cannot win where the row sets its own epochs.
        given = by_key(account.get("given", [])).keys()
        scored = [trial for trial in account["trials"] if trial["score"] is not None and given.isdisjoint(trial)]
        best = (min if account["ranked_by"].endswith(ERRORS) else max)(trial["score"] for trial in scored)
        tied = [trial for trial in scored if trial["score"] == best]
        assert account["winner"] in [{key: to for key, to in trial.items() if "." in key} for trial in tied], name
        sizes = [len(each) if isinstance(each, list) else math.inf for each in account.get("space", {}).values()]
        possible = math.prod(sizes) if sizes else math.inf  # a small grid may have fewer points than the budget
        assert min(account["budget"], possible) == len({trial["trial"] for trial in account["trials"]}), name
        if "sweep" in account:  # Hydra would accept a misspelt key
            given = by_key(shlex.split(account["sweep"]))
            with composing():
                config = compose("config", [f"model={given['model']}", f"tuned={name}"])
            assert all(OmegaConf.select(config, key) == value for key, value in account["winner"].items()), name
            build(OmegaConf.to_container(config.model, resolve=True)).check_params()


@pytest.mark.parametrize("file", [each for each in FILES if read_experiment(each).tune], ids=lambda file: file.stem)
def test_every_row_of_a_tuned_table_was_searched_under_todays_rules_and_ranges(file):
    experiment = read_experiment(file)
    with composing():
        searches = Searches([experiment], Expansion([]))
    assert not searches.wanted
    assert Results.read(file.stem, experiment, RESULTS).searches == searches.accounts
