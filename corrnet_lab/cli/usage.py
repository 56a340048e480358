"""The text of --help."""

from pathlib import Path

from corrnet_lab.cli.bundled import CONF, EXPERIMENTS

USAGE = """\
Train and evaluate multi-view models. `python run.py` and `corrnet-lab` are the same program.

  corrnet-lab                                       CorrNet on the bundled digits; no download
  corrnet-lab model=corrnet task=mnist_transfer     a task picks its dataset; dataset=NAME overrides it
  corrnet-lab -m model.corr_weight=1,2,5 seed=0,1   a sweep, ranked on validation data
  corrnet-lab -m experiment=table3                  run what is missing and write the table; also a,b or all
  corrnet-lab -m experiment=all dry_run=true        what would be downloaded and run, and for how long
  corrnet-lab verify=table4                         rerun from nothing; exit 1 if the records disagree
  corrnet-lab report=all                            rewrite the results from their records; trains nothing
  corrnet-lab rebuild=all                           make missing word vectors and image features from their sources
  corrnet-lab task=embed 'dataset.views=[a.csv,b.csv]' dataset.id_column=id
                                                    fit your own files, and write embeddings and a report
  corrnet-lab task=apply checkpoint=PATH 'dataset.views=[new_a.csv,null]' dataset.id_column=id
  corrnet-lab model=cca --cfg job                   show every setting, and run nothing

{lists}
Settings
  seed=0  device=auto|cpu|cuda  out=outputs  results=results  model.NAME=VALUE  dataset.NAME=VALUE
  direction=en_de|de_en|en_fr|fr_en|en_es|es_en (document tasks)
  tuned=off  rank_by=val_METRIC (sweeps)  workers=auto (experiments)
  hydra/launcher=joblib|submitit_slurm (sweeps and experiments)  hydra/sweeper=optuna

CORRNET_DATA names folders to search for data before downloading. --hydra-help lists Hydra's own flags.
"""


def usage() -> str:
    folders = {
        "Models (model=NAME)": CONF / "model",
        "Datasets (dataset=NAME)": CONF / "dataset",
        "Tasks (task=NAME)": CONF / "task",
        "Experiments (-m experiment=NAME)": EXPERIMENTS,
    }
    return USAGE.format(lists="\n".join(f"{title}\n{_listing(folder)}\n" for title, folder in folders.items()))


def _listing(folder: Path) -> str:
    return "\n".join(f"  {file.stem:<22}{_summary(file)}" for file in sorted(folder.glob("*.yaml"))) or "  none"


def _summary(file: Path) -> str:
    """A YAML file describes itself in its first comment."""
    lines = file.read_text(encoding="utf-8").splitlines()
    return next((line[2:] for line in lines if line.startswith("# ") and "@package" not in line), "")
