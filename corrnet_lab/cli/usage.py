"""The text of --help."""

from pathlib import Path

from corrnet_lab.bundled import CONF, EXPERIMENTS
from corrnet_lab.cli.reference import settings_help
from corrnet_lab.registry import KINDS, registered, summary_of

USAGE = """\
Train and evaluate multi-view models. `python run.py` and `corrnet-lab` are the same program.

  corrnet-lab                                       CorrNet on the bundled digits; no download
  corrnet-lab model=corrnet task=mnist_transfer     a task picks its dataset; dataset=NAME overrides it
  corrnet-lab -m model.corr_weight=1,2,5 seed=0,1   a sweep, ranked on validation data
  corrnet-lab model=dcca tune=12                    search on validation data, then run the winner
  corrnet-lab -m experiment=table3                  run what is missing and write the table; also a,b or all
  corrnet-lab -m experiment=all dry_run=true        what would be downloaded and run, and for how long
  corrnet-lab verify=table4                         rerun from nothing; exit 1 if the records disagree
  corrnet-lab report=all                            rewrite the results from their records; trains nothing
  corrnet-lab rebuild=all                           make missing word vectors and image features from their sources
  corrnet-lab task=embed 'dataset.views=[a.csv,b.csv]' dataset.id_column=id
                                                    fit your own files, and write embeddings and a report
  corrnet-lab task=apply checkpoint=PATH 'dataset.views=[new_a.csv,null]' dataset.id_column=id
  corrnet-lab plugins=barlow.py model=barlow        your own model, dataset or task, from a file or a module
  corrnet-lab -m experiment=leaderboard plugins=barlow.py
                                                    put it beside our rows; columns=mfeat,wikipedia runs fewer
  corrnet-lab runs=list                             the stored runs; runs=prune offers to remove the outdated ones
  corrnet-lab model=cca --help                      its settings, with their ranges; also for a dataset or a task
  corrnet-lab model=cca --cfg job                   a run's settings; runs nothing

{lists}
Settings
  seed=0  device=auto|cpu|cuda  out=outputs  results=results  model.NAME=VALUE  dataset.NAME=VALUE
  direction=en_de|de_en|en_fr|fr_en|en_es|es_en (document tasks)
  tuned=off  rank_by=val_METRIC (sweeps)  workers=auto (experiments and searches)  tensorboard=FOLDER
  hydra/launcher=joblib|submitit_slurm (sweeps and experiments)  hydra/sweeper=optuna

CORRNET_DATA names folders to search for data before downloading. --hydra-help lists Hydra's own flags.
"""


def usage(given: dict[str, str]) -> str:
    """With a model, a dataset or a task among the `given` arguments, it is the settings of those alone."""
    if chosen := [(kind, given[kind]) for kind in KINDS if kind in given]:
        return "\n".join(settings_help(kind, name) for kind, name in chosen)
    lists = {f"{kind.title()}s ({kind}=NAME)": _summaries(kind) for kind in KINDS}
    lists["Experiments (-m experiment=NAME)"] = _comments(EXPERIMENTS)
    return USAGE.format(lists="\n".join(f"{title}\n{_listing(names)}\n" for title, names in lists.items()))


def _summaries(kind: str) -> dict[str, str]:
    return {name: summary_of(cls).replace("`", "") for name, cls in registered(kind).items()} | _comments(CONF / kind)


def _listing(summaries: dict[str, str]) -> str:
    return "\n".join(f"  {name:<21} {summary}" for name, summary in sorted(summaries.items()))


def _comments(folder: Path) -> dict[str, str]:
    """A YAML file describes itself in its first comment."""
    files = {file.stem: file.read_text(encoding="utf-8").splitlines() for file in folder.glob("*.yaml")}
    return {
        name: next((line[2:] for line in lines if line.startswith("# ") and "@package" not in line), "")
        for name, lines in files.items()
    }
